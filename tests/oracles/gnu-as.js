// Asks GNU as for the encoding of every form. The lists follow the manuals, and not our tables.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inScratchFolder, product, versionOf } from './tools.js';

/** Fills each `<name>` with its lowest value, its highest, then seeded random ones. */
function vary(templates, operands, rounds) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
  const fill = (template, round) =>
    template.replace(/<(\w+)>/g, (_, name) => {
      const [low, high, show = String] = operands[name];
      return show([low, high][round] ?? low + Math.floor(random() * (high - low + 1)));
    });
  return [
    ...new Set(
      templates.flatMap((template) => Array.from({ length: rounds }, (_, round) => fill(template, round))),
    ),
  ];
}

export function paRiscLines() {
  const modify = ['', ',ma', ',mb'];
  const index = ['', ',m', ',s', ',sm'];
  const load = (names, data, offset) => product(names, [` ${offset}(<space><r>),${data}`]);
  const store = (names, data, offset) => product(names, [` ${data},${offset}(<space><r>)`]);
  const [loadHints, storeHints] = [
    ['', ',sl'],
    ['', ',bc', ',sl'],
  ];
  const floats = (name, data) => [
    ...load(product([`fld${name}`, `fld${name}s`], modify, loadHints), data, '<im5>'),
    ...load(product([`fld${name}`, `fld${name}x`], index, loadHints), data, '<r>'),
    ...store(product([`fst${name}`, `fst${name}s`], modify, storeHints), data, '<im5>'),
    ...store(product([`fst${name}`, `fst${name}x`], index, storeHints), data, '<r>'),
    ...load(product([`fld${name}`], modify), data, `<${name}14>`),
    ...store(product([`fst${name}`], modify), data, `<${name}14>`),
    ...load([`fld${name},o`], data, '0'),
    ...store([`fst${name},o`], data, '0'),
  ];
  const templates = [
    ...load(product(['ldb', 'ldh', 'ldw', 'ldd', 'ldbs', 'ldhs', 'ldws'], modify, loadHints), '<r>', '<im5>'),
    ...load(product(['ldb', 'ldh', 'ldw', 'ldd', 'ldbx', 'ldhx', 'ldwx'], index, loadHints), '<r>', '<r>'),
    ...store(
      product(['stb', 'sth', 'stw', 'std', 'stbs', 'sths', 'stws'], modify, storeHints),
      '<r>',
      '<im5>',
    ),
    ...load(['ldb', 'ldh', 'ldw', 'ldwm'], '<r>', '<im14>'),
    ...store(['stb', 'sth', 'stw', 'stwm'], '<r>', '<im14>'),
    ...load(['ldw,ma', 'ldw,mb'], '<r>', '<w14>'),
    ...store(['stw,ma', 'stw,mb'], '<r>', '<w14>'),
    ...load(product(['ldd'], modify), '<r>', '<d14>'),
    ...store(product(['std'], modify), '<r>', '<d14>'),
    ...load(product(['ldb', 'ldh', 'ldw', 'ldd'], [',o']), '<r>', '0'),
    ...store(product(['stb', 'sth', 'stw', 'std'], [',o']), '<r>', '0'),
    ...floats('w', '<half>'),
    ...floats('d', '<fr>'),
    ...load(product(['ldcw', 'ldcws', 'ldcd'], modify, ['', ',co']), '<r>', '<im5>'),
    ...load(product(['ldcw', 'ldcwx', 'ldcd'], index, ['', ',co']), '<r>', '<r>'),
    ...store(
      product(['stby', 'stbys', 'stdby'], ['', ',b', ',e', ',b,m', ',e,m'], storeHints),
      '<r>',
      '<im5>',
    ),
    ...['ldw -0x14(%sp),%rp', 'stw %arg0,010(%dp)', 'ldh  2(%arg3) , %ret1', 'LDWX,S 3(0,26),28'],
    ...['ldw,s,m %arg1(%arg2),%ret0', 'fldw 4(%r26),%fr4', 'ldwm 4(%r3),%r4 ; a comment'],
  ];
  const operands = {
    r: [0, 31, (n) => `%r${n}`],
    fr: [0, 31, (n) => `%fr${n}`],
    half: [0, 63, (n) => `%fr${n >> 1}${'LR'[n & 1]}`],
    space: [0, 3, (n) => (n ? `%sr${n},` : '')],
    im5: [-16, 15],
    im14: [-8192, 8191],
    w14: [-2048, 2047, (n) => n * 4],
    d14: [-1024, 1023, (n) => n * 8],
  };
  // GNU as 2.40 takes a cache hint on the short fstw only under its older name, fstws.
  return vary(
    templates.filter((template) => !/^fstw\b\S*,(bc|sl) <half>,<im5>/.test(template)),
    operands,
    4,
  );
}

