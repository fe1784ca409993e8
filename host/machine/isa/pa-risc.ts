// The memory reference instructions of PA-RISC 1.1 and 2.0, with 32-bit offsets (PSW.W off).
// The manuals number bits from the left; here bit 0 is the least significant.
import { Format, Operation, Trait, Update } from '../abi.js';
import { type Bank, bitsOf, type Form, form, type InstructionSet, type Opcode, run } from './form.js';

type Part = Partial<Form>;

const major = (value: number): Opcode => ['op', 26, 6, value];
const ext4 = (value: number): Opcode => ['ext4', 6, 4, value];
const flag = (name: string, at: number, value: number): Opcode => [name, at, 1, value];

/** An immediate keeps its sign in its lowest bit. */
const im5 = (at: number): Part => ({ fields: { displacement: [run(at + 1, 4), run(at, 1, -16)] } });
const im14 = (step: number): Part => {
  const unused = Math.log2(step);
  return { fields: { displacement: [run(1 + unused, 13 - unused, step), run(0, 1, -8192)] } };
};
const data = (at: number): Part => ({ fields: { data: [run(at, 5)] } });
/** The halves of the float registers are numbered 2n (left) and 2n + 1 (right). */
const half = (at: number, side: number): Part => ({ fields: { data: [run(at, 5, 2), run(side, 1)] } });
const hints = (names: Record<number, string>): Part => ({ fields: { hint: [run(10, 2)] }, hints: names });

const LEVEL_2: Part = { traits: Trait.Level2 };
const LOAD_HINTS = hints({ 2: ',sl' });
const STORE_HINTS = hints({ 1: ',bc', 2: ',sl' });

function reference(...parts: Part[]): Form {
  const whole = form({ fields: { base: [run(21, 5)], space: [run(14, 2)] } }, ...parts);
  const address = `{${whole.fields.index ? 'index' : 'displacement'}}({space}{base})`;
  const stores = [Operation.Store, Operation.StoreBegin, Operation.StoreEnd].includes(whole.operation);
  return { ...whole, syntax: stores ? `{data},${address}` : `${address},{data}` };
}

/** `,ma` and `,mb`, chosen by the m and a bits. */
function modifying(stems: string[], m: number, a: number, ...parts: Part[]): Form[] {
  const variant = (completer: string, update: Update, opcodes: Opcode[]): Form =>
    reference(...parts, { names: stems.map((stem) => stem + completer), update, opcodes });
  return [
    variant('', Update.Never, [flag('m', m, 0)]),
    variant(',ma', Update.After, [flag('m', m, 1), flag('a', a, 0)]),
    variant(',mb', Update.Before, [flag('m', m, 1), flag('a', a, 1)]),
  ];
}

function short(name: string, ...parts: Part[]): Form[] {
  return modifying([name, `${name}s`], 5, 13, { opcodes: [flag('short', 12, 1)] }, ...parts);
}

/** PA-RISC 2.0 gives `,ma` with no displacement a second meaning: an ordered access. */
function ordered(name: string, ...parts: Part[]): Form {
  const opcodes = [flag('short', 12, 1), flag('m', 5, 1), flag('a', 13, 0)];
  const whole = reference(...parts, LEVEL_2, { names: [`${name},o`], opcodes, update: Update.After });
  const zero = whole.fields.displacement!.map(({ at, length }): Opcode => ['im5', at, length, 0]);
  return form(whole, { opcodes: zero });
}

function indexed(name: string, scale: number, ...parts: Part[]): Form[] {
  return [[''], [',m'], [',s'], [',sm', ',s,m', ',m,s']].map((completers, choice) =>
    reference(...parts, {
      names: [name, `${name}x`].flatMap((stem) => completers.map((completer) => stem + completer)),
      opcodes: [flag('short', 12, 0), flag('u', 13, choice >> 1), flag('m', 5, choice & 1)],
      fields: { index: [run(16, 5)] },
      update: choice & 1 ? Update.After : Update.Never,
      scale: choice >> 1 ? scale : 0,
    }),
  );
}

