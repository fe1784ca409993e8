// Runs what the docs show. In an `sh` block, a command exits with 0 unless its comment says `status N`.
// In a `js` block, the comment after each console.log is what it prints.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { command, folderWith, ROOT } from './support/programs.js';

const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith('.md'),
);
/** These run for long or for ever, and have tests of their own. */
const LONG_RUNNING = /unalign (?:bench|playground)/;

const cwd = folderWith();
cpSync(join(ROOT, 'examples'), join(cwd, 'examples'), { recursive: true });
mkdirSync(join(cwd, 'node_modules'));
symlinkSync(ROOT, join(cwd, 'node_modules/unalign'), 'junction');

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const blocks = (page, language) =>
  [...read(page).matchAll(/^```(\w*)\n([^]*?)^```/gm)].flatMap(([, tag, text]) =>
    tag === language ? text : [],
  );

for (const page of PAGES) {
  const lines = blocks(page, 'sh').flatMap((text) => text.replaceAll('\\\n', ' ').split('\n'));
  for (const line of lines.filter((line) => /^(?:npx )?unalign /.test(line) && !LONG_RUNNING.test(line))) {
    test(`${page}: ${line}`, () => {
      const script = line.replace(/^(?:npx )?unalign/, '"$0" "$1"');
      const { status, stderr } = spawnSync(
        'sh',
        ['-c', script, process.execPath, join(ROOT, 'dist/unalign.js')],
        { cwd },
      );
      assert.is(status, Number(/#.*status (\d+)/.exec(line)?.[1] ?? 0), String(stderr));
    });
  }

  for (const [index, input] of blocks(page, 'js').entries()) {
    test(`${page}: program ${index + 1}`, () => {
      const printed = execFileSync(process.execPath, ['--input-type=module'], {
        cwd,
        input,
        encoding: 'utf8',
      });
      assert.is(
        printed,
        [...input.matchAll(/console\.log\(.*; \/\/ (.*\n)/g)].map(([, line]) => line).join(''),
      );
    });
  }

  test(`${page}: links lead somewhere`, () => {
    for (const [, target, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const path = target ? join(dirname(page), target) : page;
      assert.ok(existsSync(join(ROOT, path)), target);
      if (anchor) assert.match(read(path), new RegExp(`^#+ ${anchor.replaceAll('-', '\\W+')}$`, 'im'));
    }
  });
}

test("the README's report is the real one", async () => {
  const [prompt, ...shown] = blocks('README.md', 'console')[0].split('\n');
  const { stdout, stderr } = await command(prompt.split(' ').slice(3), { cwd, env: { npm_command: 'exec' } });
  assert.is(shown.join('\n'), stdout + stderr);
});

test.run();
