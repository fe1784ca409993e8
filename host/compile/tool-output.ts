import type { WASI } from '@bjorn3/browser_wasi_shim';

/**
 * Collects what a tool writes. Under WASI, LLVM buffers nothing: a large file of IR arrives as millions of
 * writes of a few bytes, so this takes the system call over and allocates nothing for one.
 */
export class ToolOutput {
  private readonly buffers = [0, 1, 2].map(() => new Uint8Array(1 << 12));
  private readonly lengths = [0, 0, 0];
  private bytes = new Uint8Array();
  private words = new Uint32Array();

  constructor(private readonly wasi: WASI) {
    wasi.wasiImport.fd_write = (descriptor, vectors, count, writtenAt) =>
      this.write(descriptor, vectors, count, writtenAt);
  }

  bytesOf(descriptor: 1 | 2): Uint8Array {
    return this.buffers[descriptor].slice(0, this.lengths[descriptor]);
  }

  private write(descriptor: number, vectors: number, count: number, writtenAt: number): number {
    // Growing the memory empties the views of it.
    if (this.bytes.length === 0) {
      const { buffer } = this.wasi.inst.exports.memory;
      [this.bytes, this.words] = [new Uint8Array(buffer), new Uint32Array(buffer)];
    }
    const { bytes, words } = this;
    const before = this.lengths[descriptor];
    let length = before;
    for (let vector = vectors >>> 2; count-- > 0; vector += 2) {
      const buffer = this.reserve(descriptor, length + words[vector + 1]);
      for (let at = words[vector], end = at + words[vector + 1]; at < end;) buffer[length++] = bytes[at++];
    }
    this.lengths[descriptor] = length;
    words[writtenAt >>> 2] = length - before;
    return 0;
  }

  private reserve(descriptor: number, size: number): Uint8Array {
    if (size > this.buffers[descriptor].length) {
      const larger = new Uint8Array(2 * size);
      larger.set(this.buffers[descriptor]);
      this.buffers[descriptor] = larger;
    }
    return this.buffers[descriptor];
  }
}
