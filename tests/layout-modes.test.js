// HP_ALIGN. Expected layouts are from HP's C Programmer's Guide, chapter 2, and its pragma manual.
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { definition, generateRecords, PRELUDE, SCALARS } from './layout/generated-records.js';
import { layOut, sketch, sketches } from './layout/support.js';

const MIXED = 'char a; long b; char c; short d; int e[2];';
const FIELDS = 'int a:5; int b:15; int c:17; char :0; char d:5; char e:5;';
const OUTER = (x) =>
  `char a; struct ${x} { char p[3]; short q; char r[5]; } b[2]; double c; char d; int e:6; char f;`;

const WORKED_EXAMPLES = [
  ['HPUX_WORD', MIXED, '0 2 6 8 10 = 18/2'],
  ['DOMAIN_WORD', MIXED, '0 2 6 8 10 = 18/2'],
  ['HPUX_NATURAL', MIXED, '0 4 8 10 12 = 20/4'],
  ['DOMAIN_NATURAL', MIXED, '0 4 8 10 12 = 20/4'],
  ['HPUX_NATURAL_S500', 'char a; double b;', '0 4 = 12/4'],
  ['NOPADDING', 'char a; short b;', '0 1 = 3/1'],
  ['NOPADDING', 'struct three { char a; short b; } four[4];', '0 = 12/1'],
  ['HPUX_NATURAL', FIELDS, '0.0 0.5 4.0 7.0 8.0 = 12/4'],
  ['HPUX_NATURAL_S500', FIELDS, '0.0 0.5 4.0 7.0 8.0 = 12/4'],
  ['DOMAIN_WORD', 'int a:30; int b:7;', '0.0 3.6 = 6/2'],
  ['DOMAIN_NATURAL', 'int a:14, b:18;', '0.0 2.0 = 6/2'],
  ['NATURAL', 'char a; int b:31;', '0 2.0 = 6/2'],
  ['NOPADDING', 'char a; int b:31;', '0 2.0 = 6/1'],
  ['HPUX_WORD', 'int a:30; char b:5;', '0.0 4.0 = 6/2'],
  ['HPUX_WORD', 'int a:30; char enum { ONE, TWO } b:5;', '0.0 3.6 = 6/2'],
  ['HPUX_NATURAL', 'char a[3]; short b; char c[5];', '0 4 6 = 12/2'],
  ['HPUX_WORD', 'char a[3]; short b; char c[5];', '0 4 6 = 12/2'],
  ['HPUX_NATURAL', OUTER('x1'), '0 2 32 40 41.0 42 = 48/8'],
  // The guide has 0 2 26 34 35.0 36 = 38/2, with its double aligned to 2. The manual says 4.
  ['HPUX_WORD', OUTER('x2'), '0 2 28 36 37.0 38 = 40/4'],
];

function check(rows) {
  const source = rows.map(
    ([mode, members], index) => `#pragma HP_ALIGN ${mode}\nstruct s${index} { ${members} };`,
  );
  const { named } = layOut(source.join('\n'));
  rows.forEach(([mode, members, expected], index) =>
    assert.is(sketch(named[`s${index}`]), expected, `${mode}: ${members}`),
  );
  return rows.map((_, index) => named[`s${index}`]);
}

test("the guide's worked examples, with a note where the manual overrides one", () => {
  const records = check(WORKED_EXAMPLES);
  assert.match(records.at(-1).notes.join(), /aligned to 4.*disagrees and says 2/);
  assert.match(records[12].notes.join(), /skips a whole byte/);
  assert.equal(records.at(-2).notes, []);
});

test('long double, least alignments, sized enumerations and over-wide bit-fields', () => {
  const records = check([
    ['DOMAIN_NATURAL', 'char a;', '0 = 2/2'],
    ['HPUX_NATURAL', 'char a;', '0 = 1/1'],
    ['HPUX_NATURAL', 'char a; long double b;', '0 8 = 24/8'],
    ['HPUX_WORD', 'char a; double long b;', '0 2 = 18/2'],
    ['DOMAIN_NATURAL', 'char a; long double b;', '0 8 = 16/8'],
    ['NOPADDING', 'char a; int **b; void (*c[2])(int), (*d)(void);', '0 1 5 13 = 17/1'],
    [
      'HPUX_NATURAL',
      'char a; short enum small { S } b; char enum { C } c; short enum small d;',
      '0 2 4 6 = 8/2',
    ],
    ['NATURAL', 'char a:17, b:3, *c; unsigned short d:20;', '0.0 2.1 4 8.0 = 12/4'],
    ['NATURAL', 'enum e { E } a:14, b:18, :0, c:1;', '0.0 2.0 6.0 = 8/2'],
    ['HPUX_WORD', 'char a; union { char b; int c; }; struct { char d; };', '0 2 2 6 = 8/2'],
  ]);
  assert.match(records[0].notes.join(), /disagrees and says 1/);
});

