// npm start: one bus error, then each remedy beside it.
import Table from 'cli-table3';
import { readFileSync } from 'node:fs';
import { showProgress, STDOUT, usesColor } from '../host/cli/output.js';
import { renderRun, run, type Run } from '../host/index.js';

const EXAMPLE = 'examples/packed-pointer.c';
const REMEDIES = ['', '+u2', '+u1', '--fixup', '-DFIXED'];

async function runWith(flag: string): Promise<Run> {
  const remedy = flag === '--fixup' ? { fixup: true } : { flags: flag ? [flag] : [] };
  return run(EXAMPLE, { ...remedy, onProgress: showProgress }).finally(showProgress);
}

const crash = await runWith('');
const commandWith = (flag: string): string => `npx unalign run ${flag} ${EXAMPLE}`;
const report = renderRun(crash, { color: usesColor(STDOUT), readSource: readFileSync, commandWith });
console.log(`$ npx unalign run ${EXAMPLE}\n${crash.stdout}${report}`);

const table = new Table({
  head: ['With', 'Result', 'Status', 'Fixups', 'Last line printed'],
  style: { head: [], border: [], compact: true },
});
for (const flag of REMEDIES) {
  const { signal, exitCode, fixups, stdout } = await runWith(flag);
  table.push([
    flag || 'nothing',
    signal ?? 'ran to the end',
    exitCode,
    fixups,
    stdout.trimEnd().split('\n').at(-1),
  ]);
}
console.log(table.toString());
