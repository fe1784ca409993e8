import { setFlagsFromString } from 'node:v8';

/**
 * These make V8 read two sections of an instrumented module: which branches are rare, and which functions to
 * optimise before their first call. A module without the sections compiles as usual.
 */
const FEATURES = ['experimental-wasm-branch-hinting', 'experimental-wasm-compilation-hints'];

/** Later versions read branch hints unasked, and give the second flag another meaning. */
const LAST_V8_WITH_FEATURES = 13;

function setFeatures(prefix: string): void {
  if (parseInt(process.versions.v8) > LAST_V8_WITH_FEATURES) return;
  for (const feature of FEATURES) setFlagsFromString(prefix + feature);
}

/** Call before compiling a guest. A module keeps the features that it was compiled with. */
export function tuneEngineForGuests(): void {
  setFeatures('--');
}

/** Restores V8's defaults. */
export function tuneEngineForCompiler(): void {
  setFeatures('--no-');
}
