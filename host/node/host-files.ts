import { Fd, wasi, type WASI } from '@bjorn3/browser_wasi_shim';
import * as fs from 'node:fs';
import { decodeText } from '../text.js';
import type { Grants } from './grants.js';

type Reply<Name extends keyof Fd> = ReturnType<Fd[Name]>;
const NO_DATA = new Uint8Array();
const FOLLOW_LINKS = 1;

/** Runs a system call, and turns its failure into WASI's error number. */
function attempt<Result extends object>(call: () => Result | void, failed: Result): Result & { ret: number } {
  try {
    return { ret: wasi.ERRNO_SUCCESS, ...(call() ?? failed) };
  } catch (error) {
    const name = `ERRNO_${(error as NodeJS.ErrnoException).code?.slice(1)}`;
    return { ret: ((wasi as Record<string, unknown>)[name] as number) ?? wasi.ERRNO_IO, ...failed };
  }
}
const status = (call: () => unknown): number => attempt(() => void call(), {}).ret;

function typeOf(entry: fs.Dirent | fs.BigIntStats): number {
  if (entry.isDirectory()) return wasi.FILETYPE_DIRECTORY;
  if (entry.isSymbolicLink()) return wasi.FILETYPE_SYMBOLIC_LINK;
  return entry.isFile() ? wasi.FILETYPE_REGULAR_FILE : wasi.FILETYPE_UNKNOWN;
}

function filestatOf(stats: fs.BigIntStats): { filestat: wasi.Filestat | null } {
  const times = { atim: stats.atimeNs, mtim: stats.mtimeNs, ctim: stats.ctimeNs };
  return { filestat: Object.assign(new wasi.Filestat(stats.ino, typeOf(stats), stats.size), times) };
}

/** A real file. Writes go straight to it, so they outlast a crash. */
class HostFile extends Fd {
  private position = 0;

  constructor(
    private readonly descriptor: number,
    private readonly flags: number,
    private readonly rights: bigint,
  ) {
    super();
  }

  override fd_close(): number {
    return status(() => fs.closeSync(this.descriptor));
  }

  override fd_sync(): number {
    return status(() => fs.fsyncSync(this.descriptor));
  }

  override fd_fdstat_get(): Reply<'fd_fdstat_get'> {
    const fdstat = new wasi.Fdstat(wasi.FILETYPE_REGULAR_FILE, this.flags);
    return { ret: wasi.ERRNO_SUCCESS, fdstat: Object.assign(fdstat, { fs_rights_base: this.rights }) };
  }

  override fd_filestat_get(): Reply<'fd_filestat_get'> {
    return attempt(() => filestatOf(fs.fstatSync(this.descriptor, { bigint: true })), { filestat: null });
  }

  override fd_filestat_set_size(size: bigint): number {
    return status(() => fs.ftruncateSync(this.descriptor, Number(size)));
  }

  override fd_pread(size: number, offset: bigint): Reply<'fd_pread'> {
    const data = new Uint8Array(size);
    return attempt(() => ({ data: data.subarray(0, fs.readSync(this.descriptor, data, 0, size, offset)) }), {
      data: NO_DATA,
    });
  }

  override fd_pwrite(data: Uint8Array, offset: bigint): Reply<'fd_pwrite'> {
    return attempt(
      () => ({ nwritten: fs.writeSync(this.descriptor, data, 0, data.length, Number(offset)) }),
      { nwritten: 0 },
    );
  }

  override fd_read(size: number): Reply<'fd_read'> {
    const reply = this.fd_pread(size, BigInt(this.position));
    this.position += reply.data.length;
    return reply;
  }

  override fd_write(data: Uint8Array): Reply<'fd_write'> {
    if (this.flags & wasi.FDFLAGS_APPEND) this.fd_seek(0n, wasi.WHENCE_END);
    const reply = this.fd_pwrite(data, BigInt(this.position));
    this.position += reply.nwritten;
    return reply;
  }

  override fd_seek(offset: bigint, whence: number): Reply<'fd_seek'> {
    const origin =
      whence === wasi.WHENCE_END
        ? fs.fstatSync(this.descriptor).size
        : whence === wasi.WHENCE_CUR
          ? this.position
          : 0;
    if (origin + Number(offset) < 0) return { ret: wasi.ERRNO_INVAL, offset: 0n };
    this.position = origin + Number(offset);
    return this.fd_tell();
  }

  override fd_tell(): Reply<'fd_tell'> {
    return { ret: wasi.ERRNO_SUCCESS, offset: BigInt(this.position) };
  }
}

/** A real folder, or with no `path` the guest's root. Every path that leaves it goes through the grants. */
class HostFolder extends Fd {
  private entries: fs.Dirent[] = [];

  constructor(
    private readonly grants: Grants,
    private readonly path?: string,
  ) {
    super();
  }