export function ia64Lines() {
  const sizes = ['1', '2', '4', '8'];
  const speculation = ['', '.s', '.a', '.sa', '.c.clr', '.c.nc'];
  const [loadHints, storeHints] = [
    ['', '.nt1', '.nta'],
    ['', '.nta'],
  ];
  const [loadUpdates, storeUpdates] = [
    ['', ',<imm9>', ',<r>'],
    ['', ',<imm9>'],
  ];
  const integerLoads = [
    ...product(['ld'], sizes, [...speculation, '.bias', '.acq', '.c.clr.acq']),
    'ld8.fill',
  ];
  const floatLoads = [...product(['ldfs', 'ldfd', 'ldf8', 'ldfe'], speculation), 'ldf.fill'];
  const pairs = (name, size) =>
    product([name], speculation, loadHints, [' <even>,<odd>=[<base>]'], ['', `,${size}`]);
  const templates = [
    ...product(integerLoads, loadHints, [' <target>=[<base>]'], loadUpdates),
    ...product(floatLoads, loadHints, [' <f>=[<base>]'], loadUpdates),
    ...product(
      [...product(['st'], sizes, ['', '.rel']), 'st8.spill'],
      storeHints,
      [' [<base>]=<r>'],
      storeUpdates,
    ),
    ...product(['stfs', 'stfd', 'stf8', 'stfe', 'stf.spill'], storeHints, [' [<base>]=<f>'], storeUpdates),
    ...[...pairs('ldfps', 8), ...pairs('ldfpd', 16), ...pairs('ldfp8', 16)],
    ...product(['xchg'], sizes, loadHints, [' <target>=[<base>],<r>']),
    ...product(['cmpxchg'], sizes, ['.acq', '.rel'], loadHints, [' <target>=[<base>],<r>'], [',ar.ccv', '']),
    ...product(
      ['fetchadd4', 'fetchadd8'],
      ['.acq', '.rel'],
      loadHints,
      [' <target>=[<base>],'],
      ['', '-'],
      ['1', '4', '8', '16'],
    ),
    ...product(['ld16', 'ld16.acq'], loadHints, [' <target>'], [',ar.csd', ''], ['=[<base>]']),
    ...product(['st16', 'st16.rel'], storeHints, [' [<base>]=<r>'], [',ar.csd', '']),
    ...product(['lfetch'], ['', '.fault'], ['', '.excl'], [...loadHints, '.nt2'], [' [<base>]'], loadUpdates),
  ];
  // GNU as objects to a load into its own base, so the two come from different ranges.
  const operands = {
    p: [0, 63, (n) => (n ? `(p${n}) ` : '')],
    r: [0, 127, (n) => `r${n}`],
    target: [1, 63, (n) => `r${2 * n}`],
    base: [0, 63, (n) => `r${2 * n + 1}`],
    f: [2, 127, (n) => `f${n}`],
    even: [1, 63, (n) => `f${2 * n}`],
    odd: [1, 63, (n) => `f${2 * n + 1}`],
    imm9: [-256, 255],
  };
  // The hints triple the list, so the extremes go to the plain spellings alone.
  const hinted = (template) => /\.nt/.test(template);
  const all = product(['<p>'], templates);
  return [
    ...vary(
      all.filter((template) => !hinted(template)),
      operands,
      4,
    ),
    ...all.filter(hinted).map((template, index) => vary([template], operands, 3 + (index % 7)).at(-1)),
    ...['ld8 ret0 = [sp], 0x10 ;;', 'st4 [gp]=tp // a comment', 'ldfps f3,f2=[r1]'],
  ];
}

