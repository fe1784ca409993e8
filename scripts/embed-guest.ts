import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';

const GUEST = 'host/compile/guest';

/** Turns the C files that guests use into a module, so that compiling needs no disk. */
export async function embedGuest(): Promise<void> {
  const names = readdirSync(GUEST, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /\.[ch]$/.test(name),
  );
  const files = names
    .sort()
    .map((name) => [name.replaceAll(sep, '/'), readFileSync(join(GUEST, name), 'utf8')]);
  mkdirSync('build', { recursive: true });
  writeFileSync(
    'build/guest-files.ts',
    `export const GUEST_FILES: Record<string, string> = ${JSON.stringify(Object.fromEntries(files), null, 2)};\n`,
  );
}
