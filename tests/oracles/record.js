// node tests/oracles/record.js: asks GNU as and qemu-hppa again, and keeps their answers in tests/recorded.
// Needs binutils-hppa-linux-gnu, binutils-ia64-linux-gnu, gcc-hppa-linux-gnu and qemu-user.
import { writeFileSync } from 'node:fs';
import { askGnuAs } from './gnu-as.js';
import { askQemu } from './qemu.js';
import { recordedFile } from './tools.js';

for (const [name, ask] of Object.entries({ 'gnu-as': askGnuAs, 'qemu-hppa': askQemu })) {
  const listsOnOneLine = JSON.stringify(ask(), null, 1).replace(/\[\n[^]*?\n *\]/g, (list) =>
    list.replace(/\n */g, ''),
  );
  writeFileSync(recordedFile(name), `${listsOnOneLine}\n`);
}
