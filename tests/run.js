// Runs every *.test.js of a folder under uvu, a process per file. uvu exits 0 when a hook throws or
// test.run() is missing, so a file passes only if it says that it ran all of at least one test.
//
//   node tests/run.js [--dir FOLDER] [NAME...]
import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs, stripVTControlCharacters } from 'node:util';

const { values, positionals: names } = parseArgs({
  options: { dir: { type: 'string', default: 'tests' } },
  allowPositionals: true,
});
const queue = readdirSync(values.dir)
  .filter((file) => file.endsWith('.test.js'))
  .filter((file) => names.length === 0 || names.some((name) => file.includes(name)))
  .map((file) => join(values.dir, file));

function runFile(file) {
  return new Promise((resolve) => {
    execFile(process.execPath, ['--import', 'tsx', file], { maxBuffer: 1 << 28 }, (error, stdout, stderr) => {
      const output = stripVTControlCharacters(stdout + stderr);
      const figure = (label) => Number(output.match(new RegExp(`^ +${label}: +(\\d+)`, 'm'))?.[1] ?? 0);
      const suitesAreWhole = [...output.matchAll(/\((\d+) \/ (\d+)\)$/gm)].every(([, ran, of]) => ran === of);
      const passed = figure('Passed');
      const whole = passed > 0 && passed === figure('Total') && figure('Skipped') === 0 && suitesAreWhole;
      resolve({ ok: !error && whole, passed, output });
    });
  });
}

let passed = 0;
let failed = 0;
async function drain() {
  for (let file; (file = queue.shift());) {
    const started = performance.now();
    const result = await runFile(file);
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    console.log(`${result.ok ? 'ok  ' : 'FAIL'} ${file} (${result.passed} passed in ${seconds} s)`);
    if (!result.ok) console.log(result.output);
    passed += result.passed;
    failed += result.ok ? 0 : 1;
  }
}
await Promise.all(Array.from({ length: Math.min(4, availableParallelism()) }, drain));

console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed === 0 && passed > 0 ? 0 : 1;
