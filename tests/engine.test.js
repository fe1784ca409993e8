import { spawnSync } from 'node:child_process';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { instrument } from '../host/instrument/index.js';
import { assemble, loop } from './support/wasm.js';

const pathOf = (file) => JSON.stringify(new URL(file, import.meta.url).href);

// V8's own test functions say which compiler made a function's code.
const PROBE = `
  import { tuneEngineForGuests } from ${pathOf('../host/node/engine.js')};
  import { assemble, Guest, loop } from ${pathOf('./support/wasm.js')};
  tuneEngineForGuests();
  const wasm = assemble([{ name: 'own', body: loop() }, { name: 'straight', body: [] }, { name: 'library', body: loop() }]);
  const { exports } = new Guest(wasm, { arch: 'ia64', ownCode: [0, 9] });
  const isOptimized = new Function('f', 'f(); return %IsTurboFanFunction(f)');
  console.log([exports.own, exports.straight, exports.library].map(isOptimized).join());
`;

test("only the user's loops are optimised before their first call, and the flags cause no complaint", () => {
  const flags = ['--import', 'tsx', '--allow-natives-syntax', '--input-type=module'];
  const { stdout, stderr } = spawnSync(process.execPath, [...flags, '-e', PROBE], { encoding: 'utf8' });
  const readsHints = parseInt(process.versions.v8) <= 13;
  assert.equal([stdout, stderr], [`${readsHints},false,false\n`, '']);
});

test('in a large program, main and the deepest loops are optimised first', () => {
  const padding = Array(80_000).fill(0x01);
  const bodies = { shallow: loop(), deep: loop(loop()), main: loop() };
  const wasm = assemble(Object.entries(bodies).map(([name, body]) => ({ name, body: [body, padding] })));
  const module = new WebAssembly.Module(instrument(wasm, { arch: 'ia64' }));
  const [, ...hints] = new Uint8Array(WebAssembly.Module.customSections(module, 'compilationHints')[0]);
  assert.equal(hints.map(Boolean), [false, true, true]);
});

test.run();
