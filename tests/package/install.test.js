// The package as a user gets it, outside the checkout. Needs git and the npm registry.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { folderWith, ROOT } from '../support/programs.js';

const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: 'pipe' });

const PROJECT = {
  'package.json': '{ "private": true, "type": "module" }',
  'p.c': 'struct s { char c; int i; } s[2];\nint main(void) { return *(int *)((char *)s + 1); }',
  'use.ts': `import { BusError, Machine, run, type Site } from 'unalign';
    const sites: Site[] = (await run('p.c', { arch: 'ia64' })).sites;
    // @ts-expect-error: the types know the machines.
    export const wrong = () => run('p.c', { arch: 'vax' });
    try { new Machine().load('u32', 0x1001); } catch (error) { console.log(sites[0].line, error instanceof BusError); }`,
};
const STRICT = ['--strict', '--module', 'nodenext', '--target', 'es2022'];

const SOURCES = {
  'a tarball'() {
    const destination = folderWith();
    const [{ filename, files }] = JSON.parse(npm(ROOT, 'pack', '--json', '--pack-destination', destination));
    const strays = files.filter(
      ({ path }) => !/^(?:dist|docs|examples)\/|^(?:package.json|LICENSE|\w+\.md)$/.test(path),
    );
    assert.equal(strays, []);
    return join(destination, filename);
  },
  'a git URL': () => `git+${pathToFileURL(ROOT)}`,
};

for (const [name, source] of Object.entries(SOURCES)) {
  test(`installed from ${name}, every command and the typed API work`, async () => {
    const cwd = folderWith(PROJECT);
    npm(cwd, 'install', '--no-audit', '--no-fund', source());
    assert.not.match(
      npm(cwd, 'ls', '--all', '--parseable'),
      /node_modules\/(?:assemblyscript|esbuild|typescript|tsx)$/m,
    );

    const bin = join(cwd, 'node_modules/.bin/unalign');
    const expectations = [
      [['run', 'p.c'], 138, /p.c:2/],
      [['check', 'p.c'], 1, /1 misaligned access/],
      [['layout', 'p.c'], 0, /padding/],
      [['step', 'ldw 1(%r26),%r28', '--set', 'r26=0x1000'], 0, /Unaligned data reference/],
      [['bench', '--quick'], 0, /\+u1/],
    ];
    for (const [args, status, output] of expectations) {
      const result = spawnSync(bin, args, { cwd, encoding: 'utf8' });
      assert.is(result.status, status, result.stderr);
      assert.match(result.stdout + result.stderr, output);
    }

    const server = spawn(bin, ['playground', '--port', '0'], { cwd });
    try {
      const [banner] = await once(server.stdout, 'data');
      const page = await fetch(/http:\/\/127\.0\.0\.1\S+/.exec(banner)[0]);
      assert.match(await page.text(), /<title>.*unalign/);
    } finally {
      server.kill();
    }

    execFileSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), ...STRICT, 'use.ts'], {
      cwd,
      stdio: 'inherit',
    });
    assert.is(execFileSync(process.execPath, ['use.js'], { cwd, encoding: 'utf8' }), '2 true\n');
  });
}

test.run();
