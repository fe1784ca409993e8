import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isatty } from 'node:tty';
import { UnalignError } from '../errors.js';
import { causeOf } from '../node/disk-tree.js';
import { printable } from '../report/terminal.js';

export const [STDOUT, STDERR] = [1, 2];

export function usesColor(descriptor: number): boolean {
  const { NO_COLOR, TERM } = process.env;
  return isatty(descriptor) && !NO_COLOR && TERM !== 'dumb';
}

/** A reader that has gone, as `head` does, is no failure of ours. */
export function print(descriptor: number, text: string): void {
  if (text === '') return;
  const stream = descriptor === STDOUT ? process.stdout : process.stderr;
  if (stream.listenerCount('error') === 0) stream.on('error', () => {});
  stream.write(text);
}

/** Shows one line of progress on a terminal, in place of the last. With no text, clears it. */
export function showProgress(text = ''): void {
  if (!isatty(STDERR) || process.env.TERM === 'dumb') return;
  const line = text && `${printable(text).slice(0, Math.max(process.stderr.columns - 2, 20))}…`;
  print(STDERR, `\r\x1b[K${line}`);
}

/** Refuses, before any work is done, a file to write that is one of the inputs or looks like source. */
export function checkOutputs(outputs: (string | undefined)[], inputs: (string | undefined)[]): void {
  const identity = (path: string): string | undefined => {
    const status = statSync(path, { bigint: true, throwIfNoEntry: false });
    return status?.isFile() ? `${status.dev}:${status.ino}` : undefined;
  };
  for (const path of outputs) {
    if (!path || !identity(path)) continue;
    if (
      /\.(?:[ch]|cc|hh|[ch]pp|[ch]xx)$/i.test(path) ||
      inputs.some((input) => input && identity(input) === identity(path))
    ) {
      throw new UnalignError(
        `${path} is an input or a source file, and would be overwritten; name another output`,
      );
    }
  }
}

/** `-` is standard output. */
export function writeOutput(path: string, contents: string | Uint8Array): void {
  if (path === '-' && typeof contents === 'string') return print(STDOUT, contents);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
  } catch (error) {
    throw new UnalignError(`cannot write ${path}: ${causeOf(error)}`);
  }
}

export function writeJson(path: string, value: unknown): void {
  writeOutput(path, `${JSON.stringify(value, null, 2)}\n`);
}

export function readInput(path: string): Uint8Array {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new UnalignError(`cannot read ${path}: ${causeOf(error)}`);
  }
}
