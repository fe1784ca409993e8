// The things that take up a record's bytes: members, base classes and the hidden pointer.
import type { CompiledTypes } from './compiled-types.js';
import { basesOf, membersOf, underlying, type Node } from './metadata.js';
import { endBit, firstBit, type Extent, type FieldLayout } from './model.js';

export interface Part {
  field: FieldLayout;
  type: Node;
}

function extentOf(bit: number, bits: number, isBitField: boolean): Extent {
  const offset = Math.floor(bit / 8);
  const size = Math.ceil((bit + bits) / 8) - offset;
  return isBitField ? { offset, size, bitOffset: bit, bitWidth: bits } : { offset, size };
}

/** An anonymous struct or union gives its members in its place. */
export function memberParts(types: CompiledTypes, member: Node, outerBit = 0): Part[] {
  const type = member.link('baseType')!;
  const bit = outerBit + member.number('offset');
  const extent = extentOf(bit, member.number('size'), member.has('BitField'));
  if (member.has('Artificial'))
    return [{ type, field: { name: '(vptr)', type: 'void *', ...extent, role: 'vptr' } }];
  if (!member.raw('name'))
    return membersOf(underlying(type)).flatMap((inner) => memberParts(types, inner, bit));
  return [{ type, field: { name: member.text('name'), type: types.names.spell(type), ...extent } }];
}

/** Where the data of a base class ends; a derived class may use the padding after that. */
function dataSize(record: Node): number {
  const bases = basesOf(record).filter((base) => !base.has('Virtual'));
  const ends = [
    ...membersOf(record).map((member) => member.number('offset') + member.number('size')),
    ...bases.map((base) => base.number('offset') + 8 * dataSize(underlying(base.link('baseType')!))),
  ];
  return Math.ceil(ends.reduce((last, end) => Math.max(last, end), 0) / 8);
}

/** Direct and indirect ones, in the order in which Clang lists their offsets. */
function virtualBasesOf(record: Node, found = new Set<Node>()): Set<Node> {
  for (const base of basesOf(record)) {
    const type = underlying(base.link('baseType')!);
    if (!found.has(type)) virtualBasesOf(type, found);
    if (base.has('Virtual')) found.add(type);
  }
  return found;
}

/** As a base class of another, a record is without its virtual bases. */
export function partsOf(types: CompiledTypes, record: Node, role: 'whole' | 'base' = 'whole'): Part[] {
  const basePart = (type: Node, offset: number): Part => {
    const name = types.names.recordName(type);
    return { type, field: { name, type: name, offset, size: dataSize(type), role: 'base' } };
  };
  const members = membersOf(record).flatMap((member) => memberParts(types, member));
  const bases = basesOf(record)
    .filter((base) => !base.has('Virtual'))
    .map((base) => basePart(underlying(base.link('baseType')!), base.number('offset') / 8));
  const offsets = role === 'whole' ? types.virtualBaseOffsets(record) : [];
  const virtualBases =
    offsets.length > 0
      ? [...virtualBasesOf(record)].map((type, index) => basePart(type, offsets[index]))
      : [];
  const leading = [...members.filter(({ field }) => field.role), ...bases].sort(
    (a, b) => a.field.offset - b.field.offset,
  );
  return [...leading, ...members.filter(({ field }) => !field.role), ...virtualBases];
}

/** What no field covers. Spare bits beside a bit-field are a hole of their own. */
export function holesOf(fields: Extent[], size: number): Extent[] {
  const holes: Extent[] = [];
  let covered = 0;
  for (const field of [...fields.toSorted((a, b) => firstBit(a) - firstBit(b)), { offset: size, size: 0 }]) {
    const end = firstBit(field);
    const [firstByte, lastByte] = [Math.min(Math.ceil(covered / 8) * 8, end), Math.floor(end / 8) * 8];
    if (covered < firstByte) holes.push(extentOf(covered, firstByte - covered, true));
    if (covered < end && firstByte < lastByte) holes.push(extentOf(firstByte, lastByte - firstByte, false));
    if (covered < end && firstByte <= lastByte && lastByte < end)
      holes.push(extentOf(lastByte, end - lastByte, true));
    covered = Math.max(covered, endBit(field));
  }
  return holes;
}
