// Csmith's programs are free of undefined behaviour, so any finding in one is a false alarm. Their output is
// compared with that of GCC's build under qemu-hppa. CSMITH_PROGRAMS=200 is the full run.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { check } from '../../host/index.js';
import { folderWith } from '../support/programs.js';

const COUNT = Number(process.env.CSMITH_PROGRAMS ?? 12);
const FIRST_SEED = Number(process.env.CSMITH_SEED ?? 1);
const INCLUDE = '-I/usr/include/csmith';
const cwd = folderWith();

/** The program's path and output, unless it runs too long, as some do. */
function generate(seed) {
  const source = join(cwd, `${seed}.c`);
  // What a union's members read as depends on the byte order.
  execFileSync('csmith', ['--seed', seed, '--no-packed-struct', '--no-unions', '-o', source], { cwd });
  execFileSync('hppa-linux-gnu-gcc', ['-w', '-static', INCLUDE, source, '-o', 'reference'], { cwd });
  const { status, stdout } = spawnSync('qemu-hppa', ['reference'], { cwd, encoding: 'utf8', timeout: 1000 });
  return status === 0 ? { source, stdout } : undefined;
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
