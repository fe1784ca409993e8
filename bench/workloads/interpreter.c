/* A small language: a recursive-descent compiler to bytecode, and a stack machine with tagged values. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *source =
    "def fib(n) { if n < 2 { return n; } return fib(n - 1) + fib(n - 2); }"
    "def sieve(n) { a = array(n); count = 0; i = 2;"
    "  while i < n { if a[i] < 1 { count = count + 1; j = i + i; while j < n { a[j] = 1; j = j + i; } } i = i + 1; }"
    "  return count; }"
    "def collatz(n) { steps = 0; while 1 < n { if n % 2 { n = 3 * n + 1; } n = n / 2; steps = steps + 1; }"
    "  return steps; }"
    "def main() { total = fib(29) + sieve(600000); n = 1;"
    "  while n < 30000 { total = total + collatz(n); n = n + 1; } return total; }";

enum op { PUSH, GET, SET, ADD, SUB, MUL, DIV, MOD, LESS, JUMP, UNLESS, CALL, RETURN, ARRAY, INDEX, PUT };
enum tag { NUMBER, LIST };

struct list;
typedef struct { enum tag tag; union { int number; struct list *list; } as; } value;
struct list { int length; value items[]; };
struct function { char name[16]; int start, arity, locals; };
struct frame { const unsigned char *resume; value *base; };

static unsigned char code[4096];
static int constants[256], code_size, constant_count, function_count, local_count;
static struct function functions[16];
static char token[16], locals[16][16];

static void fail(const char *why) {
  printf("error: %s\n", why);
  exit(1);
}

static void advance(void) {
  int length = 0;
  while (*source == ' ') source++;
  while (isalnum((unsigned char)*source)) token[length++] = *source++;
  if (!length && *source) token[length++] = *source++;
  token[length] = 0;
}

static int accept(const char *text) {
  if (strcmp(token, text)) return 0;
  advance();
  return 1;
}

static void expect(const char *text) {
  if (!accept(text)) fail(text);
}

static void emit(int byte) { code[code_size++] = byte; }
static void emit2(enum op op, int operand) { emit(op), emit(operand); }
static void patch(int at, int target) { code[at] = target >> 8, code[at + 1] = target; }

static int emit_jump(enum op op) {
  emit(op);
  return (code_size += 2) - 2;
}

static int local(const char *name) {
  for (int i = 0; i < local_count; i++)
    if (!strcmp(locals[i], name)) return i;
  strcpy(locals[local_count], name);
  return local_count++;
}

static void expression(int level);

static void primary(void) {
  char name[16];
  strcpy(name, token);
  advance();
  if (isdigit((unsigned char)*name)) {
    constants[constant_count] = atoi(name);
    emit2(PUSH, constant_count++);
  } else if (accept("(")) {
    while (!accept(")")) expression(0), accept(",");
    int callee = 0;
    while (callee < function_count && strcmp(functions[callee].name, name)) callee++;
    if (callee < function_count) emit2(CALL, callee);
    else emit(ARRAY);
  } else {
    emit2(GET, local(name));
    if (accept("[")) expression(0), expect("]"), emit(INDEX);
  }
}

static void expression(int level) {
  static const struct { const char *text; int level; enum op op; } operators[] = {
      {"<", 0, LESS}, {"+", 1, ADD}, {"-", 1, SUB}, {"*", 2, MUL}, {"/", 2, DIV}, {"%", 2, MOD}};
  primary();
  for (int i = 0; i < 6; i++) {
    if (operators[i].level < level || !accept(operators[i].text)) continue;
    expression(operators[i].level + 1);
    emit(operators[i].op);
    i = -1;
  }
}

static void block(void) {
  for (expect("{"); !accept("}");) {
    int top = code_size, loops = accept("while");
    if (loops || accept("if")) {
      expression(0);
      int leave = emit_jump(UNLESS);
      block();
      if (loops) patch(emit_jump(JUMP), top);
      patch(leave, code_size);
      continue;
    }
    if (accept("return")) {
      expression(0), emit(RETURN);
    } else {
      int target = local(token);
      advance();
      int indexed = accept("[");
      if (indexed) expression(0), expect("]");
      expect("="), expression(0), emit2(indexed ? PUT : SET, target);
    }
    expect(";");
  }
}

static void compile(void) {
  for (advance(); accept("def");) {
    struct function *function = &functions[function_count++];
    strcpy(function->name, token);
    advance(), expect("(");
    for (local_count = 0; !accept(")"); accept(",")) local(token), advance();
    function->start = code_size;
    function->arity = local_count;
    block();
    function->locals = local_count;
  }
}

static int number(const value *v) {
  if (v->tag != NUMBER) fail("not a number");
  return v->as.number;
}

static value *item(const value *v, int index) {
  if (v->tag != LIST || index < 0 || index >= v->as.list->length) fail("bad index");
  return &v->as.list->items[index];
}

#define BINARY(operator) top--, top[-1].as.number = number(top - 1) operator number(top); break

static int execute(const struct function *entry) {
  value *base = calloc(1 << 14, sizeof *base), *top = base + entry->locals;
  struct frame *frames = malloc(256 * sizeof *frames), *frame = frames;
  for (const unsigned char *pc = code + entry->start;;) {
    switch (*pc++) {
    case PUSH: top->tag = NUMBER, top++->as.number = constants[*pc++]; break;
    case GET: *top++ = base[*pc++]; break;
    case SET: base[*pc++] = *--top; break;
    case ADD: BINARY(+);
    case SUB: BINARY(-);
    case MUL: BINARY(*);
    case DIV: BINARY(/);
    case MOD: BINARY(%);
    case LESS: BINARY(<);
    case JUMP: pc = code + (pc[0] << 8 | pc[1]); break;
    case UNLESS: pc = number(--top) ? pc + 2 : code + (pc[0] << 8 | pc[1]); break;
    case INDEX: top--, top[-1] = *item(top - 1, number(top)); break;
    case PUT: top -= 2, *item(&base[*pc++], number(top)) = top[1]; break;
    case ARRAY: {
      struct list *list = calloc(1, sizeof *list + number(top - 1) * sizeof(value));
      list->length = number(top - 1);
      top[-1].tag = LIST, top[-1].as.list = list;
      break;
    }
    case CALL: {
      const struct function *callee = &functions[*pc++];
      *frame++ = (struct frame){pc, base};
      base = top - callee->arity, top = base + callee->locals, pc = code + callee->start;
      break;
    }
    case RETURN:
      if (frame-- == frames) return number(top - 1);
      *base = top[-1];
      top = base + 1, base = frame->base, pc = frame->resume;
      break;
    }
  }
}

int main(void) {
  compile();
  printf("%d\n", execute(&functions[function_count - 1]));
  return 0;
}
