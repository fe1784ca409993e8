// The dialect works on text with one character per byte, so that offsets are Clang's and no byte changes.
// (TextDecoder's "latin1" is Windows-1252, which does not map back.)
import { decodeText } from '../text.js';

const widened = new TextDecoder('utf-16le');

export const toChars = (bytes: Uint8Array): string => widened.decode(new Uint16Array(bytes));

export function toBytes(chars: string): Uint8Array {
  const bytes = new Uint8Array(chars.length);
  for (let at = 0; at < chars.length; at++) bytes[at] = chars.charCodeAt(at);
  return bytes;
}

/** For a message or a path: the same bytes read as UTF-8. */
export const readable = (chars: string): string => decodeText(toBytes(chars));

const ESCAPES: Record<string, string> = { n: '\n', t: '\t' };

/** A file name as Clang quotes it: with octal escapes in a line marker, hex ones in LLVM IR. */
export function unquote(quoted: string, radix: 8 | 16): string {
  const escape = radix === 8 ? /\\(?:([0-7]{3})|(.))/g : /\\(?:([0-9A-F]{2})|(.))/g;
  return readable(
    quoted.replace(escape, (_, code?: string, char: string = '') =>
      code ? String.fromCharCode(parseInt(code, radix)) : (ESCAPES[char] ?? char),
    ),
  );
}
