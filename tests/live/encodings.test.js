import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { disassemble } from '../../host/machine/index.js';
import { compareWithGnuAs } from '../oracles/compare.js';
import { askGnuAs, assembleWithGnu, disassembleWithGnu } from '../oracles/gnu-as.js';
import { recorded } from '../oracles/tools.js';

const answers = askGnuAs();

test('every form encodes as GNU as has it, which is what we recorded', () => {
  compareWithGnuAs(answers);
  assert.equal(answers.words, recorded('gnu-as').words);
});

test('GNU as reads our disassembly back to the same word', () => {
  for (const [arch, table] of Object.entries(answers.words)) {
    const words = Object.values(table).map((word) => parseInt(word, 16));
    // GNU as 2.40 wants the older name before a cache hint on a short fstw.
    const lines = words.map((word) =>
      disassemble(word, arch).replace(/^fstw(?=\S*,(bc|sl) \S+,-?\d)/, 'fstws'),
    );
    assert.equal(assembleWithGnu(lines, arch === 'ia64' ? arch : 'pa-risc'), words);
  }
});

const SURVEYS = {
  'pa-risc-2.0': {
    family: 'pa-risc',
    majorAt: 26,
    majors: [3, 3, 3, 9, 11, 16, 17, 18, 19, 20, 22, 23, 24, 25, 26, 27, 28, 30, 31, 2, 13],
    memory: /^(f?(ld|st)[bhwd]|ldc[wd]|std?by)$/,
    name: (text) => text.split(/[ ,]/)[0].replace(/^(ldw|stw|fstw)[ms]$/, '$1'),
    admits: () => true,
  },
  ia64: {
    family: 'ia64',
    majorAt: 37,
    majors: [4, 4, 5, 6, 6, 7, 0, 8],
    memory: /^(ld|st)(\d+|fp?[sde8]?)\b|^(xchg|cmpxchg|fetchadd|lfetch)/,
    // Poulson's further hints use bits that earlier processors ignore, as we do.
    name: (text) =>
      text
        .replace(/^\(p\d+\) /, '')
        .split(' ')[0]
        .replace(/\.(nta|d\d|count)/g, ''),
    // We take a reserved hint for none, where objdump gives up; so only hints 0 and 3 are surveyed.
    admits: (word) => (Math.floor(word / 2 ** 28) % 4) % 3 === 0,
  },
};

for (const [arch, { family, majorAt, majors, memory, name, admits }] of Object.entries(SURVEYS)) {
  test(`${arch}: objdump finds the same loads and stores among random words`, () => {
    const parts = fc.tuple(
      fc.constantFrom(...majors),
      fc.noBias(fc.integer({ min: 0, max: 2 ** majorAt - 1 })),
    );
    const words = fc
      .sample(parts, { seed: 1, numRuns: 20000 })
      .map(([major, rest]) => major * 2 ** majorAt + rest)
      .filter(admits);
    const ours = (word) => {
      try {
        return name(disassemble(word, arch));
      } catch {
        return 'other';
      }
    };
    const verdicts = disassembleWithGnu(words, family).map((text, index) => ({
      word: words[index].toString(16),
      theirs: memory.test(name(text)) ? name(text) : 'other',
      ours: ours(words[index]),
    }));
    assert.is(verdicts.length, words.length);
    assert.equal(
      verdicts.filter(({ theirs, ours }) => theirs !== ours),
      [],
    );
  });
}

test.run();
