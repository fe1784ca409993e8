// The memory instructions of IA-64: formats M1 to M17, each a 41-bit slot for the M unit.
import { Format, Operation, Tolerance, Trait, Update } from '../abi.js';
import { type Bank, bitsOf, type Form, form, type InstructionSet, type Opcode, run } from './form.js';

type Part = Partial<Form>;
/** A completer, what it adds to x6, and what it means. */
type Variant = [completer: string, x6: number, traits: number];

const INTEGER = 4;
const FLOAT = 6;
const [R1, R2, R3] = [6, 13, 20].map((at) => [run(at, 7)]);

const major = (value: number): Opcode => ['op', 37, 4, value];
const selected = (op: number, m: number, x: number): Part => ({
  opcodes: [major(op), ['m', 36, 1, m], ['x', 27, 1, x]],
});
const imm9 = (at: number): Part => ({
  fields: { displacement: [run(at, 7), run(27, 1, 128), run(36, 1, -256)] },
});

const LOAD: Part = { fields: { data: R1 }, hints: { 1: '.nt1', 3: '.nta' }, syntax: '{data}=[{base}]' };
const STORE: Part = {
  operation: Operation.Store,
  fields: { data: R2 },
  hints: { 3: '.nta' },
  syntax: '[{base}]={data}',
};

const SPECULATION: Variant[] = [
  ['', 0x00, 0],
  ['.s', 0x04, Trait.Speculative],
  ['.a', 0x08, Trait.Advanced],
  ['.sa', 0x0c, Trait.Speculative | Trait.Advanced],
  ['.c.clr', 0x20, Trait.Check | Trait.ClearsEntry],
  ['.c.nc', 0x24, Trait.Check],
];
const INTEGER_LOADS: Variant[] = [
  ...SPECULATION,
  ['.bias', 0x10, 0],
  ['.acq', 0x14, Trait.Ordered],
  ['.c.clr.acq', 0x28, Trait.Check | Trait.ClearsEntry | Trait.Ordered],
];
/** In the order of x6's low two bits. */
const FLOAT_TYPES: [letter: string, Part & { size: number }][] = [
  ['e', { format: Format.Extended, size: 10, alignment: 16 }],
  ['8', { format: Format.Significand, size: 8 }],
  ['s', { format: Format.Single, size: 4 }],
  ['d', { format: Format.Double, size: 8 }],
];

function named(name: string, x6: number, traits = 0): Part {
  const fields = { predicate: [run(0, 6)], base: R3, hint: [run(28, 2)] };
  return { names: [name], opcodes: [['x6', 30, 6, x6]], fields, traits };
}

function incremented(plain: Form, operand: string, ...parts: Part[]): Form {
  return form(plain, { update: Update.After, syntax: `${plain.syntax},{${operand}}` }, ...parts);
}

/** The plain form, then post-increment by an immediate and by a register. */
function loads(op: number, ...parts: Part[]): Form[] {
  const plain = form(...parts);
  return [
    form(plain, selected(op, 0, 0)),
    incremented(plain, 'displacement', imm9(13), { opcodes: [major(op + 1)] }),
    incremented(plain, 'index', selected(op, 1, 0), { fields: { index: R2 } }),
  ];
}

function stores(op: number, ...parts: Part[]): Form[] {
  const plain = form(STORE, ...parts);
  return [
    form(plain, selected(op, 0, 0)),
    incremented(plain, 'displacement', imm9(6), { opcodes: [major(op + 1)] }),
  ];
}

function integerForms(size: number, log2: number): Form[] {
  const load = { size, tolerance: Tolerance.IntegerLoad };
  const store = { size, tolerance: Tolerance.IntegerStore };
  return [
    ...INTEGER_LOADS.flatMap(([completer, x6, traits]) =>
      loads(INTEGER, LOAD, load, named(`ld${size}${completer}`, x6 + log2, traits)),
    ),
    ...stores(INTEGER, store, named(`st${size}`, 0x30 + log2)),
    ...stores(INTEGER, store, named(`st${size}.rel`, 0x34 + log2, Trait.Ordered)),
  ];
}

function floatForms([letter, type]: (typeof FLOAT_TYPES)[number], low: number): Form[] {
  const pairs = (name: Part): Form[] => {
    const size = type.size * 2;
    const pair: Part = {
      size,
      traits: Trait.Pair,
      fields: { second: R2 },
      syntax: '{data},{second}=[{base}]',
    };
    const plain = form(LOAD, type, pair, name);
    return [
      form(plain, selected(FLOAT, 0, 1)),
      incremented(plain, 'literal', selected(FLOAT, 1, 1), { literal: size }),
    ];
  };
  return [
    ...SPECULATION.flatMap(([completer, x6, traits]) => [
      ...loads(
        FLOAT,
        LOAD,
        type,
        { tolerance: Tolerance.FloatLoad },
        named(`ldf${letter}${completer}`, x6 + low, traits),
      ),
      ...(letter === 'e' ? [] : pairs(named(`ldfp${letter}${completer}`, x6 + low, traits))),
    ]),
    ...stores(FLOAT, type, { tolerance: Tolerance.FloatStore }, named(`stf${letter}`, 0x30 + low)),
  ];
}

