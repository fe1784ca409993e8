/** One machine access, as a compiled program asks for it. */
export interface Shape {
  access: 'load' | 'store';
  /** 1, 2, 4 or 8 bytes. */
  size: number;
  kind: 'integer' | 'float' | 'semaphore';
}

const KINDS: Shape['kind'][] = ['integer', 'float', 'semaphore'];

/** A small dense number, so that guest code can name a shape with one constant. */
export function shapeCode({ access, size, kind }: Shape): number {
  return (KINDS.indexOf(kind) << 3) | (access === 'store' ? 4 : 0) | Math.log2(size);
}
