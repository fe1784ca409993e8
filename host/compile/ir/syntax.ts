// Just enough of LLVM's text form to edit what Clang's front end prints: one instruction a line.

/** A local or global name, with its sigil. */
export const NAME = String.raw`[%@](?:"[^"]*"|[-\w$.]+)`;

const OPENERS = '([{<';
const CLOSERS = ')]}>';

/** The first index from `start` at which one of `stops` stands outside brackets and strings. */
export function topLevelIndex(text: string, stops: string, start = 0): number {
  for (let at = start, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (depth === 0 && stops.includes(character)) return at;
    if (character === '"') at = text.indexOf('"', at + 1) >>> 0;
    else if (OPENERS.includes(character)) depth++;
    else if (CLOSERS.includes(character)) depth--;
  }
  return text.length;
}

/** The comma-separated parts of a list. */
export function splitList(text: string): string[] {
  const parts: string[] = [];
  for (let at = 0; at < text.length;) {
    const end = topLevelIndex(text, ',', at);
    parts.push(text.slice(at, end));
    at = end + 2;
  }
  return parts;
}

/** The type with which a typed value starts. */
export function typeOf(operand: string): string {
  return operand.slice(0, topLevelIndex(operand, ' '));
}

export interface Call {
  /** Up to the callee's name: the result, its type and its attributes. */
  head: string;
  callee: string;
  args: string[];
  /** What follows the arguments, such as `, !dbg !7`. */
  tail: string;
}

const DIRECT_CALL = new RegExp(String.raw`^(  (?:${NAME} = )?(?:\w+ )?(?:call|invoke) [^@]*)@([-\w$.]+)\(`);

export function parseCall(line: string): Call | undefined {
  const match = DIRECT_CALL.exec(line);
  if (!match) return undefined;
  const end = topLevelIndex(line, ')', match[0].length);
  const args = splitList(line.slice(match[0].length, end));
  return { head: match[1], callee: match[2], args, tail: line.slice(end + 1) };
}

const SCALAR_SIZES: Record<string, number | undefined> = { half: 2, float: 4, ptr: 4, double: 8, fp128: 16 };

/** The size in bytes of a scalar that machines move whole. */
export function scalarSize(type: string): number | undefined {
  return /^i(?:8|16|32|64|128)$/.test(type) ? Number(type.slice(1)) / 8 : SCALAR_SIZES[type];
}

/** The number of the `!dbg` node that a line carries. */
export function debugNodeOf(line: string): string | undefined {
  return /!dbg (!\d+)/.exec(line)?.[1];
}
