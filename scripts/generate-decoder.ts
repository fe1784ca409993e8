// Turns an instruction set into AssemblyScript for the core: a packed table of its forms (see Row in abi.ts),
// and straight-line code for each layout of operands, which is three times as fast as walking a description.
import { Row } from '../host/machine/abi.js';
import { type BitRun, type Form, type InstructionSet, valueOf } from '../host/machine/isa/form.js';

const OPERANDS = ['Base', 'Data', 'Second', 'Index', 'Space', 'Predicate', 'Displacement'] as const;

function expression(runs: BitRun[] = []): string {
  const terms = runs.map(
    ({ at, length, weight }) => `(<i32>(word >> ${at}) & ${2 ** length - 1}) * ${weight}`,
  );
  return terms.join(' + ') || '0';
}

function extraction({ fields }: Form): string {
  const runsOf = (name: string): BitRun[] | undefined => fields[name.toLowerCase() as keyof typeof fields];
  return OPERANDS.map((name) => `store<i32>(State.${name}, ${expression(runsOf(name))});`).join('\n      ');
}

function maskAndMatch({ opcodes }: Form): [number, number] {
  return [
    opcodes.reduce((mask, [, at, length]) => mask + (2 ** length - 1) * 2 ** at, 0),
    opcodes.reduce((match, [, at, , value]) => match + value * 2 ** at, 0),
  ];
}

function packRow(form: Form, layout: number): Buffer {
  const row = Buffer.alloc(Row.Bytes);
  const [mask, match] = maskAndMatch(form);
  row.writeBigUInt64LE(BigInt(mask), Row.Mask);
  row.writeBigUInt64LE(BigInt(match), Row.Match);
  row.writeUInt16LE(form.traits, Row.Traits);
  row[Row.Layout] = layout;
  row[Row.Operation] = form.operation;
  row[Row.Format] = form.format;
  row[Row.Size] = form.size;
  row[Row.Alignment] = form.alignment;
  row[Row.Tolerance] = form.tolerance;
  row[Row.Update] = form.update;
  row[Row.Scale] = form.scale;
  row.writeInt8(form.literal, Row.Literal);
  return row;
}

/** A pointer for each value of the key, to a list of row pointers that ends in 0. All are u16 offsets. */
function packTable({ forms, key }: InstructionSet, layouts: string[]): Buffer {
  const table = Buffer.alloc(1 << 16);
  const buckets = 2 ** key.reduce((bits, { length }) => bits + length, 0);
  let end = 2 * buckets;
  const placed = new Map<string, number>();
  const place = (bytes: Buffer): number => {
    const content = bytes.toString('hex');
    if (!placed.has(content)) {
      table.set(bytes, end);
      placed.set(content, end);
      end += bytes.length;
    }
    return placed.get(content)!;
  };

  const rows = forms.map((form) => {
    const [mask, match] = maskAndMatch(form).map((word) => valueOf(word, key));
    return { mask, match, pointer: place(packRow(form, layouts.indexOf(extraction(form)))) };
  });
  for (let bucket = 0; bucket < buckets; bucket++) {
    const pointers = rows
      .filter(({ mask, match }) => (bucket & mask) === match)
      .map(({ pointer }) => pointer);
    table.writeUInt16LE(place(Buffer.from(Uint16Array.of(...pointers, 0).buffer)), 2 * bucket);
  }
  return table.subarray(0, end);
}

export function generateDecoder(set: InstructionSet): string {
  const layouts = [...new Set(set.forms.map(extraction))];
  return `import { State } from '../host/machine/abi';

export const TABLE = memory.data<u8>([${packTable(set, layouts).join()}], 8);

@inline
export function keyOf(word: u64): i32 {
  return ${expression(set.key)};
}

@inline
export function extractOperands(word: u64, layout: i32): void {
  switch (layout) {
${layouts.map((code, layout) => `    case ${layout}:\n      ${code}\n      break;`).join('\n')}
  }
}
`;
}
