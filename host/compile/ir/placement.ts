import type { BuildSettings } from '../settings.js';
import type { Metadata } from './metadata.js';
import { debugNodeOf, NAME, splitList, typeOf } from './syntax.js';

const BOUNDARY = 8;
/** No rule asks for more, so an object that is promised this much cannot be placed badly. */
const STRICTEST = 16;

const LOCAL = new RegExp(String.raw`^  (${NAME}) = alloca (.*)$`);
const GLOBAL = new RegExp(String.raw`^(${NAME}) = ((?:\w+ )*?)(global|constant) (.*)$`);
const DECLARATION = new RegExp(String.raw`^ +#dbg_declare\(ptr (${NAME}), (!\d+)`);
const ALIGNMENT = /, align (\d+)(?=[^"]*$)/;

/**
 * Puts locals and globals where faults do not depend on luck. By default a struct or an array starts on an
 * 8-byte boundary. At worst, an object has the alignment that it is promised and no more.
 */
export class Placement {
  /** Objects now less aligned than Clang supposed, with what they still have. */
  private readonly globalLimits = new Map<string, number>();
  private readonly localLimits = new Map<string, number>();
  private readonly variables = new Map<string, string>();

  constructor(
    private readonly mode: BuildSettings['placement'],
    private readonly metadata: Metadata,
  ) {}

  /** The most that an access to the object may assume. */
  limitOf(object = ''): number {
    return this.localLimits.get(object) ?? this.globalLimits.get(object) ?? Infinity;
  }

  /** Starts on the function whose definition begins at `lines[start]`. */
  enterFunction(lines: string[], start: number): void {
    if (this.mode !== 'worst') return;
    this.localLimits.clear();
    this.variables.clear();
    for (let at = start; lines[at] !== '}'; at++) {
      const match = DECLARATION.exec(lines[at]);
      if (match) this.variables.set(match[1], match[2]);
    }
  }

  placeLocal(line: string): string {
    const [, name, rest] = LOCAL.exec(line) ?? [];
    if (!name) return line;
    const [type, count] = splitList(rest);
    const isRuntimeSized = !count.startsWith('align');
    if (this.mode === 'boundary') return isRuntimeSized || isAggregate(type) ? onBoundary(line) : line;

    const promised = this.promised(line, this.variables.get(name));
    if (promised >= STRICTEST) return line;
    this.localLimits.set(name, promised);
    const room = suffixed(name, 'room');
    // Each element of a runtime-sized array gets the slack, which is more than enough.
    const allocation = `alloca ${padded(type, promised)}${isRuntimeSized ? `, ${count}` : ''}`;
    return `  ${room} = ${allocation}, align ${STRICTEST}\n  ${name} = getelementptr i8, ptr ${room}, i32 ${promised}`;
  }

  placeGlobal(line: string): string {
    const [, name, linkage, kind, rest] = GLOBAL.exec(line) ?? [];
    // Literals are the compiler's own, and the entries of a named section must stay adjacent.
    if (!name || /private|appending/.test(linkage) || /, section "/.test(rest)) return line;
    const [value] = splitList(rest);
    const type = typeOf(value);
    const isDeclaration = /extern/.test(linkage);
    if (this.mode === 'boundary') return isAggregate(type) && !isDeclaration ? onBoundary(line) : line;

    if (isDeclaration) {
      // Its unit may have moved it, and only there is its promise known.
      if (type.startsWith('[')) this.globalLimits.set(name, 1);
      return type.startsWith('[') ? line.replace(ALIGNMENT, ', align 1') : line;
    }
    const promised = this.promised(line, debugNodeOf(line));
    if (promised >= STRICTEST || /thread_local|linkonce|weak_odr/.test(linkage)) return line;
    this.globalLimits.set(name, promised);
    const room = suffixed(name, 'room');
    const roomType = padded(type, promised);
    const contents = `<{ [${promised} x i8] zeroinitializer, ${value} }>`;
    return (
      `${room} = internal ${kind} ${roomType} ${contents}, align ${STRICTEST}\n` +
      `${name} = ${linkage}alias ${type}, getelementptr (i8, ptr ${room}, i32 ${promised})`
    );
  }

  /** Clang gives large arrays more than their type needs; the debug information has what was asked for. */
  private promised(line: string, variable: string | undefined): number {
    if (variable === undefined) return STRICTEST;
    return Math.min(alignmentIn(line), this.metadata.promisedAlignment(variable));
  }
}

const isAggregate = (type: string): boolean => /^(?:[%[{]|<\{)/.test(type);
const alignmentIn = (line: string): number => Number(ALIGNMENT.exec(line)?.[1] ?? 1);
const padded = (type: string, slack: number): string => `<{ [${slack} x i8], ${type} }>`;
const suffixed = (name: string, suffix: string): string =>
  `${name[0]}"${name.slice(1).replaceAll('"', '')}.${suffix}"`;

function onBoundary(line: string): string {
  return alignmentIn(line) < BOUNDARY ? line.replace(ALIGNMENT, `, align ${BOUNDARY}`) : line;
}
