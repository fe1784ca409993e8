// `pack`, `unalign` and `align`. Expected layouts are from HP's pragma manual and aC++ guide, and from GCC.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { layOut, sketches } from './layout/support.js';

const CLASSES = `
  struct Plain { char a; int b; char c; };
  #pragma pack 1
  struct Tight { char a; int b; char c; };
  struct HoldsPlain { char a; Plain b; char c; };
  struct HoldsTight { char a; Tight b; char c; };
  template <class T> struct Box { char a; T b; char c; };
  #pragma pack 2
  struct Half { char a; int b; char c; };
  #pragma pack
  struct PlainAgain { char a; int b; char c; };
  template <class T> struct Open { char a; T b; };
  Box<int> ints;
  Box<Plain[1]> plains;
  template <> struct Box<void> { char a; };
  #pragma pack 1
  struct Late { Open<int> a; char b; };
  #pragma pack`;
const COMMON = {
  Plain: '0 4 8 = 12/4',
  Tight: '0 1 5 = 6/1',
  HoldsTight: '0 1 7 = 8/1',
  'Box<int>': '0 1 5 = 6/1',
  Half: '0 2 6 = 8/2',
  PlainAgain: '0 4 8 = 12/4',
  'Open<int>': '0 4 = 8/4',
  'Box<void>': '0 = 1/1',
};

test("HP's pack leaves class-typed members alone, and a template keeps the packing of its definition", () => {
  const result = layOut(CLASSES, { name: 'a.cpp' });
  const kept = '0 4 16 = 20/4';
  assert.equal(sketches(result), { ...COMMON, HoldsPlain: kept, 'Box<Plain[1]>': kept, Late: '0 8 = 12/4' });
  assert.match(result.named.HoldsPlain.notes.join(), /b has a class type/);
  assert.is(result.warnings.length, 1);
  assert.match(result.warnings[0], /^a\.cpp:15:15: warning: .*specialization of 'Box' is undefined/);
});

test("under Linux, pack is GCC's, down to taking effect at the closing brace", () => {
  const inside = '\nstruct Inside { char a;\n#pragma pack(1)\nint b; };';
  const result = layOut(CLASSES + inside, { name: 'a.cpp', os: 'linux' });
  const packed = '0 1 13 = 14/1';
  assert.equal(sketches(result), {
    ...COMMON,
    HoldsPlain: packed,
    'Box<Plain[1]>': packed,
    Late: '0 8 = 9/1',
    Inside: '0 1 = 5/1',
  });
  assert.equal(result.warnings, []);
});

test('C++ members of every kind', () => {
  const source = `#include <utility>
    namespace n { struct Plain { int i; }; using Row = Plain[2]; enum class Wide : long long {}; }
    template <class T> struct Real { char a; T b; };
    Real<long double> real;
    #pragma pack 1
    struct Virtual { virtual ~Virtual(); char a; int b = 3; };
    struct Derived : n::Plain { char a; int b; };
    class Kinds { char a; int &b; n::Wide c; void (Kinds::*d)(); std::pair<int, int> *e; unsigned f : 4, g : 30; static int s; };
    struct Classes { char a; n::Row b; char c; std::pair<int, char *> d; char e; decltype(real.b) f; };
    typedef struct { char a; n::Wide b; union { char c; n::Wide d; }; struct { n::Wide f; } e; } Unnamed;
    template <class T> struct Outer { struct Inner { typedef T U; char a; U b; } inner; };
    template <class T> int local() { struct L { char a; T b; }; return [] { struct { char a; T b; } v; static_assert(sizeof v == 5 && sizeof(L) == 5); return 0; }(); }
    #pragma pack
    decltype(local<int>()) instance = local<int>();
    Outer<short> outer;
    static_assert(sizeof(Unnamed) == 25, "holds only after translation");`;
  assert.equal(sketches(layOut(source, { name: 'a.cpp' })), {
    'n::Plain': '0 = 4/4',
    'Real<long double>': '0 8 = 24/8',
    Virtual: '0 4 5 = 9/1',
    Derived: '0 4 5 = 12/4',
    Kinds: '0 1 5 13 21 25.0 25.4 = 30/1',
    Classes: '0 4 12 16 24 25 = 44/4',
    Unnamed: '0 1 9 9 17 = 25/1',
    'typeof(Unnamed.e)': '0 = 8/1',
    L: '0 1 = 5/1',
    '(unnamed)': '0 1 = 5/1',
    'Outer<short>': '0 = 3/1',
    'Outer<short>::Inner': '0 1 = 3/1',
  });
});

