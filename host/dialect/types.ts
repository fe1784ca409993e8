// Classifies a type by the name that Clang prints for it.

/** What is left of a type when its typedefs, qualifiers and array bounds are taken away. */
export interface Element {
  /** `unknown`: a name that the dump does not explain, or a template's parameter. */
  kind: 'scalar' | 'enum' | 'pointer' | 'record' | 'unknown';
  /** For a scalar, its name; for an enumeration, that of its underlying type. */
  scalar: string;
  /** It was reached through a typedef, which keeps the mode of its own declaration. */
  aliased: boolean;
}

const QUALIFIERS = /\b(?:const|volatile|restrict|__restrict)\b/g;
export const SCALAR_WORD =
  /^(?:char|short|int|long|signed|unsigned|float|double|_Bool|bool|_Complex|wchar_t|char(?:8|16|32)_t)$/;

export const isUnnamed = (type: string): boolean => /\((?:unnamed|anonymous|lambda)\b/.test(type);

/** The size in bytes of an integer type that a bit-field may have. */
export function integerSize(scalar: string, lp64: boolean): number {
  if (/\b(?:char|char8_t|bool|_Bool)\b/.test(scalar)) return 1;
  if (/short|char16_t/.test(scalar)) return 2;
  return (lp64 ? /long/ : /long long/).test(scalar) ? 8 : 4;
}

/** The typedefs and enumerations of a dump, as they come into scope. */
export class TypeScope {
  private readonly names = new Map<string, Element>();
  private readonly shadowed: { depth: number; name: string; outer?: Element }[] = [];
  private lastEnum = 'int';

  declare(name: string, element: Element, depth: number): void {
    this.shadowed.push({ depth, name, outer: this.names.get(name) });
    this.names.set(name, element);
  }

  declareEnum(name: string, underlying: string): void {
    this.lastEnum = this.classify(underlying).scalar || 'int';
    this.names.set(`enum ${name}`, { kind: 'enum', scalar: this.lastEnum, aliased: false });
  }

  /** Forgets the typedefs of the blocks that a node at this depth has left. */
  leave(depth: number): void {
    while ((this.shadowed.at(-1)?.depth ?? -1) > depth) {
      const { name, outer } = this.shadowed.pop()!;
      if (outer) this.names.set(name, outer);
      else this.names.delete(name);
    }
  }

  classify(type: string, desugared = type): Element {
    const element = (kind: Element['kind'], scalar = ''): Element => ({ kind, scalar, aliased: false });
    const name = type
      .replace(/<.*>|\[.*?\]/g, '')
      .replace(QUALIFIERS, '')
      .trim()
      .replace(/^_Atomic\((.*)\)$/, '$1');
    if (/\b(?:typeof|decltype)\b/.test(name) && !name.endsWith('*'))
      return desugared === type ? element('unknown') : this.classify(desugared);
    if (/[*&]/.test(name)) return element('pointer');
    if (name.split(' ').every((word) => SCALAR_WORD.test(word))) return element('scalar', name);
    // One without a tag is named only by the declaration that has just defined it.
    if (/^enum |\(unnamed enum/.test(name)) return this.names.get(name) ?? element('enum', this.lastEnum);
    if (/^(?:struct|union|class) /.test(name) || isUnnamed(name)) return element('record');
    const known =
      this.names.get(name) ?? (desugared === type ? element('unknown') : this.classify(desugared));
    return { ...known, aliased: true };
  }
}
