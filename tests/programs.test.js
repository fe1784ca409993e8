// Whole programs: old C, several files, the libraries, and what is refused.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { check, run } from '../host/index.js';
import { checkText, compileText, refuses, runText } from './support/programs.js';

for (const level of ['-O0', '-O2']) {
  test(`${level}: old C runs, whatever its files believe of each other`, async () => {
    const sources = {
      'main.c': `int shared; extern void say(); char *strcpy();
        twice(n) int n; { return 2 * n; }
        void main(argc, argv, envp) char **argv, **envp; {
          char word[9];
          srand(1); shared = 20; bump(1, 99); strcpy(word, argv[1]);
          say("%s %d %d %s %d\\n", word, twice(shared), wide(-3), envp[0], time(0) > 0);
        }`,
      'lib.c': `#include <stdarg.h>
        #include <stdio.h>
        int shared;
        void bump(int by) { shared += by; }
        long long wide(long long n) { return n * 2; }
        void say(const char *format, ...) { va_list args; va_start(args, format); vprintf(format, args); }`,
    };
    const result = await run(['main.c', 'lib.c'], {
      sources,
      flags: [level],
      args: ['naïve'],
      env: { É: 'é' },
    });
    assert.equal([result.stdout, result.exitCode], ['naïve 42 -6 É=é 1\n', 0]);
  });
}

test('a call that would lose a floating-point value is refused', async () => {
  const sources = {
    'a.c': 'int main(void) { return half(3); }',
    'b.c': 'double half(double x) { return x / 2; }',
  };
  await refuses(run(['a.c', 'b.c'], { sources }), /half is declared with other types.*prototype/);
});

test('C and C++ link together, with headers above the source folder and from -I', async () => {
  const sources = {
    'app/src/main.cpp': `#include "../api.h"
      #include <limit.h>
      #include "../src/../api.h"
      #include <algorithm>
      #include <iostream>
      #include <map>
      #include <sstream>
      #include <vector>
      struct Shape { virtual ~Shape() {} virtual int sides() const = 0; };
      struct Square : Shape { int sides() const override { return 4; } };
      int main() {
        std::vector<int> numbers; std::map<std::string, long double> table{{"pi", 3.25L}};
        for (int n; std::cin >> n;) numbers.push_back(scale(n));
        std::sort(numbers.begin(), numbers.end());
        try { for (int n : numbers) std::cout << n << ' '; } catch (...) { throw; }
        Square square; Shape *shape = &square;
        std::cout << table.at("pi") << ' ' << dynamic_cast<Square *>(shape)->sides() << ' ' << LIMIT << std::endl;
      }`,
    'app/api.h': '#pragma once\nstruct Once {};\nextern "C" int scale(int);',
    'app/scale.c': 'int scale(int n) { return n * FACTOR; }',
    'vendor/limit.h': '#define LIMIT 9',
  };
  const flags = ['-I', 'vendor', '-DFACTOR=10', '-std=c++17', '-std=c99'];
  const result = await check(['app/src/main.cpp', 'app/scale.c'], { sources, flags, stdin: '3 1 2' });
  assert.equal([result.stdout, result.sites, result.exitCode], ['10 20 30 3.25 4 9\n', [], 0]);
});

test('setjmp, long double, binary streams and the exit status', async () => {
  const text = `#include <math.h>
  #include <setjmp.h>
  #include <stdio.h>
  #include <stdlib.h>
  jmp_buf back;
  void leave(int depth) { if (depth == 0) longjmp(back, 5); leave(depth - 1); }
  int main(void) {
    int got = setjmp(back);
    if (!got) leave(10);
    fprintf(stderr, "%d %.2Lf", got, 1.5L * sqrt(4));
    for (int c; (c = getchar()) != EOF;) putchar(c);
    exit(259);
  }`;
  const stdin = Uint8Array.from({ length: 70000 }, (_, index) => index);
  const result = await checkText(text, { stdin, flags: ['-lm'] });
  assert.equal([result.stderr, result.exitCode, result.sites], ['5 3.00', 3, []]);
  assert.equal(result.stdoutBytes, stdin);
});

