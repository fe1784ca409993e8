/* Code made by wasm-opt --safe-heap asks this where the heap ends. Without it, each access would call the host. */
static unsigned long heap_end = 1ul << 30;

__attribute__((export_name("emscripten_get_sbrk_ptr"))) unsigned long *emscripten_get_sbrk_ptr(void) {
  return &heap_end;
}
