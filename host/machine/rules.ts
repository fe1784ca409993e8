// The rule table: what differs between machines, apart from their encodings. It loads no WebAssembly.
import type { Shape } from './shape.js';
import type { Arch, Cpu, Target } from './target.js';

export type Family = 'pa-risc' | 'ia64';

export interface Rules {
  /** Whose instructions the machine runs; `none` has none, and no alignment rule. */
  family?: Family;
  registerBits: 32 | 64;
  /** Bytes that one access can move. A semaphore is never split, or it would not be atomic. */
  widest: Record<Shape['kind'], number>;
}

export const RULES: Record<Arch, Rules> = {
  'pa-risc': { family: 'pa-risc', registerBits: 32, widest: { integer: 4, float: 8, semaphore: 8 } },
  'pa-risc-2.0': { family: 'pa-risc', registerBits: 64, widest: { integer: 8, float: 8, semaphore: 8 } },
  ia64: { family: 'ia64', registerBits: 64, widest: { integer: 8, float: 8, semaphore: 8 } },
  none: { registerBits: 64, widest: { integer: 8, float: 8, semaphore: 8 } },
};

/** Sizes of the aligned blocks within which a misaligned access passes; 0 if none does. */
export interface Windows {
  integerLoad: number;
  integerStore: number;
  floatLoad: number;
  floatStore: number;
}

const STRICT: Windows = { integerLoad: 0, integerStore: 0, floatLoad: 0, floatStore: 0 };

// Every window divides 4 KiB, so an access that crosses a page always faults.
const CPU_WINDOWS: Record<Cpu, Windows> = {
  itanium2: { integerLoad: 8, integerStore: 8, floatLoad: 16, floatStore: 16 },
  montecito: { integerLoad: 8, integerStore: 16, floatLoad: 8, floatStore: 16 },
};

/** The most bytes of this kind that one instruction moves: a wider value takes several. */
export function widestAccess(arch: Arch, kind: Shape['kind']): number {
  return RULES[arch].widest[kind];
}

export function toleranceWindows({ arch, cpu, psrAc }: Target): Windows {
  return arch === 'ia64' && !psrAc ? CPU_WINDOWS[cpu] : STRICT;
}

/** The byte order of the real target. Compiled programs keep WebAssembly's. */
export function isBigEndian({ arch, os }: Target): boolean {
  return RULES[arch].family === 'pa-risc' || (arch === 'ia64' && os === 'hpux');
}
