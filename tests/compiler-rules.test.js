// What the target's compiler assumes of an access. Expected lines follow from HP's manual and the trap rules.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { checkText, linesWith, runText } from './support/programs.js';

const linesOf = ({ sites }) => [...new Set(sites.map(({ line }) => line))].sort((a, b) => a - b);

/** Exactly the marked lines fault. */
async function expectFaults(text, options, marker) {
  const result = await checkText(text, options);
  assert.is(result.programStatus, 0, JSON.stringify(result.death));
  assert.equal(linesOf(result), linesWith(text, marker), JSON.stringify(options));
  return result;
}

const WORD_MODE = `#pragma HP_ALIGN HPUX_WORD
struct { char tag; int value; } record;
main() {
  int *plain = &record.value, direct = record.value;
  return *plain + direct; /* FAULT */
}`;

const HIDDEN_THIS = `#include <stdio.h>
extern "C" void allow_unaligned_data_access();
extern "C" int unaligned_access_count;
#pragma pack 1
struct Counter { Counter(); ~Counter(); char tag; int total; };
#pragma pack
Counter::Counter() : total(1) { puts("made"); } /* FAULT */
Counter::~Counter() { total = 0; puts("gone"); } /* FAULT */
int main() {
#ifdef RECOVER
  allow_unaligned_data_access();
#endif
  { Counter counter; counter.total++; }
  printf("%d\\n", unaligned_access_count);
}`;

for (const arch of ['pa-risc', 'ia64']) {
  test(`${arch}: a plain pointer to a halfword-aligned member dies, and +u2 cures it`, async () => {
    const { exitCode, signal, sites } = await runText(WORD_MODE, { arch });
    assert.equal([exitCode, signal, sites.length], [138, 'SIGBUS', 1]);
    const [{ line, column, access, size, required, address, count, stack }] = sites;
    assert.equal([line, column, access, size, required, address % 4, count], [5, 10, 'load', 4, 4, 2, 1]);
    assert.equal(stack, [{ file: 'test.c', line: 5, column: 10, function: 'main' }]);
    assert.is((await runText(WORD_MODE, { arch, flags: ['+u4'] })).exitCode, 138);
    assert.is((await runText(WORD_MODE, { arch, flags: ['+u2'] })).exitCode, 0);
  });

  test(`${arch}: a member function trusts this, until the handler is armed`, async () => {
    const options = { arch, name: 'test.cpp' };
    const unarmed = await runText(HIDDEN_THIS, { ...options, flags: ['-lunalign'] });
    assert.equal(
      [unarmed.exitCode, linesOf(unarmed), unarmed.sites[0].function],
      [138, [7], 'Counter::Counter()'],
    );
    const armed = await runText(HIDDEN_THIS, { ...options, flags: ['-DRECOVER', '-lhppa'] });
    assert.equal([armed.exitCode, armed.fixups, armed.stdout], [0, 2, 'made\ngone\n2\n']);
  });
}

test('+u2 traps at an odd address, on a halfword; +u1 and GCC do not', async () => {
  const halves = await runText(HIDDEN_THIS, { name: 'test.cpp', flags: ['+u2'] });
  assert.equal([halves.exitCode, halves.sites[0].size, halves.sites[0].width], [138, 2, 4]);
  await expectFaults(HIDDEN_THIS, { name: 'test.cpp', flags: ['+u1'] }, 'none');
  await expectFaults(HIDDEN_THIS, { name: 'test.cpp', os: 'linux' }, 'none');
});

test('the rule of this covers arrays and bases, but not a packed type that is reached from it', async () => {
  const text = `#pragma pack 1
  struct Wire { char tag; int value; };
  struct Base { char tag; int inherited; };
  struct Packed : Base { short list[3]; unsigned bits : 20; void touch(int); };
  #pragma pack
  struct Plain { Wire wire; char raw[9]; int read(); };
  void Packed::touch(int i) {
    list[i] = 1; /* FAULT */
    inherited = 2; /* FAULT */
    bits = 3;
  }
  int Plain::read() { return wire.value + ((Wire *)(raw + 1))->value; }
  int main() { static Packed packed; packed.touch(1); static Plain plain; return plain.read(); }`;
  await expectFaults(text, { name: 'test.cpp' });
});

const CASTS = `#include <stdint.h>
#include <string.h>
typedef uint32_t __attribute__((aligned(1))) loose;
typedef struct { int a, b; } pair, *pair_pointer;
struct __attribute__((packed)) wire { uint32_t a, b; };
#define WORD(p) (*(volatile uint32_t *)(p))
char global[64];
int main(int argc, char **argv) {
  char local[32] = "";
  volatile pair copy = {1, 2};
  char *volatile escaped = local;
  *(volatile int *)(local + 1) = 1; /* FAULT */
  *(volatile int *)&global[argc] = /* FAULT */
      2;
  ((volatile pair *)(global + 2 * argc))->b = 3; /* FAULT */
  WORD(global + argc) = 4; /* FAULT */
  *(volatile loose *)(global + argc) = 5;
  ((volatile struct wire *)&global[argc])->b = sizeof(char *) & 4;
  copy.a = ((pair_pointer)(global + 32 + argc))->a; /* FAULT */
  __atomic_fetch_add((int *)(global + 41), 1, __ATOMIC_SEQ_CST); /* ATOMIC FAULT */
#ifdef __cplusplus
  *reinterpret_cast<volatile short *>(global + argc) = 6; /* CPP */
#endif
  memcpy(local + 1, global + 3, 8);
  return 0;
}`;