test('PUSH and POP, in any case, and POP on an empty stack', () => {
  const record = (name) => `struct ${name} { char c; double d; };`;
  const source = [
    ...[
      '#pragma hp_align hpux_natural_s500 push',
      record('a'),
      '#pragma Hp_Align NOPADDING PUSH',
      record('b'),
    ],
    ...['#pragma HP_ALIGN pop', record('c'), '#pragma HP_ALIGN POP', record('d')],
    ...['#pragma HP_ALIGN NOPADDING', '#pragma HP_ALIGN POP', record('e')],
  ];
  const [natural, word] = ['0 8 = 16/8', '0 4 = 12/4'];
  assert.equal(sketches(layOut(source.join('\n'))), {
    a: word,
    b: '0 1 = 9/1',
    c: word,
    d: natural,
    e: natural,
  });
});

test('structs and typedefs keep the mode they were declared in', () => {
  const result = layOut(`
    struct plain { char c; int i; };
    typedef struct plain plains[2];
    typedef int natural;
    #pragma HP_ALIGN NOPADDING PUSH
    typedef int loose, **handle, triple[3];
    typedef enum { A } choice;
    typedef natural still;
    struct holds { char c; struct plain p; char d; plains q; char e; natural n; };
    #pragma HP_ALIGN POP
    struct uses { char c; loose l; triple t; choice e; handle h; char d; still s; };
    _Static_assert(__alignof__(**(handle)0) == 1 && __alignof__(*(handle)0) == 4, "innermost");
    void f(void) { typedef struct plain loose;
    #pragma HP_ALIGN HPUX_WORD
      struct local { char c; loose l[1]; };
      _Static_assert(sizeof(struct { char c; int i; }) == 6, "defined in an expression"); }
    struct after { char c; loose l[1]; };`);
  assert.equal(sketches(result), {
    plain: '0 4 = 8/4',
    holds: '0 4 12 16 32 36 = 40/4',
    uses: '0 1 5 17 24 28 32 = 36/4',
    local: '0 4 = 12/4',
    after: '0 1 = 6/2',
  });
  assert.match(result.named.holds.notes.join(), /natural is a typedef from outside NOPADDING/);
});

// The guide's rules, written out bit by bit: member limit, double's limit, least alignment, bit-fields.
const RULES = {
  HPUX_WORD: [2, 4, 2, 'mixed'],
  DOMAIN_WORD: [2, 4, 2, 'domain'],
  HPUX_NATURAL: [8, 8, 1, 'natural'],
  NATURAL: [8, 8, 2, 'domain'],
  DOMAIN_NATURAL: [8, 8, 2, 'domain'],
  NOPADDING: [1, 1, 1, 'domain'],
  HPUX_NATURAL_S500: [4, 4, 2, 'natural'],
};

function model({ keyword, mode, members }, earlier) {
  const [limit, doubleLimit, least, scheme] = RULES[mode];
  let [bit, end, align] = [0, 0, least];
  const advanceTo = (multiple) => (bit += (multiple - (bit % multiple)) % multiple);
  const fields = members.flatMap(({ type, name, width, count = 1, record }) => {
    if (keyword === 'union') bit = 0;
    if (type === 'long double' && mode.startsWith('DOMAIN')) type = 'double';
    const size = earlier[record]?.size ?? SCALARS[type] ?? (type === 'callback' ? 4 : 16);
    const own =
      earlier[record]?.align ??
      (type === 'callback' ? 4 : Math.min(size, type === 'double' ? doubleLimit : limit));
    if (width === undefined) advanceTo(own * 8);
    const natural = width === undefined || scheme === 'natural' || (scheme === 'mixed' && size <= 2);
    if (natural && name) align = Math.max(align, own);
    if (natural && (width === 0 || (bit % (size * 8)) + width > size * 8)) advanceTo(size * 8);
    if (!natural && (width === 0 || (bit % 16) + width >= 32)) advanceTo(16);
    const field = { offset: bit >> 3, bitOffset: width && bit };
    end = Math.max(end, (bit += width ?? size * count * 8));
    return name ? field : [];
  });
  return { fields, align, size: Math.ceil(end / 8 / align) * align };
}

test('generated records that nest across all modes follow a plain model of the rules', () => {
  const records = generateRecords(7, 700, { mode: fc.constantFrom(...Object.keys(RULES)) });
  // No source says where a long long bit-field goes when its type is aligned to 4.
  for (const { mode, members } of records)
    for (const member of members)
      if (mode.endsWith('S500') && member.type === 'long long' && member.width !== undefined)
        Object.assign(member, { type: 'int', width: Math.min(member.width, 32) });
  const { named } = layOut(
    PRELUDE + records.map((record) => `#pragma HP_ALIGN ${record.mode}\n${definition(record)}`).join('\n'),
  );
  const expected = [];
  for (const record of records) {
    expected.push(model(record, expected));
    assert.is(sketch(named[record.name]), sketch(expected.at(-1)), `${record.mode}: ${definition(record)}`);
  }
});

test.run();
