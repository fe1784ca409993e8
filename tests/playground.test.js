// The parts of the page that need no browser: links, and the replay behind Step through.
import fc from 'fast-check';
import { deflateSync } from 'node:zlib';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { loadToolchain } from '../host/node/llvm.js';
import { compileJob } from '../host/playground/engine/compile.js';
import { programJob, readProgram } from '../host/playground/engine/jobs.js';
import { runProgram } from '../host/playground/engine/run.js';
import { VIEWS } from '../host/playground/lessons.js';
import {
  LANGUAGES,
  modesFor,
  openingState,
  readLink,
  withExtension,
  writeLink,
} from '../host/playground/link.js';
import { CHOICES, DEFAULT_SETTINGS } from '../host/playground/settings.js';
import { readLessons } from '../scripts/read-lessons.js';

const LESSONS = readLessons();
const SEED = { seed: 7, numRuns: 100 };

const anyOf = (values) => fc.constantFrom(...values);
const states = fc.tuple(anyOf(LESSONS), anyOf(LANGUAGES)).chain(([lesson, extension]) => {
  const file = withExtension(lesson.file, extension);
  return fc.record({
    lesson: fc.constant(lesson),
    file: fc.constant(file),
    source: fc.oneof(fc.constant(lesson.source), fc.string({ unit: 'grapheme' })),
    settings: fc.record(
      Object.fromEntries(Object.entries(CHOICES).map(([name, values]) => [name, anyOf(values)])),
    ),
    view: anyOf(VIEWS),
    modes: fc.tuple(anyOf(modesFor(file)), anyOf(modesFor(file))),
  });
});

const refusal = (fragment) =>
  readLink(fragment, LESSONS).then(
    () => 'accepted',
    ({ message }) => message,
  );
const linkTo = (source) => `#code=${deflateSync(source).toString('base64url')}`;

test('a link reproduces any state', () =>
  fc.assert(
    fc.asyncProperty(states, async (state) => {
      assert.is(JSON.stringify(await readLink(await writeLink(state), LESSONS)), JSON.stringify(state));
    }),
    SEED,
  ));

test('a link holds only what differs from its lesson, and its code is plain zlib', async () => {
  assert.is(await writeLink(openingState(LESSONS[5])), `#lesson=${LESSONS[5].file}`);
  assert.is((await readLink(linkTo('int a;\r\nint b;'), LESSONS)).source, 'int a;\nint b;');
});

test('a damaged link is refused with its reason', async () => {
  const whole = linkTo(LESSONS[0].source);
  for (const length of [6, 7, 40, whole.length - 2])
    assert.match(await refusal(whole.slice(0, length)), /cut short/);
  assert.match(await refusal('#code=%%%'), /cut short or altered/);
  assert.match(await refusal(linkTo(Buffer.alloc(50e6, 32))), /too long/);
  assert.match(await refusal('#arch=vax'), /no arch “vax”/);
  assert.match(await refusal('#lesson=hidden-this.cpp&left=HPUX_WORD'), /no left/);
  assert.match(await refusal('#lesson=padding.c&spl'), /“spl” is not a setting/);
});

async function run(source, changes) {
  const settings = { ...DEFAULT_SETTINGS, ...changes };
  const job = programJob({ file: 't.c', source, settings });
  const { wasm } = readProgram(await compileJob(job, await loadToolchain()));
  let output = '';
  return { ...runProgram({ wasm, name: 't', fixup: settings.fixup }, (text) => (output += text)), output };
}

const SHAPES = `
unsigned char b[32] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
int main(void) {
  volatile int i = *(int *)(b + 1);
  volatile int j = *(int *)(b + 6);
  volatile double d = *(double *)(b + 4);
  *(short *)(b + 17) = 0x1234;
  *(int *)(b + 18) = -2;
  *(float *)(b + 19) = 1.5f;
  *(double *)(b + 20) = 1.5;
}`;
/** Little-endian, and 1.5 as IEEE 754 has it. */
const MOVED = [
  '01020304',
  '06070809',
  '0405060708090a0b',
  '3412',
  'feffffff',
  '0000c03f',
  '000000000000f83f',
];
/** For each access and each `+uN` narrower than it: the pieces done, or 0 where the address is no multiple of N. */
const PIECES = [[0, 4], [2, 4], [2, 4, 8], [2], [2, 4], [0, 4], [2, 4, 8]];

for (const arch of ['pa-risc', 'pa-risc-2.0', 'ia64']) {
  test(`a replay on ${arch} takes the trap that the program took, and moves the same bytes`, async () => {
    const { replays } = await run(SHAPES, { arch, fixup: true });
    for (const { site, execution } of replays) {
      assert.equal(
        [execution.trap.encoding, execution.trap.address],
        [site.trap.encoding, site.trap.address],
      );
      assert.equal(
        execution.fixup.steps.map(({ action }) => action),
        site.fixup,
      );
    }
    const moved = ({ execution }) =>
      execution.fixup.steps.flatMap(({ bytes }) => bytes.map(({ after }) => after));
    assert.equal(
      replays.map((replay) => Buffer.from(moved(replay)).toString('hex')),
      MOVED,
    );
    assert.is(replays[0].execution.registers[arch === 'ia64' ? 'r8' : 'r28'], '0x4030201');

    const done = ({ pieces }) => pieces.filter(({ trap }) => !trap).length;
    assert.equal(
      replays.map(({ splits }) => splits.map(done)),
      PIECES,
    );
    const { address, memory } = replays[4].splits[0].pieces.at(-1);
    const end = address - memory.start + 2;
    assert.equal(memory.after.slice(end - 4, end), [0xfe, 0xff, 0xff, 0xff]);
  });
}

test('an atomic update is replayed up to the refusal, and is never split', async () => {
  const source = 'char b[16]; int main(void) { return __sync_fetch_and_add((int *)(b + 1), 1); }';
  const [{ execution, splits }] = (await run(source, { arch: 'ia64', fixup: true })).replays;
  assert.equal([execution.fixup.outcome, splits], ['refused', []]);
});

test('output is capped, and the program still runs to its end', async () => {
  const { output, result } = await run(
    'int puts(); int main(void) { for (int i = 0; i < 99999; i++) puts("é"); return 3; }',
  );
  assert.is(output, `${'é\n'.repeat(6666)}é\n[Only the first 20 kB of output are shown.]`);
  assert.is(result.exitCode, 3);
});

test.run();
