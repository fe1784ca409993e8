/** The mailbox through which standard input reaches a guest's thread: a length, then the bytes. */
export const MAILBOX_HEADER = 4;

/** Reads this process's standard input for a guest, and only when the guest asks. */
export class StdinRelay {
  private chunks?: AsyncIterator<Buffer>;
  private pending: Uint8Array = new Uint8Array();

  async fill(mailbox: SharedArrayBuffer): Promise<void> {
    if (this.pending.length === 0) {
      this.chunks ??= process.stdin[Symbol.asyncIterator]();
      // Input that cannot be read has ended.
      const next = await this.chunks.next().catch(() => undefined);
      this.pending = next?.value ?? this.pending;
    }
    const taken = this.pending.subarray(0, mailbox.byteLength - MAILBOX_HEADER);
    this.pending = this.pending.subarray(taken.length);
    new Uint8Array(mailbox, MAILBOX_HEADER).set(taken);
    const length = new Int32Array(mailbox, 0, 1);
    Atomics.store(length, 0, taken.length);
    Atomics.notify(length, 0);
  }

  close(): void {
    if (this.chunks) process.stdin.destroy();
  }
}
