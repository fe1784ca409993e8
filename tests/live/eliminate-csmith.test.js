// Check elimination on what a real compiler writes. Csmith's programs are free of faults, so each is given some:
// its integer globals are moved into packed structs, at odd offsets, where its pointers still reach them.
import { execFileSync } from 'node:child_process';
import { ConsoleStdout, File, OpenFile, WASI } from '@bjorn3/browser_wasi_shim';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { compileText, folderWith } from '../support/programs.js';
import { Guest, Stop } from '../support/wasm.js';

const SEEDS = (process.env.CSMITH_SEEDS ?? '1 2 3 5 6 7').split(' ');

function observe(wasm, options) {
  const print = () => new ConsoleStdout((bytes) => guest.events.push(Buffer.from(bytes).toString()));
  const wasi = new WASI(['test'], [], [new OpenFile(new File([])), print(), print()], { debug: false });
  const guest = new Guest(wasm, options, { wasi_snapshot_preview1: wasi.wasiImport });
  try {
    wasi.start({ exports: { memory: guest.exports.memory, _start: () => guest.call('_start') } });
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
  }
  return guest.events;
}

function misalignGlobals(text) {
  const scalar = /^static (u?int(?:16|32|64)_t) (g_\d+) = (.*?);.*$/gm;
  return text.replace(
    scalar,
    (_, type, name, value) =>
      `static struct __attribute__((packed, aligned(8))) { char pad; ${type} value; } in_${name} = { 0, ${value} };\n` +
      `#define ${name} in_${name}.value`,
  );
}

let faults = 0;
for (const seed of SEEDS) {
  test(`Csmith seed ${seed}`, async () => {
    const text = execFileSync('csmith', ['--seed', seed], { cwd: folderWith(), encoding: 'utf8' });
    for (const level of ['-O0', '-O2']) {
      const { wasm } = await compileText(misalignGlobals(text), {
        flags: [level, '-w', '-I/usr/include/csmith'],
      });
      for (const resumable of [false, true]) {
        const options = { arch: 'pa-risc', resumable, trapNull: true, maxPages: 1024 };
        const expected = observe(wasm, { ...options, eliminate: false });
        assert.equal(observe(wasm, options), expected);
        faults += expected.filter((event) => event.site).length;
      }
    }
  });
}

test('some of those programs did fault', () => assert.ok(faults > 0));

test.run();
