import type { Lesson } from './lessons.js';

/** What the build knows and the page needs. */
export interface Manifest {
  lessons: Lesson[];
  /** The folder that has the result of each of `precompiledJobs`, named by its index. */
  precompiled: string;
  /** The compiler's two files, and their bytes together. A host that compresses them does not tell. */
  compiler: { llvm: string; resources: string; size: number };
}

/** scripts/build-playground.ts supplies it. */
declare const BUILT_MANIFEST: Manifest;

export const MANIFEST = BUILT_MANIFEST;
