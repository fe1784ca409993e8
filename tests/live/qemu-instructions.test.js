import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { compareWithQemu } from '../oracles/compare.js';
import { askQemu } from '../oracles/qemu.js';
import { recorded } from '../oracles/tools.js';

test('every PA-RISC 1.1 form runs as under qemu-hppa, which is what we recorded', () => {
  const answers = askQemu();
  compareWithQemu(answers);
  assert.equal(answers.runs, recorded('qemu-hppa').runs);
});

test.run();