test('instances are shown even if the source only names or measures them', () => {
  const source = `template <class T> struct Box;
    template <class T> struct Box { char a; T b; };
    template <class T> struct Box<T *> { short s; };
    typedef Box<double> Named;
    const int measured = sizeof(Box<int>) + sizeof(Box<int *>);
    typedef struct { int i; } First, Second;
    Second second;`;
  assert.equal(sketches(layOut(source, { name: 'a.hpp' })), {
    'Box<double>': '0 8 = 16/8',
    'Box<int>': '0 4 = 8/4',
    'Box<int *>': '0 = 2/2',
    First: '0 = 4/4',
  });
});

test('pragmas work in headers, under #if, from _Pragma and over continued lines', () => {
  const headers = { 'my dir/é.h': '\ufeffstruct before { char c; int i; };\r\n#pragma \\\r\n PACK 2\r\n' };
  const source = `#include "my dir/é.h"
    struct leaked { char c; int i; };
    #if 0
    #pragma pack 3
    #endif
    #define PRAGMA(text) _Pragma(#text)
    PRAGMA(pack(push, 1)) struct macro { char c; int i; }; PRAGMA(pack(pop)) struct popped { char c; int i; };`;
  const result = layOut(source, { headers });
  assert.equal(sketches(result), {
    before: '0 4 = 8/4',
    leaked: '0 2 = 6/2',
    macro: '0 1 = 5/1',
    popped: '0 2 = 6/2',
  });
  assert.equal(
    result.records.map(({ line }) => line),
    [1, 2, 7, 7],
  );
  assert.is(result.warnings.length, 1);
  assert.match(
    result.warnings[0],
    /my dir\/é\.h:3:1: warning: this header leaves '#pragma pack 2' switched on/,
  );
});

test('unalign lowers the next typedef and align raises the next variable, in C and C++', () => {
  const source = `struct pair { int a, b; };
    #pragma unalign 1
    typedef int loose;
    typedef int firm;
    #pragma UNALIGN 2
    int between(void);
    typedef struct pair loose_pair;
    struct s { char a; loose b; loose_pair c; firm d; };
    #pragma align 64
    enum e { E }; int function(int *); int high[2] = { 1, 2 };
    #pragma align 2
    double low;
    #pragma unalign 1
    int misplaced;
    _Static_assert(__alignof__(high) == 64 && __alignof__(low) == 8, "");`;
  for (const name of ['a.c', 'a.cpp']) {
    const result = layOut(source, { name });
    assert.is(sketches(result).s, '0 1 6 16 = 20/4');
    assert.match(
      result.warnings.join('\n'),
      /:13:1: .*typedef.* must follow.*\n.*:11:1: .*would lower the alignment of 'low'$/,
    );
  }
  assert.throws(() => layOut('#pragma unalign 8\ntypedef int t;'), /unit\.c:1:1: error: .*would raise/);
});

test('under Linux, overloads on long double compile; an error quotes the line as it was written', () => {
  const overloads = 'struct s { int f(double) { return 1; } int f(long double) { return 2; } char c; };';
  assert.is(sketches(layOut(overloads, { name: 'a.cpp', os: 'linux' })).s, '0 = 1/1');
  const line = 'struct s { int a;  /* twice */  int a; };';
  assert.throws(
    () => layOut(`#pragma HP_ALIGN NOPADDING\n${line}`),
    (error) => error.message.includes(`2:37: error: duplicate member 'a'\n    2 | ${line}\n`),
  );
});

test('packed and aligned shape layouts, and +DD64 widens them', () => {
  const source = `struct packed { char a; short b; } __attribute__((packed));
    struct aligned { char a[3]; } __attribute__((aligned(8)));
    struct members { char a; int b __attribute__((packed)); char c __attribute__((aligned(4))); };
    struct wide { char a; long b; char c; void *d; char e; long double f; };`;
  const shaped = { packed: '0 1 = 3/1', aligned: '0 = 8/8', members: '0 1 8 = 12/4' };
  assert.equal(sketches(layOut(source)), { ...shaped, wide: '0 4 8 12 16 24 = 40/8' });
  assert.equal(sketches(layOut(`#include <stdio.h>\n${source}`, { flags: ['+DD64'] })), {
    ...shaped,
    wide: '0 8 16 24 32 48 = 64/16',
  });
});

test.run();
