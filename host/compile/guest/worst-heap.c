/* --placement worst on PA-RISC, whose malloc promises 8 bytes: every block lies at 8 mod 16. The
   library's own blocks lie at 0 mod 16, so an address tells where its block really starts. */
#include <stdint.h>
#include <stddef.h>

void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
void __real_free(void *);
size_t __real_malloc_usable_size(void *);

#define SKEW 8
static size_t skew_of(void *block) { return (uintptr_t)block & SKEW; }
static void *start_of(void *block) { return (char *)block - skew_of(block); }
static void *skewed(char *start, size_t skew) { return start ? start + skew : NULL; }
static size_t with_room(size_t size) { return size > SIZE_MAX - SKEW ? SIZE_MAX : size + SKEW; }

void *__wrap_malloc(size_t size) { return skewed(__real_malloc(with_room(size)), SKEW); }

void *__wrap_calloc(size_t count, size_t size) {
  size_t total;
  if (__builtin_mul_overflow(count, size, &total)) total = SIZE_MAX;
  return skewed(__real_calloc(1, with_room(total)), SKEW);
}

void *__wrap_realloc(void *block, size_t size) {
  return skewed(__real_realloc(start_of(block), with_room(size)), block ? skew_of(block) : SKEW);
}

void __wrap_free(void *block) { __real_free(start_of(block)); }

size_t __wrap_malloc_usable_size(void *block) {
  return __real_malloc_usable_size(start_of(block)) - skew_of(block);
}
