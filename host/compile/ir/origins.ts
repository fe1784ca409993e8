import { NAME, topLevelIndex } from './syntax.js';

/** Where a pointer comes from, as far as one function's unoptimised code shows it. */
export interface Origin {
  /** The local or global that it points into. Undefined for any other pointer. */
  object?: string;
  /** It is `this`, or it points to a member of `this` or to an element of such a member. */
  via?: 'this' | 'member';
}

const DEFINITION = new RegExp(
  String.raw`^  (${NAME}) = (?:(alloca) |getelementptr (?:inbounds |nuw |nusw )*|.*@llvm\.threadlocal\.address[.\w]*\((.*)\))`,
);
const GLOBAL = /@(?:"[^"]*"|[-\w$.]+)/;
const LOCAL = /%(?:"[^"]*"|[-\w$.]+)$/;

export class Origins {
  private readonly known = new Map<string, Origin>();

  /** Takes in the next line of the module. */
  read(line: string): void {
    if (line.startsWith('define ')) {
      this.known.clear();
      // Clang gives this name to `this`. The standard library was written for compilers without HP's rule.
      if (/^[^@]*@_Z(?!NK?St)/.test(line)) this.known.set('%this1', { via: 'this' });
    }
    const match = DEFINITION.exec(line);
    if (!match) return;
    const [head, name, isAlloca, threadLocal] = match;
    if (isAlloca) this.known.set(name, { object: name });
    else if (threadLocal) this.known.set(name, this.of(threadLocal));
    else this.known.set(name, this.step(name, line, head.length));
  }

  /** Of an operand such as `ptr align 4 %x`. */
  of(operand: string): Origin {
    const local = LOCAL.exec(operand)?.[0];
    return local ? (this.known.get(local) ?? {}) : { object: GLOBAL.exec(operand)?.[0] };
  }

  private step(name: string, line: string, typeAt: number): Origin {
    const baseAt = topLevelIndex(line, ',', typeAt) + 2;
    const { object, via } = this.of(line.slice(baseAt, topLevelIndex(line, ',', baseAt)));
    const selectsMember = via === 'this' && line[typeAt] === '%';
    const selectsElement = via === 'member' && line[typeAt] === '[' && name.startsWith('%arrayidx');
    if (via === 'this' && line.startsWith('i8,', typeAt)) return { via }; // A base class.
    return { object, via: selectsMember || selectsElement ? 'member' : undefined };
  }
}
