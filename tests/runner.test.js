import { spawnSync } from 'node:child_process';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { folderWith, ROOT } from './support/programs.js';

function statusOf(body) {
  const head = `const { test } = require(${JSON.stringify(`${ROOT}node_modules/uvu`)});`;
  const folder = folderWith(body === undefined ? {} : { 'one.test.js': head + body });
  return spawnSync(process.execPath, ['tests/run.js', '--dir', folder], { cwd: ROOT }).status;
}

test('a suite passes only if all of it ran', () => {
  assert.is(statusOf(`test('a', () => {}); test.run();`), 0);
  const broken = [
    undefined,
    `test.run();`,
    `test('a', () => {});`,
    `test('a', () => { throw new Error(); }); test.run();`,
    `test.before(() => { throw new Error(); }); test('a', () => {}); test.run();`,
    `test('a', () => {}); test.skip('b', () => {}); test.run();`,
    `test('a', () => {}); test('b', () => process.exit(0)); test.run();`,
  ];
  for (const body of broken) assert.is(statusOf(body), 1, body);
});

test.run();
