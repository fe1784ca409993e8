// Reads one `#pragma` line. A layout pragma is read exactly or refused: a guess would be a wrong layout.
import { alternatives, refuse } from './messages.js';
import { MODE_NAMES, PACK_SIZES, type Mode } from './modes.js';
import { isWord, splitTokens, type Directive } from './scan.js';

export interface Pragma {
  directive: Directive;
  /** In capitals, whatever the user typed. */
  name: string;
  words: string[];
}

export interface PackRequest {
  action: 'set' | 'push' | 'pop' | 'show';
  label?: string;
  size?: number;
}

export type AlignRequest = { action: 'pop' } | { action: 'set' | 'push'; mode: Mode };

/** Clang's limit. */
const MAX_ALIGNMENT = 1 << 28;

export function readPragma(directive: Directive): Pragma | undefined {
  const [, keyword, name, ...words] = splitTokens(directive.text);
  if (keyword !== 'pragma' || name === undefined) return undefined;
  return { directive, name: name.toUpperCase(), words: words.at(-1) === ';' ? words.slice(0, -1) : words };
}

/** The value of an integer constant; NaN for anything else. */
export function integerOf(word = ''): number {
  const [, digits] = /^(0x[\da-f]+|\d+)[ul]*$/i.exec(word) ?? [];
  return /^0\d/.test(digits) ? Number(`0o${digits}`) : Number(digits);
}

/** The arguments of `name a, b` and of `name(a, b)` alike. */
export function argumentsOf({ words }: Pragma): string[] {
  const inner = words[0] === '(' && words.at(-1) === ')' ? words.slice(1, -1) : words;
  return inner.filter((word) => word !== ',');
}

function refuseArguments({ directive, words }: Pragma, name: string, advice: string): never {
  refuse(directive, `bad '#pragma ${[name, ...words].join(' ').slice(0, 80)}': ${advice}`);
}

export function readPack(pragma: Pragma): PackRequest {
  const items = argumentsOf(pragma);
  const request: PackRequest = { action: 'set' };
  if (/^(?:push|pop|show)$/i.test(items[0])) request.action = items.shift()!.toLowerCase() as 'push';
  const takesLabel = request.action === 'push' || request.action === 'pop';
  for (const item of items) {
    const size = integerOf(item);
    if (takesLabel && request.label === undefined && isWord(item)) request.label = item;
    else if (request.action !== 'show' && request.size === undefined && [0, ...PACK_SIZES].includes(size))
      request.size = size;
    else {
      const forms = 'pack n, pack, pack(push[, name][, n]), pack(pop[, name]) and pack show';
      refuseArguments(pragma, 'pack', `n must be ${alternatives(PACK_SIZES)}; the forms are ${forms}`);
    }
  }
  return request;
}

export function readHpAlign(pragma: Pragma): AlignRequest {
  const [first, ...rest] = argumentsOf(pragma).map((word) => word.toUpperCase());
  if (first === 'POP' && rest.length === 0) return { action: 'pop' };
  const mode = MODE_NAMES.find((name) => name === first);
  if (mode && rest.length === 0) return { action: 'set', mode };
  if (mode && rest.join() === 'PUSH') return { action: 'push', mode };
  refuseArguments(
    pragma,
    'HP_ALIGN',
    `give POP, or a mode and an optional PUSH; the mode is ${alternatives(MODE_NAMES)}`,
  );
}

/** The `n` of `#pragma unalign n` or `#pragma align n`. */
export function readAlignment(pragma: Pragma): number {
  const items = argumentsOf(pragma);
  const size = items.length === 1 ? integerOf(items[0]) : NaN;
  if (pragma.name === 'UNALIGN' && !PACK_SIZES.includes(size))
    refuseArguments(pragma, 'unalign', `n must be ${alternatives(PACK_SIZES)}`);
  if (!(size >= 1 && size <= MAX_ALIGNMENT && (size & (size - 1)) === 0))
    refuseArguments(
      pragma,
      'align',
      `n must be a power of two: 1, 2, 4, 8, 16 and so on to ${MAX_ALIGNMENT}`,
    );
  return size;
}
