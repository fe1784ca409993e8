// DWARF's line number program (DWARF 5, section 6.2).
import { DwarfReader, readValue, type Sections } from './forms.js';
import { isLive, RangeIndex, type Range } from './ranges.js';

export interface Row {
  file: number;
  line: number;
  column: number;
}

export interface LineTable {
  files: string[];
  rows: RangeIndex<Row>;
}

const enum Opcode {
  Extended,
  Copy,
  AdvanceAddress,
  AdvanceLine,
  SetFile,
  SetColumn,
  ConstantAdvance = 8,
  FixedAdvance,
}
const [END_SEQUENCE, SET_ADDRESS] = [1, 2];
const [PATH, DIRECTORY_INDEX] = [1, 2];

export function readLineTable(sections: Sections, offset: number, compilationFolder: string): LineTable {
  const reader = sections('line', offset).unit();
  const version = reader.fixed(2);
  if (version >= 5) reader.skip(2);
  const header = reader.unit();
  header.skip(version >= 4 ? 3 : 2);
  const lineBase = (header.byte() << 24) >> 24;
  const lineRange = header.byte();
  const opcodeBase = header.byte();
  const operandCounts = Array.from({ length: opcodeBase - 1 }, () => header.byte());
  const paths = version >= 5 ? readEntries(header, sections) : readNames(header);
  const files = paths.map((path) => join(compilationFolder, path));

  const rows: Range<Row>[] = [];
  let [address, file, line, column] = [0, 1, 1, 0];
  let open: Range<Row> | undefined;
  let live = false;
  function emit(): void {
    if (open) open.end = address;
    // Line 0 is code that the optimiser merged or moved. The line before it is the best guess.
    if (live && line > 0) rows.push((open = { start: address, end: address, item: { file, line, column } }));
  }
  while (!reader.done) {
    const opcode = reader.byte();
    if (opcode >= opcodeBase) {
      address += Math.floor((opcode - opcodeBase) / lineRange);
      line += lineBase + ((opcode - opcodeBase) % lineRange);
      emit();
    } else if (opcode === Opcode.Extended) {
      const operation = reader.sized().rest();
      if (operation[0] === SET_ADDRESS) {
        address = new DwarfReader(operation, 1).fixed(4);
        live = isLive(address);
      } else if (operation[0] === END_SEQUENCE) {
        if (open) open.end = address;
        [open, file, line, column] = [undefined, 1, 1, 0];
      }
    } else if (opcode === Opcode.Copy) emit();
    else if (opcode === Opcode.AdvanceAddress) address += reader.unsigned();
    else if (opcode === Opcode.AdvanceLine) line += reader.i32();
    else if (opcode === Opcode.SetFile) file = reader.unsigned();
    else if (opcode === Opcode.SetColumn) column = reader.unsigned();
    else if (opcode === Opcode.ConstantAdvance) address += Math.floor((255 - opcodeBase) / lineRange);
    else if (opcode === Opcode.FixedAdvance) address += reader.fixed(2);
    else for (let left = operandCounts[opcode - 1]; left > 0; left--) reader.unsigned();
  }
  return { files, rows: new RangeIndex(rows.filter(({ start, end }) => start < end)) };
}

function join(folder: string, name: string): string {
  const isAbsolute = /^(?:\/|\w+:)/.test(name);
  return (isAbsolute || !folder ? name : `${folder}/${name}`).replace(/^(?:\.\/)+/, '');
}

/** Up to DWARF 4, files count from 1. */
function readNames(header: DwarfReader): string[] {
  const [folders, files] = [[''], ['']];
  for (let folder; (folder = header.string());) folders.push(folder);
  for (let name; (name = header.string());) {
    const [folder] = [header.unsigned(), header.unsigned(), header.unsigned()];
    files.push(join(folders[folder], name));
  }
  return files;
}

function readEntries(header: DwarfReader, sections: Sections): string[] {
  function table(): { path: string; folder: number }[] {
    const format = header.vector(() => [header.unsigned(), header.unsigned()]);
    return header.vector(() => {
      const fields = new Map(format.map(([content, form]) => [content, readValue(header, form, sections)]));
      return { path: fields.get(PATH)!.text!(), folder: fields.get(DIRECTORY_INDEX)?.number ?? 0 };
    });
  }
  const folders = table();
  return table().map(({ path, folder }) => join(folder === 0 ? '' : folders[folder].path, path));
}
