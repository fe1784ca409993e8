import { setFlagsFromString } from 'node:v8';

/**
 * These make V8 read two sections of an instrumented module: which branches are rare, and which functions to
 * optimise before their first call. A module without the sections compiles as usual.
 */
const FEATURES = ['experimental-wasm-branch-hinting', 'experimental-wasm-compilation-hints'];

/** Later versions read branch hints unasked, and give the second flag another meaning. */
const LAST_V8_WITH_FEATURES = 13;

/** Call before compiling a guest. Clang's own module has neither section, and is unaffected. */
export function tuneEngineForGuests(): void {
  if (parseInt(process.versions.v8) > LAST_V8_WITH_FEATURES) return;
  for (const feature of FEATURES) setFlagsFromString(`--${feature}`);
}
