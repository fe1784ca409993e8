// Asks qemu-hppa what each PA-RISC 1.1 form does at each offset, with the trap and with the fixup.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inScratchFolder, product, versionOf } from './tools.js';

export const BUFFER = { start: 0x100000, size: 1024 };
/** The base register, r19, also gets the offset. */
export const INITIAL = { fr22: 0xc1c2c3c4c5c6c7c8n, r19: 0x100200n, r20: 0xfffffffdn, r21: 0xa1a2a3a4n };
export const initialBytes = () => Uint8Array.from({ length: BUFFER.size }, (_, at) => at * 7 + (at >> 8));

const STATE_BYTES = 24;
const DRIVER = fileURLToPath(new URL('qemu-driver.c', import.meta.url));

function instructions() {
  const modify = ['', ',ma', ',mb'];
  const index = ['', ',m', ',s', ',sm'];
  const floats = (name, data) => [
    ...product([`fld${name}`], modify, [` -6(%r19),${data}`]),
    ...product([`fld${name}`], index, [` %r20(%r19),${data}`]),
    ...product([`fst${name}`], modify, [` ${data},10(%r19)`]),
    ...product([`fst${name}`], index, [` ${data},%r20(%r19)`]),
  ];
  return [
    ...product(['ldb', 'ldh', 'ldw', 'ldcw'], modify, [' 5(%r19),%r21']),
    ...product(['ldb', 'ldh', 'ldw'], index, [' %r20(%r19),%r21']),
    // QEMU scaled the index of ldcw by 4 until 2024, and by 8 since. Zero suits both.
    ...product(['ldcw'], [' %r20', ',m %r20', ',s %r0', ',sm %r0'], ['(%r19),%r21']),
    ...product(['stb', 'sth', 'stw'], modify, [' %r21,-7(%r19)']),
    ...product(['ldb', 'ldh', 'ldw', 'ldwm'], [' 301', ' -302'], ['(%r19),%r21']),
    ...product(['stb', 'sth', 'stw', 'stwm'], [' %r21,'], ['303', '-300'], ['(%r19)']),
    ...product(['stby'], [',b', ',e', ',b,m', ',e,m'], [' %r21,'], ['4', '-3'], ['(%r19)']),
    ...[...floats('w', '%fr22L'), ...floats('w', '%fr22R'), ...floats('d', '%fr22')],
    // One register in two roles, and %r0.
    ...['ldw,ma 4(%r19),%r19', 'ldh,mb 2(%r19),%r19', 'ldw,m %r20(%r19),%r20', 'stw,ma %r19,4(%r19)'],
    ...['stw,mb %r19,4(%r19)', 'ldw,ma 4(%r19),%r0', 'stw %r0,0(%r19)', 'ldw %r0(%r19),%r21'],
    ...['ldw %r19(%r0),%r21', 'ldw,ma 0(%r19),%r21'],
  ];
}

function assembly(lines) {
  const probe = (line, index) => `
probe${index}:
  fldd 0(%r26),%fr22 ! ldw 8(%r26),%r19 ! ldw 12(%r26),%r20 ! ldw 16(%r26),%r21
  ${line}
  fstd %fr22,0(%r26) ! stw %r19,8(%r26) ! stw %r20,12(%r26) ! stw %r21,16(%r26)
  bv,n %r0(%rp)`;
  return `  .level 1.1
  .text
  .globl _start, system_call, set_action, probes
_start:
  ldil L'$global$,%dp ! ldo R'$global$(%dp),%dp ! b run ! ldo 128(%sp),%sp
set_action:
  ldi 0,%r24 ! ldi 174,%r20 ! b enter ! ldi 8,%r23
system_call:
  copy %r23,%r20 ! ldi 0,%r23 ! ldi 0,%r22
enter:
  ble 0x100(%sr2,%r0) ! nop ! bv,n %r0(%rp)
${lines.map(probe).join('')}
  .data
  .align 4
probes:
${lines.map((_, index) => `  .word probe${index}`).join('\n')}
  .word 0
`.replaceAll(' ! ', '\n  ');
}

/** One run, as the things that differ from the start: a trap, registers, a run of bytes. */
export function describeRun(offset, faultAddress, registers, bytes) {
  const start = { ...INITIAL, r19: INITIAL.r19 + BigInt(offset) };
  const changed = [...initialBytes().entries()].filter(([at, byte]) => bytes[at] !== byte).map(([at]) => at);
  const run = () => Buffer.from(bytes.subarray(changed[0], changed.at(-1) + 1)).toString('hex');
  return [
    ...(faultAddress ? [`SIGBUS@${faultAddress.toString(16)}`] : []),
    ...Object.keys(start)
      .filter((name) => registers[name] !== start[name])
      .map((name) => `${name}=${registers[name].toString(16)}`),
    ...(changed.length > 0 ? [`[${(BUFFER.start + changed[0]).toString(16)}]=${run()}`] : []),
  ].join(' ');
}

/** For each instruction, 16 runs with SIGBUS asked for and 16 with the fixup. */
export function askQemu() {
  const lines = instructions();
  const output = inScratchFolder((run, folder) => {
    writeFileSync(join(folder, 'probes.s'), assembly(lines));
    const defines = Object.entries(INITIAL).map(
      ([name, value]) => `-D${name.toUpperCase()}=0x${value.toString(16)}`,
    );
    const link = ['-nostdlib', '-static', `-Wl,--section-start=.buffer=0x${BUFFER.start.toString(16)}`];
    run(
      'hppa-linux-gnu-gcc',
      '-O1',
      `-DSIZE=${BUFFER.size}`,
      ...defines,
      ...link,
      DRIVER,
      'probes.s',
      '-lgcc',
      '-o',
      'probes',
    );
    return run('qemu-hppa', 'probes');
  });
  const runAt = (index) => {
    const record = output.subarray(index * (STATE_BYTES + BUFFER.size));
    const [r19, r20, r21] = [8, 12, 16].map((at) => BigInt(record.readUInt32BE(at)));
    const registers = { fr22: record.readBigUInt64BE(0), r19, r20, r21 };
    return describeRun(index % 16, record.readUInt32BE(20), registers, record.subarray(STATE_BYTES));
  };
  const sixteen = (first) => Array.from({ length: 16 }, (_, offset) => runAt(first + offset));
  const runs = lines.map((line, index) => [
    line,
    { strict: sixteen(32 * index), fixup: sixteen(32 * index + 16) },
  ]);
  return { tool: versionOf('qemu-hppa'), runs: Object.fromEntries(runs) };
}
