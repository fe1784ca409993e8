import { setFlagsFromString } from 'node:v8';

/** Call before compiling a guest. */
export function tuneEngineForGuests(): void {
  setFlagsFromString('--experimental-wasm-branch-hinting');
  // V8 cannot replace a running function, so a loop that is entered once would stay in baseline code.
  setFlagsFromString('--no-liftoff');
}

/** Call before Clang runs in a process that has run a guest. */
export function tuneEngineForCompiler(): void {
  setFlagsFromString('--liftoff');
}