test("macros name the target, but the byte order is the program's own", async () => {
  const text = `#include <stdio.h>
  #include <endian.h>
  #define SHOW(name) printf(#name " ");
  int main(void) {
  ${['__hppa', '_PA_RISC2_0', '__ia64', '__hpux', '__linux__', '_ILP32', '_BIG_ENDIAN'].map((name) => `#ifdef ${name}\nSHOW(${name})\n#endif`).join('\n')}
    return !(BYTE_ORDER == LITTLE_ENDIAN && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  }`;
  const shown = async (options) => {
    const { stdout, exitCode } = await runText(text, options);
    return stdout + exitCode;
  };
  assert.is(await shown({ arch: 'pa-risc-2.0' }), '__hppa _PA_RISC2_0 _ILP32 0');
  assert.is(await shown({ arch: 'ia64', os: 'linux' }), '__ia64 __linux__ _ILP32 0');
});

test('a file that takes __hppa to mean big-endian still learns the true byte order', async () => {
  const sources = {
    'order.h':
      '#if defined(__sparc) || \\\r\n defined(__hppa)\r\n#define IS_BIG_ENDIAN 1\r\n#else\r\n#define IS_BIG_ENDIAN 0\r\n#endif',
  };
  const text = '#include "order.h"\nint one = 1;\nint main(void) { return IS_BIG_ENDIAN == *(char *)&one; }';
  const program = await compileText(text, { sources });
  assert.match(program.warnings, /order.h: warning: .*without __hppa/);
  assert.is((await run(program)).exitCode, 0);
});

test('what is not supported is refused by name, when the program comes to it', async () => {
  const text = `#include <pthread.h>
  #include <stdio.h>
  #include <sys/socket.h>
  #include <sys/wait.h>
  #include <unistd.h>
  int main(int argc, char **argv) {
    pthread_t thread;
    puts("started");
    if (*argv[1] == 't') pthread_create(&thread, 0, 0, 0);
    if (*argv[1] == 'f') fork();
    if (*argv[1] == 's') socket(AF_INET, SOCK_STREAM, 0);
  }`;
  const program = await compileText(text);
  for (const [choice, name, line] of [
    ['t', /threads/, 9],
    ['f', /\(fork\)/, 10],
    ['s', /sockets/, 11],
  ]) {
    const { exitCode, stdout, death } = await run(program, { args: [choice] });
    assert.equal(
      [exitCode, stdout, death.reason, death.stack[0].line],
      [125, 'started\n', 'unsupported', line],
    );
    assert.match(death.cause, name);
  }
  assert.is((await run(program, { args: ['none'] })).exitCode, 0);
  const thrown = await runText('int main() { try { throw 1; } catch (int) {} }', { name: 'test.cpp' });
  assert.equal([thrown.exitCode, thrown.death.cause], [125, 'C++ exceptions (throw) are not supported']);
  await refuses(compileText('#include <netdb.h>\n'), /sockets are not supported/);
  await refuses(compileText('int main(void) {}', { flags: ['+DD64'] }), /\+DD64/);
});

test("errors point at the user's file and line, and say what would link", async () => {
  const header = { 'inc/bad.h': '#pragma pack 1\nstruct s { int a; };\n#pragma pack\nint broken = ;' };
  await refuses(compileText('\n#include "inc/bad.h"', { sources: header }), /inc\/bad.h:4:14: error/m);
  await refuses(compileText('int main(void) {\n return nowhere;\n}'), /^test.c:2:9: error/);
  assert.match(
    (await compileText('#pragma pack 1\n#warning mind\n#pragma pack\nmain() {}')).warnings,
    /:2:2: warning: mind/,
  );
  await refuses(compileText('int helper(void) { return 0; }'), /has no main/);
  await refuses(compileText('int main(void) { return missing(); }'), /test.c: undefined symbol: missing/);
  const arming = 'void allow_unaligned_data_access();\nint main() { allow_unaligned_data_access(); }';
  await refuses(compileText(arming), /link with -lunalign/);
  await refuses(compileText(arming, { name: 'test.cpp', flags: ['-lunalign'] }), /extern "C"/);
});

test.run();
