import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { UnalignError } from '../errors.js';
import { causeOf } from './disk-tree.js';

const MAX_HINTS = 3;

/** The folders that a guest may use. Paths are judged after links and `..` are resolved. */
export class Grants {
  private readonly folders: string[];
  private readonly refused = new Set<string>();

  constructor(folders: string[]) {
    this.folders = folders.map((folder) => {
      try {
        if (!statSync(folder).isDirectory()) throw new Error('not a folder');
        return realpathSync.native(folder);
      } catch (error) {
        throw new UnalignError(`--dir ${folder}: ${causeOf(error)}`);
      }
    });
  }

  get notes(): string[] {
    return [...this.refused].map(
      (path) => `the program was refused ${path}, which is in no folder granted with --dir`,
    );
  }

  /**
   * The real path that a guest means, if it is granted. `follow` says whether a final link is followed.
   * With no `base` the path came by way of the root, which hides whether it began with a slash.
   */
  locate(path: string, base: string | undefined, follow: boolean): string | undefined {
    // Not joined, which would cancel `..` against a link.
    const readings = (base ? [base] : [process.cwd(), '']).map((start) =>
      real(`${start}${sep}${path}`, follow),
    );
    const granted = readings.filter((reading) => this.covers(reading));
    const found = granted.find((reading) => existsSync(dirname(reading))) ?? granted[0];
    if (!found && this.refused.size < MAX_HINTS) {
      const isRooted = !base && existsSync(dirname(readings[1])) && !existsSync(dirname(readings[0]));
      this.refused.add(isRooted ? `/${path}` : path);
    }
    return found;
  }

  private covers(path: string): boolean {
    return this.folders.some((folder) => {
      const way = relative(folder, path);
      return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
    });
  }
}

/** Resolves as much of a path as exists. What is left may be a dangling link, which is never opened. */
function real(path: string, follow: boolean): string {
  const name = basename(path);
  if (follow || name === '..' || name === '.') {
    try {
      return realpathSync.native(path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
  }
  if (dirname(path) === path) return resolve(path);
  const parent = real(dirname(path), true);
  // Climbing out of a folder that is not there must fail as it would on disk, not skip the links after it.
  return name === '..' ? join(parent, 'missing') : join(parent, name);
}