  locate(path: string, follow = false): string {
    const found = this.grants.locate(path, this.path, follow);
    if (!found) throw Object.assign(new Error('not granted'), { code: 'EACCES' });
    return found;
  }

  override fd_prestat_get(): Reply<'fd_prestat_get'> {
    return this.path ? super.fd_prestat_get() : { ret: wasi.ERRNO_SUCCESS, prestat: wasi.Prestat.dir('/') };
  }

  override fd_fdstat_get(): Reply<'fd_fdstat_get'> {
    const fdstat = new wasi.Fdstat(wasi.FILETYPE_DIRECTORY, 0);
    fdstat.fs_rights_base = fdstat.fs_rights_inherited = 2n ** 64n - 1n;
    return { ret: wasi.ERRNO_SUCCESS, fdstat };
  }

  override fd_filestat_get(): Reply<'fd_filestat_get'> {
    return this.path_filestat_get(0, '.');
  }

  override fd_readdir_single(cookie: bigint): Reply<'fd_readdir_single'> {
    const read = (): { dirent: wasi.Dirent | null } => {
      if (cookie === 0n) this.entries = fs.readdirSync(this.locate('.'), { withFileTypes: true });
      const entry = this.entries[Number(cookie) - 2];
      const name = entry?.name ?? ['.', '..'][Number(cookie)];
      const type = entry ? typeOf(entry) : wasi.FILETYPE_DIRECTORY;
      // With inode 0 the C library asks for each entry's status, and `..` may not be granted.
      return { dirent: name ? new wasi.Dirent(cookie + 1n, cookie + 1n, name, type) : null };
    };
    return attempt(read, { dirent: null });
  }

  override path_filestat_get(lookup: number, path: string): Reply<'path_filestat_get'> {
    const stat = (): fs.BigIntStats =>
      fs.lstatSync(this.locate(path, Boolean(lookup & FOLLOW_LINKS)), { bigint: true });
    return attempt(() => filestatOf(stat()), { filestat: null });
  }

  override path_open(
    lookup: number,
    path: string,
    how: number,
    rights: bigint,
    _inherited: bigint,
    flags: number,
  ): Reply<'path_open'> {
    const open = (): { fd_obj: Fd | null } => {
      const found = this.locate(path, Boolean(lookup & FOLLOW_LINKS));
      const descriptor = fs.openSync(found, openFlags(how, rights, flags));
      if (!fs.fstatSync(descriptor).isDirectory()) return { fd_obj: new HostFile(descriptor, flags, rights) };
      fs.closeSync(descriptor);
      return { fd_obj: new HostFolder(this.grants, found) };
    };
    return attempt(open, { fd_obj: null });
  }

  override path_create_directory(path: string): number {
    return status(() => fs.mkdirSync(this.locate(path)));
  }

  override path_remove_directory(path: string): number {
    return status(() => fs.rmdirSync(this.locate(path)));
  }

  override path_unlink_file(path: string): number {
    return status(() => fs.unlinkSync(this.locate(path)));
  }
}

function openFlags(how: number, rights: bigint, flags: number): number {
  const { constants } = fs;
  const [reads, writes] = [wasi.RIGHTS_FD_READ, wasi.RIGHTS_FD_WRITE].map((right) =>
    Number(rights & BigInt(right)),
  );
  const wanted: [isWanted: number, flag: number][] = [
    [writes, reads ? constants.O_RDWR : constants.O_WRONLY],
    [how & wasi.OFLAGS_CREAT, constants.O_CREAT],
    [how & wasi.OFLAGS_DIRECTORY, constants.O_DIRECTORY],
    [how & wasi.OFLAGS_EXCL, constants.O_EXCL],
    [how & wasi.OFLAGS_TRUNC, constants.O_TRUNC],
    [flags & wasi.FDFLAGS_APPEND, constants.O_APPEND],
  ];
  // Links were resolved by the grants; one that is left dangles, and may point anywhere. A pipe must not block.
  return wanted.reduce(
    (all, [isWanted, flag]) => (isWanted ? all | flag : all),
    constants.O_NOFOLLOW | constants.O_NONBLOCK,
  );
}

/** The guest's root folder. */
export function mountGrants(grants: Grants, host: WASI): Fd {
  const locate = (descriptor: number, at: number, length: number): string => {
    const path = decodeText(new Uint8Array(host.inst.exports.memory.buffer, at, length));
    return (host.fds[descriptor] as HostFolder).locate(path);
  };
  // The library renames by unlinking and linking, which only its own files in memory can do.
  host.wasiImport.path_rename = (from, fromAt, fromLength, to, toAt, toLength) =>
    status(() => fs.renameSync(locate(from, fromAt, fromLength), locate(to, toAt, toLength)));
  return new HostFolder(grants);
}