function spillAndFill(op: number, suffix: string, type: Part): Form[] {
  return [
    ...loads(op, LOAD, type, named(`ld${suffix}.fill`, 0x1b, Trait.NoFixup)),
    ...stores(op, type, named(`st${suffix}.spill`, 0x3b, Trait.NoFixup)),
  ];
}

/** Semaphores and the 16-byte accesses: all atomic, so no handler can emulate them. */
function atomic(...parts: Part[]): Form {
  return form(selected(INTEGER, 0, 1), { traits: Trait.NoFixup }, ...parts);
}

function semaphores(size: number, log2: number): Form[] {
  const common: Part = { ...LOAD, size, traits: Trait.Ordered };
  const swap = (name: Part, operation: Operation, tail = ''): Form =>
    atomic(common, name, { operation, fields: { second: R2 }, syntax: `{data}=[{base}],{second}${tail}` });
  const fetchAdd = (name: Part): Form[] =>
    [16, 8, 4, 1, -16, -8, -4, -1].map((literal, inc3) =>
      atomic(common, name, {
        operation: Operation.FetchAdd,
        opcodes: [['inc3', 13, 3, inc3]],
        syntax: '{data}=[{base}],{literal}',
        literal,
      }),
    );
  return [
    swap(named(`xchg${size}`, 0x08 + log2), Operation.Exchange),
    ...['.acq', '.rel'].flatMap((order, release) => [
      swap(named(`cmpxchg${size}${order}`, release * 4 + log2), Operation.CompareExchange, ',ar.ccv'),
      ...(size >= 4 ? fetchAdd(named(`fetchadd${size}${order}`, 0x10 + release * 4 + log2)) : []),
    ]),
  ];
}

function sixteenByteForms(): Form[] {
  const pair: Part = { size: 16, traits: Trait.Pair };
  const load = [LOAD, pair, { syntax: '{data},ar.csd=[{base}]' }];
  const store = [STORE, pair, { syntax: '[{base}]={data},ar.csd' }];
  return [
    atomic(...load, named('ld16', 0x28)),
    atomic(...load, named('ld16.acq', 0x2c, Trait.Ordered)),
    atomic(...store, named('st16', 0x30)),
    atomic(...store, named('st16.rel', 0x34, Trait.Ordered)),
  ];
}

function prefetches(completer: string, low: number): Form[] {
  const hints = { 1: '.nt1', 2: '.nt2', 3: '.nta' };
  const name = named(`lfetch${completer}`, 0x2c + low, low & 2 ? Trait.Faulting : 0);
  return loads(FLOAT, name, { operation: Operation.Prefetch, syntax: '[{base}]', hints });
}

/** The calling convention's names for general registers. */
const ALIASES = new Map(Object.entries({ gp: 1, ret0: 8, ret1: 9, ret2: 10, ret3: 11, sp: 12, tp: 13 }));

function registerName(bank: Bank, number: number): string {
  return `${bank === 'general' ? 'r' : bank === 'float' ? 'f' : 'p'}${number}`;
}

function parseRegister(bank: Bank, text: string): number | undefined {
  if (bank === 'general' && ALIASES.has(text)) return ALIASES.get(text);
  const number = Number(/^[a-z](\d{1,3})$/.exec(text)?.[1]);
  const exists = number < (bank === 'predicate' ? 64 : 128) && bank !== 'space' && bank !== 'half';
  return exists && text[0] === registerName(bank, number)[0] ? number : undefined;
}

function describeOther(word: number): string {
  const op = bitsOf(word, 37, 4);
  const kinds = ['a system instruction or a nop', 'a register move, cmp8xchg16 or a reserved encoding'];
  return `${kinds[op >> 2] ?? 'an arithmetic instruction or a compare'} (major opcode ${op} of the M unit)`;
}

export function ia64(): InstructionSet {
  return {
    title: 'IA-64',
    wordBits: 41,
    forms: [
      ...[1, 2, 4, 8].flatMap(integerForms),
      ...FLOAT_TYPES.flatMap(floatForms),
      ...spillAndFill(INTEGER, '8', { format: Format.IntegerSpill, size: 8 }),
      ...spillAndFill(FLOAT, 'f', { format: Format.FloatSpill, size: 16 }),
      ...[1, 2, 4, 8].flatMap(semaphores),
      ...sixteenByteForms(),
      ...['', '.excl', '.fault', '.fault.excl'].flatMap(prefetches),
    ],
    key: [run(37, 2, 128), run(30, 7)],
    registerName,
    parseRegister,
    describeOther,
    unsupported: [[/^cmp8xchg16$/, 'the semaphores here are xchg, cmpxchg and fetchadd']],
  };
}
