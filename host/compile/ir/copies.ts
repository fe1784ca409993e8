/** The back end turns a block copy of up to this size into loads and stores, which keep their alignment. */
export const LARGEST_EXPANDED_COPY = 32;

/** Compilers for strict machines leave a `memcpy` call over this size to the library, which is safe. */
export const LARGEST_INLINED_CALL = 64;

/**
 * A larger copy becomes `memory.copy`, which promises no alignment, where a strict machine would move words.
 * A probe stands before it: if the address is misaligned, it touches each of those words as they would be.
 */
export class CopyProbes {
  private readonly definitions = new Map<string, string>();

  /** `bytes` is a constant, though perhaps one that only LLVM can work out. */
  call(
    access: 'load' | 'store',
    pointer: string,
    bytes: string,
    word: number,
    node: string | undefined,
  ): string {
    const name = `unalign.probe.${access}.${word}`;
    if (!this.definitions.has(name)) this.definitions.set(name, define(name, access, word));
    return `  call void @${name}(${pointer}, i32 ${bytes})${node ? `, !dbg ${node}` : ''}`;
  }

  get text(): string {
    return [...this.definitions.values()].join('');
  }
}

function define(name: string, access: 'load' | 'store', word: number): string {
  const type = `i${word * 8}`;
  const touch =
    access === 'load'
      ? `%value = load volatile ${type}, ptr %at, align ${word}`
      : `%value = load volatile ${type}, ptr %at, align 1\n  store volatile ${type} %value, ptr %at, align ${word}`;
  return `
define internal void @${name}(ptr %start, i32 %bytes) alwaysinline nounwind {
  %address = ptrtoint ptr %start to i32
  %low = and i32 %address, ${word - 1}
  %aligned = icmp eq i32 %low, 0
  %expanded = icmp ule i32 %bytes, ${LARGEST_EXPANDED_COPY}
  %needless = or i1 %aligned, %expanded
  br i1 %needless, label %done, label %misaligned
misaligned:
  %words = udiv i32 %bytes, ${word}
  call void @${name}.words(ptr %start, i32 %words)
  br label %done
done:
  ret void
}

define internal void @${name}.words(ptr %start, i32 %words) noinline nounwind cold optsize {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr ${type}, ptr %start, i32 %index
  ${touch}
  %next = add i32 %index, 1
  %more = icmp ult i32 %next, %words
  br i1 %more, label %loop, label %done
done:
  ret void
}
`;
}