for (const level of ['-O0', '-O2']) {
  test(`${level}: a cast of a buffer is taken at its word`, async () => {
    await expectFaults(CASTS, { flags: [level] });
    await expectFaults(CASTS.replace('CPP', 'FAULT'), { name: 'test.cpp', flags: [level] });
    await expectFaults(CASTS, { flags: [level, '+u1'] }, 'ATOMIC');
    await expectFaults(CASTS, { name: 'test.cpp', flags: [level, '+u1'] }, 'ATOMIC');
  });

  test(`${level}: on PA-RISC 1.1, only a double needs 8 bytes`, async () => {
    const text = `#define OUT __attribute__((noinline)) void
    OUT set_double(double *p) { *p = 1.5; } /* ALWAYS WIDE */
    OUT copy_double(double *p) { p[1] = p[0]; } /* ALWAYS WIDE */
    OUT set_integer(long long *p) { *p = 0x3ff8000000000000; } /* WIDE */
    int main(void) {
      static double room[4];
      void *volatile p = (char *)room + 4;
      set_double(p); copy_double(p); set_integer(p);
    }`;
    await expectFaults(text, { flags: [level] }, 'ALWAYS');
    await expectFaults(text, { flags: [level], arch: 'pa-risc-2.0' }, 'WIDE');
  });

  test(`${level}: a struct assignment of any size faults, a library copy does not`, async () => {
    const sizes = [1, 2, 3, 5, 7, 8, 9, 12, 16, 17, 100];
    const each = (make) =>
      sizes.flatMap((n) => ['short', 'int'].map((type) => make(`${type}${n}`, type, n))).join('\n');
    const text = `#include <string.h>
    #define OUT __attribute__((noinline)) void
    ${each((name, type, n) => `typedef struct { ${type} a[${n}]; } ${name};`)}
    ${each((name) => `OUT get_${name}(${name} *to, ${name} *from) { *to = *from; } /* FAULT */`)}
    ${each((name) => `OUT put_${name}(${name} *to, ${name} *from) { *to = *from; } /* FAULT */`)}
    int sink; OUT take(int100 copy) { sink = copy.a[sink]; copy.a[sink & 1] = 0; sink = copy.a[1]; }
    OUT pass(int100 *from) { take(*from); } /* FAULT */
    OUT library(int100 *to, int100 *from, int n) { memcpy(to, from, sizeof *to); memcpy(to, from, n); }
    int main(void) {
      static int a[200], b[200];
      void *volatile even = a, *volatile odd = (char *)b + 1;
      for (int i = 0; i < 400; i++) ((char *)odd)[i] = i;
      ${each((name) => `get_${name}(even, odd); put_${name}(odd, even);`)}
      pass(odd);
      library(even, odd, 400);
      return memcmp(even, odd, 400) || ((char *)even)[399] != (char)399;
    }`;
    const { sites } = await expectFaults(text, { flags: [level] });
    const largest = sites.filter((site) => /_int100$/.test(site.function));
    assert.equal(
      largest.map(({ access, count }) => [access, count]),
      [
        ['load', 100],
        ['store', 100],
      ],
    );
  });

  test(`${level}: --placement worst takes luck away, and keeps every promise`, async () => {
    const text = `#include <stdint.h>
    #include <stdlib.h>
    #include <string.h>
    struct bytes { char a[3]; };
    struct __attribute__((packed)) wire { uint32_t value; };
    char global[64] = "x"; _Alignas(4) char promised[64]; short halves[32]; struct bytes triples[16]; double reals[4];
    #define TOUCH(name) __attribute__((noinline)) void name(void *p) { *(volatile int *)p += 1; }
    TOUCH(of_global) /* FAULT */
    TOUCH(of_halves) /* FAULT */
    TOUCH(of_triples) /* FAULT */
    TOUCH(of_local) /* FAULT */
    TOUCH(of_sized) /* FAULT */
    TOUCH(of_aligned)
    int main(int argc, char **argv) {
      char local[40] = "initial", sized[argc + 20];
      _Alignas(8) char safe[40] = "";
      int words[10] = {1, 2};
      of_global(global); of_halves(halves); of_triples(triples); of_local(local); of_sized(sized);
      of_aligned(promised); of_aligned(safe); of_aligned(words); of_aligned(reals);
      *(volatile uint32_t *)global = 1; /* FAULT */
      ((volatile struct wire *)local)->value = 2;
      char *volatile block = calloc(3, 5), *volatile grown = realloc(strcpy(malloc(9), "kept"), 5000);
      int wrong = ((uintptr_t)block | (uintptr_t)grown) % 8 || strcmp(grown, "kept") || block[14];
    #ifdef WORST
      wrong |= (uintptr_t)block % 16 != 8;
    #endif
      free(block); free(grown); free(strdup("x")); free(aligned_alloc(64, 64)); free(0);
      return wrong || strcmp(local + 4, "ial") || words[0] != 2;
    }`;
    await expectFaults(text, { flags: [level] }, 'none');
    await expectFaults(text, { flags: [level, '-DWORST'], placement: 'worst' });
  });
}

test('the optimiser reads no reference that the program does not', async () => {
  const text = `__attribute__((noinline)) int pick(bool wanted, const int &value) { return wanted ? value : 7; }
  int main(int argc, char **) { static int room[2]; int *volatile p = (int *)((char *)room + 1); return pick(argc > 5, *p) - 7; }`;
  await expectFaults(text, { name: 'test.cpp', flags: ['-O2'] });
});

test.run();
