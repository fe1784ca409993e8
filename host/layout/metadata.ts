// Reads the debug metadata of an LLVM IR listing, which describes types as a graph.
import { unquote } from '../dialect/bytes.js';

const NODE = /^!(\d+) = (?:distinct )?!(DI(?!Location|Local|Enumerator|Imported)\w+|)[({](.*)[)}]$/gm;
const PROPERTY = /(\w+): ("[^"]*"|[^,]*)/g;

export class Node {
  private parsed?: Map<string, string>;

  constructor(
    /** Such as `DICompositeType`; empty for a list. */
    readonly kind: string,
    private readonly source: string,
    private readonly nodes: Map<string, Node>,
  ) {}

  get tag(): string {
    return this.raw('tag').replace('DW_TAG_', '');
  }

  raw(key: string): string {
    this.parsed ??= new Map([...this.source.matchAll(PROPERTY)].map(([, name, value]) => [name, value]));
    return this.parsed.get(key) ?? '';
  }

  text(key: string): string {
    return unquote(this.raw(key).slice(1, -1), 16);
  }

  number(key: string): number {
    return Number(this.raw(key));
  }

  has(flag: string): boolean {
    return this.raw('flags').split(' | ').includes(`DIFlag${flag}`);
  }

  link(key: string): Node | undefined {
    return this.nodes.get(this.raw(key).slice(1));
  }

  /** The items of a list, in which `null` stands for `void`. */
  list(key: string): (Node | undefined)[] {
    const items = this.link(key)?.source;
    return items ? items.split(', ').map((item) => this.nodes.get(item.slice(1))) : [];
  }
}

export function readMetadata(listing: string): Node[] {
  const nodes = new Map<string, Node>();
  for (const [, id, kind, source] of listing.matchAll(NODE)) nodes.set(id, new Node(kind, source, nodes));
  return [...nodes.values()];
}

export const isRecord = (node: Node): boolean => /^(?:structure|union|class)_type$/.test(node.tag);

/** A type without its typedefs and qualifiers. */
export function underlying(type: Node): Node {
  while (/^(?:typedef|(?:const|volatile|restrict|atomic)_type)$/.test(type.tag))
    type = type.link('baseType')!;
  return type;
}

/** The type at the bottom of any arrays. */
export function elementOf(type: Node): Node {
  for (type = underlying(type); type.tag === 'array_type';) type = underlying(type.link('baseType')!);
  return type;
}

/** The data members of a record, and its hidden pointer. */
export function membersOf(record: Node): Node[] {
  return record
    .list('elements')
    .filter((node): node is Node => node?.tag === 'member' && !node.has('StaticMember'));
}

export function basesOf(record: Node): Node[] {
  return record.list('elements').filter((node): node is Node => node?.tag === 'inheritance');
}
