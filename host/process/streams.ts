import { Fd, wasi } from '@bjorn3/browser_wasi_shim';

/** What a guest reads and writes. */
export interface Streams {
  /** Up to `size` bytes; none at the end of the input. */
  read(size: number): Uint8Array;
  write(descriptor: 1 | 2, bytes: Uint8Array): void;
  /** By descriptor. The C library buffers by line only on a terminal. */
  terminals?: boolean[];
}

export class StandardStream extends Fd {
  constructor(
    private readonly descriptor: 0 | 1 | 2,
    private readonly streams: Streams,
  ) {
    super();
  }

  private get type(): number {
    return this.streams.terminals?.[this.descriptor] ? wasi.FILETYPE_CHARACTER_DEVICE : wasi.FILETYPE_UNKNOWN;
  }

  override fd_fdstat_get(): ReturnType<Fd['fd_fdstat_get']> {
    const fdstat = new wasi.Fdstat(this.type, 0);
    fdstat.fs_rights_base = BigInt(this.descriptor === 0 ? wasi.RIGHTS_FD_READ : wasi.RIGHTS_FD_WRITE);
    return { ret: wasi.ERRNO_SUCCESS, fdstat };
  }

  override fd_filestat_get(): ReturnType<Fd['fd_filestat_get']> {
    return { ret: wasi.ERRNO_SUCCESS, filestat: new wasi.Filestat(0n, this.type, 0n) };
  }

  override fd_seek(): ReturnType<Fd['fd_seek']> {
    return { ret: wasi.ERRNO_SPIPE, offset: 0n };
  }

  override fd_read(size: number): ReturnType<Fd['fd_read']> {
    if (this.descriptor !== 0) return { ret: wasi.ERRNO_BADF, data: new Uint8Array() };
    return { ret: wasi.ERRNO_SUCCESS, data: size > 0 ? this.streams.read(size) : new Uint8Array() };
  }

  override fd_write(data: Uint8Array): ReturnType<Fd['fd_write']> {
    if (this.descriptor === 0) return { ret: wasi.ERRNO_BADF, nwritten: 0 };
    if (data.length > 0) this.streams.write(this.descriptor, data);
    return { ret: wasi.ERRNO_SUCCESS, nwritten: data.length };
  }
}
