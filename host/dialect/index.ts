import type { Frontend } from './frontend.js';

export interface Translation {
  /** Preprocessed source that means to Clang what the original means to the target's compiler. */
  text: Uint8Array;
  /** Each in Clang's form: `file:line:column: warning: ...`. */
  warnings: string[];
}

/** Whether one of the user's files may hold something that Clang alone would get wrong. */
export function needsDialect(source: string): boolean {
  return /pragma/i.test(source);
}

export function translate(frontend: Frontend): Translation {
  return { text: frontend.preprocess(), warnings: [] };
}