function textSection(prefix, source) {
  return inScratchFolder((run, folder) => {
    writeFileSync(join(folder, 'a.s'), source);
    run(`${prefix}-as`, 'a.s', '-o', 'a.o');
    run(`${prefix}-objcopy`, '-O', 'binary', '-j', '.text', 'a.o', 'a.bin');
    return readFileSync(join(folder, 'a.bin'));
  });
}

const paRiscSource = (level, lines) => [`.level ${level}`, ...lines].map((line) => `\t${line}\n`).join('');

/** The words, as numbers. */
export function assembleWithGnu(lines, family) {
  if (family === 'pa-risc') {
    const text = textSection('hppa-linux-gnu', paRiscSource('2.0', lines));
    return lines.map((_, index) => text.readUInt32BE(4 * index));
  }
  const bundles = lines.map((line) => `{ .mmi\n${line.replace(';;', '')}\nnop.m 0\nnop.i 0 ;;\n}\n`);
  const text = textSection('ia64-linux-gnu', bundles.join(''));
  return lines.map((_, index) => Number(BigInt.asUintN(41, text.readBigUInt64LE(16 * index) >> 5n)));
}

/** What objdump makes of each word. */
export function disassembleWithGnu(words, family) {
  const unit = family === 'ia64' ? 16 : 4;
  const bytes = Buffer.alloc(unit * words.length);
  const MMI = 8n;
  words.forEach((word, index) => {
    if (family === 'ia64') bytes.writeBigUInt64LE((BigInt(word) << 5n) | MMI, unit * index);
    else bytes.writeUInt32BE(word, unit * index);
  });
  const listing = inScratchFolder((run, folder) => {
    writeFileSync(join(folder, 'a.bin'), bytes);
    const [tool, ...machine] =
      family === 'ia64' ? ['ia64', '-mia64-elf64', '-EL'] : ['hppa', '-mhppa2.0', '-EB'];
    return run(
      `${tool}-linux-gnu-objdump`,
      '-Dz',
      '-bbinary',
      ...machine,
      '--no-show-raw-insn',
      'a.bin',
    ).toString();
  });
  const rows = [...listing.matchAll(/^ *([\da-f]+):\s+(?:\[MMI\])?(.*)$/gm)];
  return rows.filter(([, address]) => parseInt(address, 16) % unit === 0).map(([, , text]) => text.trim());
}

function refusedAtLevel11(lines) {
  try {
    textSection('hppa-linux-gnu', paRiscSource('1.1', lines));
    return new Set();
  } catch (error) {
    return new Set(
      [...String(error.stderr).matchAll(/^a\.s:(\d+): Error/gm)].map(([, line]) => lines[line - 2]),
    );
  }
}

/** For each architecture, the lines that first exist on it and their words in hex. */
export function askGnuAs() {
  const table = (lines, family) => {
    const words = assembleWithGnu(lines, family);
    return Object.fromEntries(lines.map((line, index) => [line, words[index].toString(16)]));
  };
  const lines = paRiscLines();
  const newer = refusedAtLevel11(lines);
  return {
    tool: versionOf('hppa-linux-gnu-as'),
    words: {
      'pa-risc': table(
        lines.filter((line) => !newer.has(line)),
        'pa-risc',
      ),
      'pa-risc-2.0': table([...newer], 'pa-risc'),
      ia64: table(ia64Lines(), 'ia64'),
    },
  };
}
