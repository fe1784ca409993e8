// `clang -E` collapses spacing, but a fault report puts a caret under the access: put the columns back.
import { readable, toBytes, toChars } from './bytes.js';
import { resumeAt } from './edits.js';
import type { Frontend } from './frontend.js';
import { endOf, scan, splitTokens, type Token } from './scan.js';

/** Looks lines up in the user's files, one character per byte. */
export function sourceLines(
  readFile: Frontend['readFile'],
): (file: string, line: number) => string | undefined {
  const files = new Map<string, string[]>();
  return (file, line) => {
    if (!files.has(file)) {
      const bytes = readFile(file);
      files.set(file, bytes ? toChars(bytes).split(/\r\n?|\n/) : []);
    }
    return files.get(file)![line - 1];
  };
}

/** Clang's diagnostics quote the rewritten text. The columns are the same, so the user's own lines fit. */
export function quoteOriginalLines(diagnostics: string, readFile: Frontend['readFile']): string {
  const lineAt = sourceLines(readFile);
  return diagnostics.replace(/^((.+?):(\d+):\d+: .*\n *\3 \| ).*/gm, (quoted, before, file, line) => {
    const original = lineAt(file, Number(line));
    return original === undefined ? quoted : before + readable(original).replaceAll('\t', ' ');
  });
}

/** The unit after preprocessing, with the user's tokens in their original columns except between macros. */
export function preprocess(frontend: Frontend): Uint8Array {
  const { text, tokens } = scan(toChars(frontend.preprocess()));
  const lineAt = sourceLines(frontend.readFile);
  const pieces: string[] = [];
  let copied = 0;
  for (const row of rowsOf(tokens)) {
    const { file, line, start } = row[0];
    pieces.push(text.slice(copied, start), respace(text, row, lineAt(file, line) ?? ''));
    copied = endOf(row.at(-1)!);
  }
  return toBytes(pieces.join('') + text.slice(copied));
}

/** The tokens of each line of the preprocessed text. */
function rowsOf(tokens: Token[]): Token[][] {
  const rows: Token[][] = [];
  let lineStart = -1;
  for (const token of tokens) {
    if (token.start - token.column + 1 !== lineStart) rows.push([]);
    lineStart = token.start - token.column + 1;
    rows.at(-1)!.push(token);
  }
  return rows;
}

/** The tokens of a source line from a column on, which is where the preprocessor found the first. */
function sourceTokens(source: string, from: number): { text: string; column: number }[] {
  const code = source
    .slice(from - 1)
    .replace(/"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|\/\/.*|\/\*.*?(?:\*\/|$)|\\$/g, (found) =>
      /^["']/.test(found) ? found : ' '.repeat(found.length),
    );
  let at = 0;
  return splitTokens(code).map((text) => {
    at = code.indexOf(text, at) + text.length;
    return { text, column: from + at - text.length };
  });
}

/** Tokens before the first macro and after the last one are the same in both lines, and can be placed. */
function respace(text: string, row: Token[], source: string): string {
  const original = sourceTokens(source, row[0].column);
  const shared = Math.min(row.length, original.length);
  let [head, tail] = [0, 0];
  while (head < shared && row[head].text === original[head].text) head++;
  while (head + tail < shared && row.at(-1 - tail)!.text === original.at(-1 - tail)!.text) tail++;

  let result = row[0].text;
  let column = row[0].column + result.length;
  for (let index = 1; index < row.length; index++) {
    const token = row[index];
    const gap = text.slice(endOf(row[index - 1]), token.start);
    const inTail = index >= row.length - tail;
    const wanted = (inTail ? original.at(index - row.length) : index <= head ? original[index] : undefined)
      ?.column;
    if (wanted !== undefined && wanted >= column + gap.length) {
      result += ' '.repeat(wanted - column);
      column = wanted;
    } else if (wanted !== undefined && index === row.length - tail) {
      result += resumeAt(token.line, wanted);
      column = wanted;
    } else {
      result += gap;
      column += gap.length;
    }
    result += token.text;
    column += token.text.length;
  }
  return result;
}
