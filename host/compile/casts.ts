import type { Frontend } from '../dialect/frontend.js';
import type { SourcePlace } from './ir/metadata.js';
export function hideCastOperands(
  _f: Frontend,
  _t: Uint8Array | undefined,
  _p: SourcePlace[],
): Uint8Array | undefined {
  return undefined;
}
