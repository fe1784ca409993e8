// Looks for the order of members that wastes least.
import { domainStart, followsDomainRule, naturalStart, roundUp, type Packing } from '../dialect/modes.js';
import { sizeOf, type CompiledTypes } from './compiled-types.js';
import { elementOf, membersOf, underlying, type Node } from './metadata.js';
import type { FieldLayout, RecordLayout } from './model.js';
import { memberParts } from './parts.js';
import { alignmentAt } from './traps.js';

interface Item {
  member: Node;
  bits: number;
  /** Those that are hardest to place go first. */
  rank: number;
  /** Where it starts if the previous member ends at this bit. */
  start(bit: number): number;
}

/** The exact search visits every subset of the members. */
const MAX_EXACT_MEMBERS = 12;
/** Filling holes compares every pair of members. */
const MAX_FILLED_MEMBERS = 500;

export function isFlexibleArray(member: Node): boolean {
  return member.number('size') === 0 && underlying(member.link('baseType')!).tag === 'array_type';
}

function itemOf(
  types: CompiledTypes,
  member: Node,
  { mode, pack, align }: Packing & { align: number },
): Item {
  const bits = member.number('size');
  if (!member.has('BitField')) {
    const wanted = Math.min(types.alignmentOf(member), align);
    const alignment = alignmentAt(member.number('offset') / 8, wanted);
    return { member, bits, rank: alignment, start: (bit) => roundUp(bit, alignment * 8) };
  }
  const type = member.link('baseType')!;
  const size = sizeOf(type);
  const item = { member, bits, rank: bits / (size * 8 + 1) };
  if (!pack && followsDomainRule(mode, size, elementOf(type).tag === 'enumeration_type'))
    return { ...item, start: (bit) => domainStart(bit, bits) };
  return { ...item, start: (bit) => (pack || align < size ? bit : naturalStart(bit, bits, size * 8)) };
}

const endOf = (items: Item[], from: number): number =>
  items.reduce((bit, item) => item.start(bit) + item.bits, from);

/** Takes the widest member that wastes least, again and again. */
function greedyOrder(items: Item[], from: number): Item[] {
  const left = items.toSorted((a, b) => b.rank - a.rank);
  if (left.length > MAX_FILLED_MEMBERS) return left;
  const order: Item[] = [];
  for (let bit = from; left.length > 0;) {
    const next = left.reduce((best, item) => (item.start(bit) < best.start(bit) ? item : best));
    order.push(...left.splice(left.indexOf(next), 1));
    bit = endOf([next], bit);
  }
  return order;
}

/** Starting earlier never makes a member end later, so each subset needs only its earliest end. */
function exactOrder(items: Item[], from: number): Item[] {
  const ends = new Float64Array(1 << items.length).fill(Infinity, 1);
  const lasts = new Uint8Array(ends.length);
  ends[0] = from;
  for (let set = 0; set < ends.length; set++) {
    items.forEach((item, index) => {
      const [larger, end] = [set | (1 << index), item.start(ends[set]) + item.bits];
      if (larger !== set && end < ends[larger]) [ends[larger], lasts[larger]] = [end, index];
    });
  }
  const order: Item[] = [];
  for (let set = ends.length - 1; set > 0; set ^= 1 << lasts[set]) order.unshift(items[lasts[set]]);
  return order;
}

export function suggestOrder(
  types: CompiledTypes,
  record: Node,
  layout: RecordLayout,
): RecordLayout['suggestion'] {
  if (layout.kind === 'union' || layout.holes.length === 0) return undefined;
  const items = membersOf(record)
    .filter((member) => !member.has('Artificial'))
    .map((member) => itemOf(types, member, layout));
  const fixedEnd = (end: number, field: FieldLayout): number =>
    field.role ? Math.max(end, (field.offset + field.size) * 8) : end;
  const from = layout.fields.reduce(fixedEnd, 0);

  // If this model does not give Clang's offsets for the present order (unnamed bit-fields, virtual
  // bases), its sizes for other orders could not be trusted.
  let bit = from;
  for (const item of items) {
    if (item.start(bit) !== item.member.number('offset')) return undefined;
    bit = endOf([item], bit);
  }

  const last = items.length > 0 && isFlexibleArray(items.at(-1)!.member) ? items.splice(-1) : [];
  const sizeAt = (end: number): number => roundUp(endOf(last, end), layout.align * 8) / 8;
  if (sizeAt(endOf(items, from)) !== layout.size) return undefined;
  const least = sizeAt(items.reduce((sum, { bits }) => sum + bits, from));
  if (least === layout.size) return undefined;

  let order = greedyOrder(items, from);
  if (sizeAt(endOf(order, from)) > least && items.length <= MAX_EXACT_MEMBERS)
    order = exactOrder(items, from);
  const size = sizeAt(endOf(order, from));
  if (size >= layout.size) return undefined;
  const names = [...order, ...last].flatMap(({ member }) =>
    memberParts(types, member).map(({ field }) => field.name),
  );
  return { order: names, size };
}
