import { ShapeBit } from './abi.js';

/** One machine access, as a compiled program asks for it. */
export interface Shape {
  access: 'load' | 'store';
  /** 1, 2, 4 or 8 bytes. */
  size: number;
  kind: 'integer' | 'float' | 'semaphore';
}

const KIND_BITS = { integer: 0, float: ShapeBit.Float, semaphore: ShapeBit.Semaphore };

/** A small dense number, so that guest code can name a shape with one constant. */
export function shapeCode({ access, size, kind }: Shape): number {
  return KIND_BITS[kind] | (access === 'store' ? ShapeBit.Store : 0) | Math.log2(size);
}
