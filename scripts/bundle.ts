import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';

/** The command, the API and their worker, in chunks that load on demand. Libraries stay dependencies. */
export async function bundle(): Promise<void> {
  rmSync('dist/chunks', { recursive: true, force: true });
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  await build({
    entryPoints: { unalign: 'host/cli/bin.ts', index: 'host/index.ts', worker: 'host/node/worker.ts' },
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: Object.keys(dependencies),
  });
}

export async function emitTypes(): Promise<void> {
  rmSync('dist/types', { recursive: true, force: true });
  const compiler = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [compiler, '-p', 'tsconfig.types.json'], { stdio: 'inherit' });
}
