// Packs an instruction set into the bytes that the core's decoder reads: see Table and Row in abi.ts.
import { Layout, Row, Segment, Table } from '../host/machine/abi.js';
import { type BitRun, bitsOf, type Form, type InstructionSet } from '../host/machine/isa/form.js';

function putSegments(into: Buffer, offset: number, runs: BitRun[] = []): void {
  runs.forEach(({ at, length, weight }, index) => {
    const segment = offset + index * Segment.Bytes;
    into.writeInt16LE(at, segment + Segment.Shift);
    into.writeInt16LE(2 ** length - 1, segment + Segment.Mask);
    into.writeInt16LE(weight, segment + Segment.Weight);
  });
}

function packLayout({ fields }: Form): Buffer {
  const layout = Buffer.alloc(Layout.Bytes);
  putSegments(layout, Layout.Base, fields.base);
  putSegments(layout, Layout.Data, fields.data);
  putSegments(layout, Layout.Second, fields.second);
  putSegments(layout, Layout.Index, fields.index);
  putSegments(layout, Layout.Space, fields.space);
  putSegments(layout, Layout.Predicate, fields.predicate);
  putSegments(layout, Layout.Displacement, fields.displacement);
  return layout;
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
  row.writeUInt16LE(layout, Row.Layout);
  row.writeUInt16LE(form.traits, Row.Traits);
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

export function packTable({ forms, key }: InstructionSet): Buffer {
  const table = Buffer.alloc(1 << 16);
  const buckets = 2 ** (key[0].length + key[1].length);
  let end = Table.Buckets + 2 * buckets;
  const placed = new Map<string, number>();
  const place = (bytes: Buffer, boundary: number): number => {
    const content = bytes.toString('hex');
    if (!placed.has(content)) {
      const start = Math.ceil(end / boundary) * boundary;
      table.set(bytes, start);
      placed.set(content, start);
      end = start + bytes.length;
    }
    return placed.get(content)!;
  };
  const keyOf = (word: number): number =>
    key.reduce((sum, { at, length, weight }) => sum + bitsOf(word, at, length) * weight, 0);

  putSegments(table, Table.Key, key);
  const rows = forms.map((form) => {
    const [mask, match] = maskAndMatch(form).map(keyOf);
    return { mask, match, pointer: place(packRow(form, place(packLayout(form), 2)), 8) };
  });
  for (let bucket = 0; bucket < buckets; bucket++) {
    const pointers = rows
      .filter(({ mask, match }) => (bucket & mask) === match)
      .map(({ pointer }) => pointer);
    const list = Buffer.from(Uint16Array.of(...pointers, 0).buffer);
    table.writeUInt16LE(place(list, 2), Table.Buckets + 2 * bucket);
  }
  return table.subarray(0, end);
}
