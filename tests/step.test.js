import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { step } from '../host/machine/index.js';
import { folderWith, start } from './support/programs.js';

const unalignStep = (...args) => start(['step', ...args]).done;

test('a trap is a result: status 0, the frame, and JSON with nothing changed', async () => {
  const file = join(folderWith(), 'step.json');
  const { status, stdout } = await unalignStep(
    'ldw,ma 4(%r26),%ret0',
    '--set',
    '%arg0=0x1001',
    'r28=7',
    '--json',
    file,
  );
  assert.is(status, 0);
  for (const part of [/interruption 28/, /IIR +0x0f4810bc/, /IOR +0x00001001/, /gets SIGBUS/])
    assert.match(stdout, part);
  const { encoding, trap, registers } = JSON.parse(readFileSync(file, 'utf8'));
  assert.equal([encoding, trap.address, registers], ['0x0f4810bc', '0x1001', { r26: '0x1001', r28: '0x7' }]);
});

test('--fixup shows each byte and register that the handler changes', async () => {
  const options = [
    '--arch',
    'ia64',
    '--set',
    'r32=0x1003',
    '--set',
    'f8=1.5',
    '--mem',
    '0x1003=aabb',
    '--fixup',
  ];
  const { stdout } = await unalignStep(...options, 'stfs [r32]=f8,-3');
  for (const part of [
    /0x1003 +aa -> 3f/,
    /0x1004 +bb -> c0/,
    /r32 +0x1003 -> 0x1000/,
    /IPSR\.ri/,
    /carries on/,
  ])
    assert.match(stdout, part);
});

test('--json - puts only JSON on standard output; Linux fixes up unasked', async () => {
  const { stdout } = await unalignStep(
    '0f40109c',
    '--os',
    'linux',
    '--set',
    'r26=4097',
    'r3=-1',
    '--json',
    '-',
  );
  assert.equal(JSON.parse(stdout).registers, { r26: '0x1001', r28: '0x1020304', r3: '0xffffffff' });
});

test('a bad instruction is status 125 and one printable line', async () => {
  const { status, stdout, stderr } = await unalignStep('ldw 0(\x1b%r1),%r2');
  assert.equal([status, stdout], [125, '']);
  assert.match(stderr, /^unalign: [ -~]*is not a general register[ -~]*\n$/);
});

test('a bad register or memory setting is named', () => {
  const cases = [
    [{ set: ['r26'] }, /not REG=VALUE/],
    [{ set: ['r32=1'] }, /no register 'r32'/],
    [{ set: ['r0=1'] }, /r0 is a constant/],
    [{ set: ['r1=0x100000000'] }, /does not fit r1, which has 32 bits/],
    [{ set: ['r1=00001001'] }, /no leading zero/],
    [{ set: ['r1=1.5'] }, /takes an integer/],
    [{ mem: ['0x1000=abc'] }, /two hex digits/],
    [{ mem: ['0xffff=aabb'] }, /outside memory/],
  ];
  for (const [options, message] of cases) assert.throws(() => step('ldw 0(%r1),%r2', options), message);
});

test.run();
