// Every memory instruction, crossed with hint, machine and address. The engine running the plain module at an
// aligned address says what the result must be; the rule below says which hook calls there must be.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { shapeCode } from '../host/machine/shape.js';
import {
  assemble,
  constant,
  F32,
  F64,
  get,
  Guest,
  I32,
  I64,
  memory,
  PAGE,
  Stop,
  V128,
} from './support/wasm.js';

const row = (prefix, first, access, forms, traits) =>
  forms.map(([type, width], index) => ({
    opcode: [...prefix, first + index],
    access,
    type,
    width,
    ...traits,
  }));
const WHOLE = [
  [I32, 4],
  [I64, 8],
  [F32, 4],
  [F64, 8],
];
const NARROW = [
  [I32, 1],
  [I32, 2],
  [I64, 1],
  [I64, 2],
  [I64, 4],
];
const ATOMIC = [[I32, 4], [I64, 8], ...NARROW];
const vectors = (...widths) => widths.map((width) => [V128, width]);
const INSTRUCTIONS = [
  ...row([], 0x28, 'load', [...WHOLE, ...NARROW.flatMap((form) => [form, form])]),
  ...row([], 0x36, 'store', [...WHOLE, ...NARROW], { operands: 1 }),
  ...row([0xfd], 0x00, 'load', vectors(16, 8, 8, 8, 8, 8, 8, 1, 2, 4, 8)),
  ...row([0xfd], 0x0b, 'store', vectors(16), { operands: 1 }),
  ...row([0xfd], 0x54, 'load', vectors(1, 2, 4, 8), { operands: 1, lane: 1 }),
  ...row([0xfd], 0x58, 'store', vectors(1, 2, 4, 8), { operands: 1, lane: 1 }),
  ...row([0xfd], 0x5c, 'load', vectors(4, 8)),
  ...row([0xfe], 0x10, 'load', ATOMIC, { atomic: true }),
  ...row([0xfe], 0x17, 'store', ATOMIC, { atomic: true, operands: 1 }),
  ...row([0xfe], 0x1e, 'load', Array(6).fill(ATOMIC).flat(), { atomic: true, updates: true, operands: 1 }),
  ...row([0xfe], 0x48, 'load', ATOMIC, { atomic: true, updates: true, operands: 2 }),
];
const CASES = INSTRUCTIONS.flatMap((each) =>
  [1, 2, 4, 8, 16]
    .filter((hint) => (each.atomic ? hint === each.width : hint <= each.width))
    .map((hint) => ({ ...each, hint, name: `${each.opcode.map((byte) => byte.toString(16))} hint ${hint}` })),
);

// Operands and results pass through memory, since JavaScript cannot hold a vector or every NaN.
const [OPERANDS, RESULT, TARGET] = [0x2000, 0x2040, 0x3000];
const OFFSET = 3;
const MOVES = {
  [I32]: [0x28, 0x36],
  [I64]: [0x29, 0x37],
  [F32]: [0x2a, 0x38],
  [F64]: [0x2b, 0x39],
  [V128]: [
    [0xfd, 0],
    [0xfd, 0x0b],
  ],
};

function moduleOf({ offset = OFFSET, locals = [] } = {}) {
  return assemble(
    CASES.map(({ name, opcode, access, type, hint, operands = 0, lane }) => {
      const [load, store] = MOVES[type];
      const values = [0, 16].slice(0, operands).map((at) => [constant(OPERANDS + at), memory(load, 1)]);
      const subject = [get(0), values, memory(opcode, hint, offset), lane ?? []];
      const body = access === 'load' ? [constant(RESULT), subject, memory(store, 1)] : subject;
      return { name, params: [I32], locals, body };
    }),
  );
}

const WASM = moduleOf();
const pattern = (seed) =>
  Array.from({ length: 32 }, (_, index) => (seed + 37 * index) | (index % 3 ? 0x80 : 0));

function observe(guest, { name }, address, comparesEqual) {
  guest.events = [];
  guest.bytes.fill(0, RESULT, RESULT + 16);
  guest.bytes.set(pattern(5), address - 8);
  guest.bytes.set(comparesEqual ? pattern(5).slice(8) : pattern(90), OPERANDS);
  guest.bytes.set(pattern(11), OPERANDS + 16);
  guest.call(name, address - OFFSET);
  return [
    [...guest.bytes.subarray(RESULT, RESULT + 16)],
    [...guest.bytes.subarray(address - 8, address + 24)],
  ];
}

function expectedPieces({ type, width, hint, updates, atomic }, { arch, split = 16, ownCode }) {
  if (arch === 'none') return { size: 1 };
  if (updates) return { size: width, kind: 'semaphore' };
  const promised = Math.min(hint, split);
  const disguised = arch === 'pa-risc' && ownCode && type === I64 && !atomic && promised === 8;
  if (disguised || ([F32, F64].includes(type) && promised === width)) return { size: width, kind: 'float' };
  const widest = arch === 'pa-risc' && type !== F64 ? 4 : 8;
  const size = Math.min(promised, widest);
  return {
    size,
    kind: 'integer',
    splitBy: size === width ? undefined : size === widest ? 'machine' : 'hint',
  };
}

