import { Fd, File, OpenFile, wasi } from '@bjorn3/browser_wasi_shim';
import type { SourceTree } from './toolchain.js';

/** An output that grows by doubling. The library's own files copy all they hold at every write. */
export class OutputFile extends Fd {
  private buffer = new Uint8Array(1 << 16);
  private length = 0;
  private position = 0;

  get bytes(): Uint8Array {
    return this.buffer.slice(0, this.length);
  }

  override fd_write(data: Uint8Array): ReturnType<Fd['fd_write']> {
    const end = this.position + data.length;
    if (end > this.buffer.length) {
      const larger = new Uint8Array(end * 2);
      larger.set(this.buffer);
      this.buffer = larger;
    }
    this.buffer.set(data, this.position);
    this.position = end;
    this.length = Math.max(this.length, end);
    return { ret: wasi.ERRNO_SUCCESS, nwritten: data.length };
  }

  override fd_seek(offset: bigint, whence: number): ReturnType<Fd['fd_seek']> {
    const origin = { [wasi.WHENCE_CUR]: this.position, [wasi.WHENCE_END]: this.length }[whence] ?? 0;
    this.position = origin + Number(offset);
    return { ret: wasi.ERRNO_SUCCESS, offset: BigInt(this.position) };
  }

  override fd_fdstat_get(): ReturnType<Fd['fd_fdstat_get']> {
    return { ret: wasi.ERRNO_SUCCESS, fdstat: new wasi.Fdstat(wasi.FILETYPE_REGULAR_FILE, 0) };
  }

  override fd_filestat_get(): ReturnType<Fd['fd_filestat_get']> {
    const filestat = new wasi.Filestat(0n, wasi.FILETYPE_REGULAR_FILE, BigInt(this.length));
    return { ret: wasi.ERRNO_SUCCESS, filestat };
  }
}

/** The root folder of a tool: it reads `tree` on demand, and what it creates stays in memory. */
export class ToolRoot extends Fd {
  readonly created = new Map<string, OutputFile>();
  private readonly inodes = new Map<string, bigint>();

  constructor(private readonly tree: SourceTree) {
    super();
  }

  override fd_prestat_get(): ReturnType<Fd['fd_prestat_get']> {
    return { ret: wasi.ERRNO_SUCCESS, prestat: wasi.Prestat.dir('/') };
  }

  override fd_fdstat_get(): ReturnType<Fd['fd_fdstat_get']> {
    return { ret: wasi.ERRNO_SUCCESS, fdstat: new wasi.Fdstat(wasi.FILETYPE_DIRECTORY, 0) };
  }

  override path_filestat_get(_flags: number, path: string): ReturnType<Fd['path_filestat_get']> {
    const entry = this.find(path);
    if (!entry) return { ret: wasi.ERRNO_NOENT, filestat: null };
    const type = entry.bytes ? wasi.FILETYPE_REGULAR_FILE : wasi.FILETYPE_DIRECTORY;
    const filestat = new wasi.Filestat(entry.inode, type, BigInt(entry.bytes?.length ?? 0));
    return { ret: wasi.ERRNO_SUCCESS, filestat };
  }

  override path_open(_flags: number, path: string, openFlags: number): ReturnType<Fd['path_open']> {
    if (openFlags & wasi.OFLAGS_CREAT) {
      const output = new OutputFile();
      this.created.set(`/${path}`, output);
      return { ret: wasi.ERRNO_SUCCESS, fd_obj: output };
    }
    const entry = this.find(path);
    if (!entry?.bytes) return { ret: entry ? wasi.ERRNO_ISDIR : wasi.ERRNO_NOENT, fd_obj: null };
    const file = Object.assign(new File([], { readonly: true }), { data: entry.bytes, ino: entry.inode });
    return { ret: wasi.ERRNO_SUCCESS, fd_obj: new OpenFile(file) };
  }

  override path_readlink(): ReturnType<Fd['path_readlink']> {
    return { ret: wasi.ERRNO_INVAL, data: null };
  }

  private find(path: string): { inode: bigint; bytes?: Uint8Array } | undefined {
    const entry = this.tree.find(`/${path}`);
    if (!entry) return undefined;
    if (!this.inodes.has(entry.identity)) this.inodes.set(entry.identity, BigInt(this.inodes.size + 1));
    return { inode: this.inodes.get(entry.identity)!, bytes: entry.bytes };
  }
}