function integerForms(letter: string, log2: number): Form[] {
  const [ld, st] = [`ld${letter}`, `st${letter}`];
  const width: Part = { size: 1 << log2, traits: letter === 'd' ? Trait.Level2 : 0 };
  const load = [width, { traits: log2 >= 2 ? Trait.PrefetchesIntoZero : 0 }];
  const store = [width, { operation: Operation.Store }];
  const shortLoad = [...load, data(0), LOAD_HINTS, { opcodes: [major(3), ext4(log2)] }];
  const shortStore = [...store, data(16), im5(0), STORE_HINTS, { opcodes: [major(3), ext4(8 + log2)] }];
  const long = (name: string, op: number, parts: Part[]): Form[] => {
    if (letter === 'd') return longDoubleword(name, op + 4, 0, ...parts);
    const plain = reference(...parts, data(16), im14(1), { names: [name], opcodes: [major(op + log2)] });
    return letter === 'w' ? [plain, ...longModifyingWord(name, op, ...parts)] : [plain];
  };
  return [
    ...short(ld, ...shortLoad, im5(16)),
    ...short(st, ...shortStore),
    ...long(ld, 0x10, load),
    ...long(st, 0x18, store),
    ...indexed(ld, log2, ...shortLoad),
    ordered(ld, ...shortLoad, im5(16)),
    ordered(st, ...shortStore),
  ];
}

/** ldwm and stwm update first if the displacement is negative. PA-RISC 2.0 adds the opposite pair. */
function longModifyingWord(name: string, op: number, ...parts: Part[]): Form[] {
  const variant = (names: string[], update: Update, sign: number, ...more: Part[]): Form =>
    reference(...parts, data(16), { names, update, opcodes: [flag('sign', 0, sign)] }, ...more);
  const usual = [im14(1), { opcodes: [major(op + 3)] }];
  const opposite: Part[] = [im14(4), LEVEL_2, { opcodes: [major(op + 7), ['ext2', 1, 2, 2]] }];
  return [
    variant([`${name}m`, `${name},ma`], Update.After, 0, ...usual),
    variant([`${name}m`, `${name},mb`], Update.Before, 1, ...usual),
    variant([`${name},mb`], Update.Before, 0, ...opposite),
    variant([`${name},ma`], Update.After, 1, ...opposite),
  ];
}

function longDoubleword(name: string, op: number, float: number, ...parts: Part[]): Form[] {
  const opcodes = [major(op), flag('float', 1, float)];
  return modifying([name], 3, 2, ...parts, data(16), im14(8), LEVEL_2, { opcodes });
}

function longFloatWord(name: string, op: number, ...parts: Part[]): Form[] {
  const variant = (completer: string, update: Update, ...opcodes: Opcode[]): Form =>
    reference(...parts, half(16, 1), im14(4), LEVEL_2, { names: [name + completer], update, opcodes });
  return [
    variant('', Update.Never, major(op + 7), flag('ext', 2, 0)),
    variant(',ma', Update.After, major(op + 6), flag('a', 2, 0)),
    variant(',mb', Update.Before, major(op + 6), flag('a', 2, 1)),
  ];
}

function floatForms(stem: string, operation: Operation): Form[] {
  const stores = Number(operation === Operation.Store);
  const longOp = stores ? 0x18 : 0x10;
  const direction = [stores ? STORE_HINTS : LOAD_HINTS, { opcodes: [flag('store', 9, stores)] }];
  const word: Part = { operation, size: 4, format: Format.FloatHalf };
  const double: Part = { operation, size: 8, format: Format.FloatWhole };
  const shortWord: Part[] = [word, ...direction, half(0, 6), { opcodes: [major(0x09), ['uid', 7, 2, 0]] }];
  const shortDouble: Part[] = [double, ...direction, data(0), { opcodes: [major(0x0b), ['uid', 6, 3, 0]] }];
  return [
    ...short(`${stem}w`, ...shortWord, im5(16)),
    ...short(`${stem}d`, ...shortDouble, im5(16)),
    ...longFloatWord(`${stem}w`, longOp, word),
    ...longDoubleword(`${stem}d`, longOp + 4, 1, double),
    ...indexed(`${stem}w`, 2, ...shortWord),
    ...indexed(`${stem}d`, 3, ...shortDouble),
    ordered(`${stem}w`, ...shortWord, im5(16)),
    ordered(`${stem}d`, ...shortDouble, im5(16)),
  ];
}

function loadAndClear(name: string, extension: number, width: Part): Form[] {
  const opcodes = [major(3), ext4(extension)];
  const semaphore: Part = { operation: Operation.LoadAndClear, traits: Trait.NoFixup, opcodes };
  const parts = [width, semaphore, data(0), hints({ 1: ',co' })];
  // Both sizes scale their index by 8.
  return [...short(name, ...parts, im5(16)), ...indexed(name, 3, ...parts)];
}

