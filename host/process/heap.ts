export interface Block {
  start: number;
  size: number;
  /** The code offset of the user's call that led to the allocation. */
  caller: number;
}

interface Effect {
  freed?: number;
  start?: number;
  size?: number;
}
type Describe = (result: number, first: number, second: number) => Effect;

const BASIC: Record<string, Describe> = {
  malloc: (start, size) => ({ start, size }),
  calloc: (start, count, size) => ({ start, size: count * size }),
  aligned_alloc: (start, _alignment, size) => ({ start, size }),
  realloc: (start, old, size) => (start ? { freed: old, start, size } : {}),
  free: (_nothing, freed) => ({ freed }),
};

/** What each allocation function does to the heap, by every name that it may have in a module. */
export const ALLOCATORS: Record<string, Describe> = Object.fromEntries(
  ['', '__wrap_', 'dl'].flatMap((prefix) =>
    Object.entries(BASIC).map(([name, does]) => [prefix + name, does]),
  ),
);
const BY_INDEX = Object.values(ALLOCATORS);

/** Past this many live blocks, further ones go unrecorded: a report then says only "on the heap". */
const MAX_BLOCKS = 4_000_000;

/** The live blocks of the guest's heap. */
export class Heap {
  private readonly blocks = new Map<number, Block>();

  record(allocator: number, caller: number, result: number, first: number, second: number): void {
    const { freed, start, size = 0 } = BY_INDEX[allocator](result >>> 0, first >>> 0, second >>> 0);
    if (freed) this.blocks.delete(freed);
    if (start && this.blocks.size < MAX_BLOCKS) this.blocks.set(start, { start, size, caller });
  }

  /** The last block to start at or below the address, since a wrapper's block lies inside the library's. */
  blockAt(address: number): Block | undefined {
    let found: Block | undefined;
    for (const block of this.blocks.values()) {
      if (block.start <= address && block.start > (found?.start ?? 0)) found = block;
    }
    return found && address < found.start + found.size ? found : undefined;
  }
}
