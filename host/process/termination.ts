import type { Death } from './result.js';

/** Unwinds a guest that may not go on. Its stack trace is the guest's backtrace. */
export class Termination extends Error {
  constructor(
    readonly reason: Death['reason'],
    cause: string,
    readonly signal: string | null = null,
    readonly address?: number,
  ) {
    super(cause);
  }
}

export function killedBy(signal: string, cause: string, address?: number): Termination {
  return new Termination('signal', cause, signal, address);
}

/** What the engine's own traps come to on a real machine. */
const ENGINE_TRAPS: [message: RegExp, signal: string, cause: string][] = [
  [/call stack|too much recursion/i, 'SIGSEGV', 'stack overflow'],
  [/by zero|unrepresentable|integer overflow/i, 'SIGFPE', 'integer division by zero, or overflow'],
  [
    /signature|null function|table index|indirect call/i,
    'SIGSEGV',
    'a call through a pointer that is null, wild, or to a function with other parameters or another result, which unalign cannot emulate',
  ],
  [/unreachable/i, 'SIGILL', 'it reached code that the compiler took to be unreachable'],
  [/bounds|typed array length/i, 'SIGSEGV', 'an access to an address outside its memory'],
];

/** The termination that an error thrown through a guest stands for. Undefined for a fault of our own. */
export function terminationOf(
  error: unknown,
  inAbort: boolean,
  stackOverflowed: boolean,
): Termination | undefined {
  const isTrap = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
  if (!isTrap && !(error instanceof Termination)) return undefined;
  // The stack runs into the null page, or over it.
  if (stackOverflowed) return killedBy('SIGSEGV', 'stack overflow');
  if (error instanceof Termination) return error;
  // WASI has no signals, so its `abort` is a trap.
  if (inAbort) return killedBy('SIGABRT', 'the program called abort');
  const [, signal = 'SIGILL', cause = error.message] =
    ENGINE_TRAPS.find(([text]) => text.test(error.message)) ?? [];
  return killedBy(signal, cause);
}