function storeBytes(name: string, extension: number, width: Part): Form[] {
  return [[',b', ''], [',b,m', ',m'], [',e'], [',e,m']].map((completers, choice) => {
    const [end, modifies] = [choice >> 1, choice & 1];
    return reference(width, data(16), im5(0), STORE_HINTS, {
      names: [name, `${name}s`].flatMap((stem) => completers.map((completer) => stem + completer)),
      opcodes: [major(3), ext4(extension), flag('short', 12, 1), flag('a', 13, end), flag('m', 5, modifies)],
      operation: end ? Operation.StoreEnd : Operation.StoreBegin,
      update: modifies ? Update.After : Update.Never,
      alignment: 1,
    });
  });
}

/** The calling convention's names for general registers. */
const ALIASES = new Map(
  Object.entries({ rp: 2, arg3: 23, arg2: 24, arg1: 25, arg0: 26, dp: 27, ret0: 28, ret1: 29, sp: 30 }),
);

function registerName(bank: Bank, number: number): string {
  if (bank === 'half') return `%fr${number >> 1}${number & 1 ? 'R' : 'L'}`;
  return `%${bank === 'float' ? 'fr' : bank === 'space' ? 'sr' : 'r'}${number}`;
}

function parseRegister(bank: Bank, text: string): number | undefined {
  const name = text.replace(/^%/, '');
  if (bank === 'general' && ALIASES.has(name)) return ALIASES.get(name);
  const prefix = bank === 'general' ? 'r' : bank === 'space' ? 'sr' : 'fr';
  const [, given, digits, side] = /^([a-z]*)(0|[1-9]\d?)([lr]?)$/.exec(name) ?? [];
  const number = Number(digits);
  if ((given && given !== prefix) || !(number < (bank === 'space' ? 8 : 32))) return undefined;
  if (bank === 'half') return number * 2 + Number(side === 'r');
  return side ? undefined : number;
}

const OTHER_MAJORS: [number[], string][] = [
  [[0x00], 'a system control instruction'],
  [[0x01], 'a memory management instruction'],
  [[0x02, 0x24, 0x25, 0x2c, 0x2d], 'an arithmetic instruction'],
  [[0x03], 'an absolute load or store (privileged), or a reserved encoding'],
  [[0x06, 0x0c, 0x0e, 0x26, 0x2e], 'a floating-point operation'],
  [[0x08, 0x0a, 0x0d], 'ldil, addil or ldo, which only compute an address'],
  [[0x09, 0x0b], 'a load or store of a coprocessor other than the floating-point unit'],
  [[0x34, 0x35, 0x36, 0x3c, 0x3d], 'a shift, extract or deposit'],
  [[0x20, 0x21, 0x22, 0x23, 0x27, 0x28, 0x29, 0x2a, 0x2b, 0x2f], 'a conditional branch'],
  [[0x30, 0x31, 0x32, 0x33, 0x3b], 'a conditional branch'],
  [[0x38, 0x39, 0x3a], 'a branch'],
];

function describeOther(word: number): string {
  const op = bitsOf(word, 26, 6);
  const kind = OTHER_MAJORS.find(([majors]) => majors.includes(op))?.[1] ?? 'a reserved or special encoding';
  return `${kind} (major opcode 0x${op.toString(16)})`;
}

export function paRisc(): InstructionSet {
  const [word, doubleword] = [{ size: 4 }, { size: 8, ...LEVEL_2 }];
  return {
    title: 'PA-RISC',
    wordBits: 32,
    forms: [
      ...['b', 'h', 'w', 'd'].flatMap(integerForms),
      ...floatForms('fld', Operation.Load),
      ...floatForms('fst', Operation.Store),
      ...loadAndClear('ldcw', 7, word),
      ...loadAndClear('ldcd', 5, doubleword),
      ...storeBytes('stby', 12, word),
      ...storeBytes('stdby', 13, doubleword),
    ],
    key: [run(26, 5, 16), run(6, 4)],
    registerName,
    parseRegister,
    describeOther,
    unsupported: [
      [/^(ld|st)[wd]a[sx]?$/, 'it is privileged and takes a physical address'],
      [/^c(ld|st)[wd][sx]?$/, 'the only coprocessor here is the floating-point unit'],
      [/^(ldo|ldi|ldil|ldsid)$/, 'it only computes a value, and reads no memory'],
    ],
  };
}
