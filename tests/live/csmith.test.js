// Csmith's programs are free of undefined behaviour, so any finding in one is a false alarm. Their output is
// compared with that of Debian Clang's plain build, run by Node's own WASI. CSMITH_PROGRAMS=200 is the full run.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { check } from '../../host/index.js';
import { folderWith } from '../support/programs.js';

const COUNT = Number(process.env.CSMITH_PROGRAMS ?? 12);
const FIRST_SEED = Number(process.env.CSMITH_SEED ?? 1);
const INCLUDE = '-I/usr/include/csmith';
const RUN_REFERENCE = `const wasi = new (require('node:wasi').WASI)({ version: 'preview1', args: ['reference'] });
  const guest = new WebAssembly.Module(fs.readFileSync('reference.wasm'));
  process.exitCode = wasi.start(new WebAssembly.Instance(guest, wasi.getImportObject()));`;
const cwd = folderWith();

/** The program's path and output, unless it runs too long, as some do. */
function generate(seed) {
  const source = join(cwd, `${seed}.c`);
  execFileSync('csmith', ['--seed', seed, '--no-packed-struct', '-o', source], { cwd });
  execFileSync('clang-19', ['--target=wasm32-wasi', '-w', INCLUDE, source, '-o', 'reference.wasm'], { cwd });
  const { status, stdout, error } = spawnSync(process.execPath, ['-e', RUN_REFERENCE], {
    cwd,
    encoding: 'utf8',
    timeout: 1500,
  });
  if (error?.code === 'ETIMEDOUT') return undefined;
  assert.is(status, 0, `the reference for seed ${seed}`);
  return { source, stdout };
}

let seed = FIRST_SEED;
for (let index = 1; index <= COUNT; index++) {
  test(`Csmith program ${index}`, async () => {
    let program;
    while (!(program = generate(String(seed++))));
    for (const flags of [['-O0'], ['-O2'], ['-O0', '+u1'], ['-O2', '+u1']]) {
      const { sites, stdout, exitCode } = await check(program.source, {
        flags: [...flags, '-w', INCLUDE],
        cache: false,
      });
      assert.equal(
        [sites, stdout, exitCode],
        [[], program.stdout, 0],
        `seed ${seed - 1} with ${flags.join(' ')}`,
      );
    }
  });
}

test.run();
