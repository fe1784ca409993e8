// Holds the machine to the tools' answers, recorded or fresh.
import * as assert from 'uvu/assert';
import { assemble, disassemble, Machine } from '../../host/machine/index.js';
import { BUFFER, describeRun, INITIAL, initialBytes } from './qemu.js';

export function compareWithGnuAs({ words }) {
  for (const [arch, table] of Object.entries(words)) {
    for (const [line, word] of Object.entries(table)) {
      assert.is(assemble(line, arch).toString(16), word, line);
      const text = disassemble(parseInt(word, 16), arch);
      assert.is(assemble(text, arch).toString(16), word, `${line} came back as ${text}`);
      if (arch === 'pa-risc') assert.is(assemble(line, 'pa-risc-2.0').toString(16), word, line);
      if (arch === 'pa-risc-2.0')
        assert.throws(() => assemble(line, 'pa-risc'), /PA-RISC 2\.0 instruction/, line);
    }
  }
}

function ourRuns(line, withFixup) {
  const machine = new Machine({ size: BUFFER.start + BUFFER.size });
  if (withFixup) machine.allowUnalignedDataAccess();
  return Array.from({ length: 16 }, (_, offset) => {
    machine.bytes.set(initialBytes(), BUFFER.start);
    const { trap, fixup } = machine.execute(line, { ...INITIAL, r19: INITIAL.r19 + BigInt(offset) });
    const registers = Object.fromEntries(
      Object.keys(INITIAL).map((name) => [name, machine.registers.get(name)]),
    );
    const faultAddress = trap && fixup?.outcome !== 'fixed' ? Number(trap.address) : 0;
    return describeRun(offset, faultAddress, registers, machine.bytes.subarray(BUFFER.start));
  });
}

export function compareWithQemu({ runs }) {
  for (const [line, { strict, fixup }] of Object.entries(runs)) {
    assert.equal({ line, runs: ourRuns(line, false) }, { line, runs: strict });
    assert.equal({ line, runs: ourRuns(line, true) }, { line, runs: fixup });
  }
}
