import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Calls `work(run, folder)`, where `run(tool, ...args)` runs in a folder that is removed afterwards. */
export function inScratchFolder(work) {
  const cwd = mkdtempSync(join(tmpdir(), 'unalign-oracle-'));
  try {
    return work((tool, ...args) => execFileSync(tool, args, { cwd, stdio: 'pipe', maxBuffer: 1 << 28 }), cwd);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export const versionOf = (tool) => execFileSync(tool, ['--version'], { encoding: 'utf8' }).split('\n')[0];

export const recordedFile = (name) => new URL(`../recorded/${name}.json`, import.meta.url);
export const recorded = (name) => JSON.parse(readFileSync(recordedFile(name), 'utf8'));

/** Every way to take one string from each list, joined. */
export const product = (...lists) =>
  lists.reduce((heads, tails) => heads.flatMap((head) => tails.map((tail) => head + tail)));