function expectedCalls(each, options, address) {
  const { size, kind, splitBy } = expectedPieces(each, options);
  const { access, width } = each;
  return Array.from({ length: address % size === 0 ? 0 : width / size }, (_, piece) => [
    address + piece * size,
    shapeCode({ access, size, kind }),
    [access, width, size, kind, splitBy],
  ]);
}

const callsOf = ({ events }) =>
  events.map(({ address, shape, site }) => [
    address,
    shape,
    [site.access, site.width, site.size, site.kind, site.splitBy],
  ]);

function crossAll(options, wasm = WASM) {
  const [plain, guest] = [new Guest(WASM), new Guest(wasm, options)];
  for (const each of CASES) {
    for (const comparesEqual of each.operands === 2 ? [false, true] : [false]) {
      const expected = observe(plain, each, TARGET, comparesEqual);
      for (let address = TARGET; address <= TARGET + 8; address++) {
        const label = `${each.name} at ${address - TARGET}`;
        const calls = expectedCalls(each, options, address);
        if (options.resumable || calls.length === 0) {
          assert.equal(observe(guest, each, address, comparesEqual), expected, label);
          assert.equal(callsOf(guest), calls, label);
        } else {
          assert.throws(
            () => observe(guest, each, address, comparesEqual),
            (error) => error instanceof Stop,
            label,
          );
          assert.equal(callsOf(guest), calls.slice(0, 1), label);
          assert.equal(guest.bytes.slice(address - 8, address + 24), Uint8Array.from(pattern(5)), label);
        }
        for (const { value, site } of guest.events)
          assert.is(BigInt.asUintN(64, value) >> BigInt(8 * site.size), 0n);
      }
    }
  }
}

for (const options of [
  ...['pa-risc', 'pa-risc-2.0', 'ia64', 'none'].flatMap((arch) => [{ arch }, { arch, resumable: true }]),
  ...[1, 2, 4].map((split) => ({ arch: 'ia64', split, resumable: true })),
  { arch: 'pa-risc', split: 2, trapNull: true },
  { arch: 'none', split: 1 },
  { arch: 'pa-risc', ownCode: [0, WASM.length], resumable: true },
  { arch: 'ia64', ownCode: [0, WASM.length], resumable: true },
]) {
  test(`every access under ${JSON.stringify(options)}`, () => crossAll(options));
}

test('every access in functions that have no room for another local', () => {
  crossAll({ arch: 'pa-risc', resumable: true, trapNull: true }, moduleOf({ locals: [[49_999, I32]] }));
});

test('a store that runs past the end of memory traps and writes nothing', () => {
  const guest = new Guest(WASM, { arch: 'pa-risc', resumable: true });
  guest.bytes.set(pattern(90), OPERANDS);
  for (const { name, access, hint, width } of CASES) {
    if (access !== 'store' || hint === width) continue;
    assert.throws(() => guest.call(name, PAGE - hint - OFFSET), /out of bounds/, name);
  }
  assert.equal(guest.bytes.slice(-16), new Uint8Array(16));
});

test('an address that wraps with its offset is out of range, not misaligned or null', () => {
  for (const [offset, address] of [
    [OFFSET, -2],
    [OFFSET, -3],
    [2 ** 32 - 1, 2],
    [2 ** 32 - 8, 0x5009],
  ]) {
    const guest = new Guest(moduleOf({ offset }), { arch: 'ia64', resumable: true, trapNull: true });
    for (const { name } of CASES) assert.throws(() => guest.call(name, address), /out of bounds/, name);
    assert.equal(guest.events, []);
  }
});

test('trapNull reports the last byte of the null page, before alignment, and not the next', () => {
  for (const arch of ['ia64', 'none']) {
    const guest = new Guest(WASM, { arch, resumable: true, trapNull: true });
    for (const { name, access } of CASES) {
      guest.events = [];
      guest.call(name, 4096 - OFFSET);
      assert.throws(
        () => guest.call(name, 4095 - OFFSET),
        (error) => error instanceof Stop,
        name,
      );
      assert.equal(
        guest.events.map((event) => [event.null, event.site.access]),
        [[4095, access]],
        name,
      );
    }
  }
});

test('bulk instructions need no alignment, and meet the null page only if they move something', () => {
  const bulk = (name, opcode) => ({ name, params: [I32, I32, I32], body: [get(0), get(1), get(2), opcode] });
  const wasm = assemble([bulk('copy', [0xfc, 10, 0, 0]), bulk('fill', [0xfc, 11, 0])]);
  const guest = new Guest(wasm, { arch: 'ia64', trapNull: true });
  guest.call('fill', 5001, 7, 3);
  guest.call('copy', 6003, 5001, 4);
  guest.call('copy', 0, 0, 0);
  assert.equal([...guest.bytes.subarray(6002, 6008)], [0, 7, 7, 7, 0, 0]);
  for (const [name, target, source] of [
    ['copy', 5000, 8],
    ['copy', 9, 5000],
    ['fill', 10, 0],
  ]) {
    assert.throws(
      () => guest.call(name, target, source, 1),
      (error) => error instanceof Stop,
    );
  }
  assert.equal(
    guest.events.map((event) => [event.null, event.site.access]),
    [
      [8, 'load'],
      [9, 'store'],
      [10, 'store'],
    ],
  );
});

test.run();
