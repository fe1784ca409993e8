// What the tool itself costs, apart from running the program: starting, instrumenting and memory.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { GCProfiler, getHeapStatistics } from 'node:v8';
import { BENCH_FILES } from '../build/bench-files.js';
import { expectResult } from '../host/costs/case.js';
import { instrument } from '../host/instrument/index.js';
import { compile, type Program } from '../host/node/api.js';
import { Executable } from '../host/process/executable.js';
import type { Row } from '../host/report/bench-model.js';
import { buildCases } from './kernels.js';
import { trappingLoads } from './peers.js';
import { programRounds, type Arena } from './race.js';
import { launch, unalignCommand, type Finished } from './system.js';
import { compare, timed, type Contestant, type Probe } from './timing.js';

const HELLO = 'kernels/hello.c';

async function succeed(command: string[], stdout: RegExp, cache?: string): Promise<Finished> {
  const finished = await launch(command, { env: cache ? { UNALIGN_CACHE: cache } : {} });
  if (finished.status === 0 && stdout.test(finished.stdout)) return finished;
  throw new Error(`${command.join(' ')} ended with status ${finished.status}: ${finished.stderr}`);
}

/** The second case's row has the ratio of the two. A first round, not counted, warms both. */
async function duel(
  group: string,
  cases: Record<string, Probe>,
  rounds: number,
  arena: Arena,
): Promise<Row[]> {
  const contestants = Object.entries(cases).map(([name, probe]): Contestant => ({ group, name, probe }));
  arena.progress(group);
  for (const { probe } of contestants) await probe();
  return compare(contestants, 0, rounds, (step) => arena.progress(`${group}, ${step}`));
}

export function rerun(arena: Arena): Promise<Row[]> {
  const command = unalignCommand('run', arena.scratch.unpack(HELLO));
  const cases = {
    'node -e 0': async () => (await succeed([process.execPath, '-e', '0'], /^$/)).nanoseconds,
    'unalign run': async () => (await succeed(command, /^42\n$/, arena.scratch.cache)).nanoseconds,
  };
  return duel('an unchanged program again', cases, 4 * programRounds(arena), arena);
}

export function firstRun(arena: Arena): Promise<Row[]> {
  const { scratch } = arena;
  const clang = pathToFileURL(createRequire(import.meta.url).resolve('@yowasp/clang')).href;
  const script = `
    const { runClang } = await import(${JSON.stringify(clang)});
    const files = await runClang(['clang', 'hello.c', '-o', 'hello'], ${JSON.stringify({ 'hello.c': BENCH_FILES[HELLO] })});
    console.log('valid:', WebAssembly.validate(files.hello));
    process.exit();`;
  const alone = [process.execPath, '--input-type=module', '-e', script];
  const command = unalignCommand('run', scratch.unpack(HELLO));
  const cases = {
    'Clang alone': async () => (await succeed(alone, /valid: true/)).nanoseconds,
    'unalign run': async () => (await succeed(command, /^42\n$/, scratch.path('cache'))).nanoseconds,
  };
  return duel('a first run', cases, programRounds(arena), arena);
}

/** A program of many functions, so that its own code outweighs the library's. */
function manyFunctions(count: number): string {
  const functions = Array.from(
    { length: count },
    (_, index) => `int f${index + 1}(struct node *list, int *out, int n) {
      for (struct node *at = list; at && n > ${index}; at = at->next, n--) {
        if (at->key % ${index + 2} == 1) out[n] += at->weight * ${index}.5;
        else at->tags[n & 3] = out[at->key] ^ ${index};
      }
      return f${index}(list, out, n) + out[0];
    }`,
  );
  return `struct node { struct node *next; int key; double weight; short tags[4]; };
    int f0(struct node *list, int *out, int n) { return n; }
    ${functions.join('\n')}
    int main(int argc, char **argv) { return f${count}(0, &argc, 0); }`;
}

/** The two steps from a source file to a checked module, and the module's size. */
async function stepsFor(
  path: string,
  { arch }: Arena,
): Promise<{ compiling: Probe; instrumenting: Probe; size: number }> {
  const build = (): Promise<Program> => compile(path, { arch, cache: false });
  const { wasm } = await build();
  const options = new Executable(wasm, { mode: 'run' }).instrumentOptions;
  return {
    compiling: () => timed(build),
    instrumenting: () => timed(() => instrument(wasm, options)),
    size: wasm.length,
  };
}

/** Instrumenting against compiling, for a small program and a large one; then its time per byte at two sizes. */
export async function instrumenting(arena: Arena): Promise<Record<'small' | 'large' | 'growth', Row[]>> {
  const { scratch } = arena;
  const rounds = programRounds(arena);
  const againstCompiling = async (group: string, path: string, count: number): Promise<Row[]> => {
    const { compiling, instrumenting } = await stepsFor(path, arena);
    return duel(group, { compiling, instrumenting }, count, arena);
  };
  const perMegabyte = async (path: string): Promise<Probe> => {
    const { instrumenting, size } = await stepsFor(path, arena);
    return async () => ((await instrumenting()) / size) * 1e6;
  };

  arena.progress('compiling programs to instrument');
  const [medium, large] = [100, 1000].map((count) => scratch.write('many.c', manyFunctions(count)));
  const sizes = { '100 functions': await perMegabyte(medium), '1,000 functions': await perMegabyte(large) };
  return {
    small: await againstCompiling('a 6-line program', scratch.unpack(HELLO), 3 * rounds),
    large: await againstCompiling('a 7,000-line program', large, rounds),
    growth: await duel('instrumenting, per megabyte', sizes, 3 * rounds, arena),
  };
}

/** Bytes of JavaScript heap that one fixup takes, those collected meanwhile included. */
export async function allocationPerFixup(arena: Arena): Promise<number> {
  const loads = trappingLoads(arena);
  const kernel = (await buildCases([loads], arena))(loads);
  const passes = 5000;
  kernel(passes);
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  kernel(passes);
  const grown = getHeapStatistics().used_heap_size - before;
  const collected = profiler
    .stop()
    .statistics.reduce(
      (sum, { beforeGC, afterGC }) =>
        sum + beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize,
      0,
    );
  return Math.max(grown + collected, 0) / (passes * loads.traps);
}

/** The system's own figure for the peak would start from the parent's. The guest's thread leaves this one free. */
const WATCH_MEMORY = `
  let peak = 0;
  const look = () => (peak = Math.max(peak, process.memoryUsage.rss()));
  setInterval(look, 5).unref();
  process.on('exit', () => require('node:fs').writeSync(1, 'peak ' + look()));`;

/** In bytes, of the whole command. */
export async function peakMemory(fixups: number, { scratch, progress }: Arena): Promise<number> {
  progress(`memory over ${fixups} fixups`);
  const [program, json] = [scratch.unpack('kernels/fixups.c'), scratch.path('run.json')];
  const [node, ...command] = unalignCommand('run', '--fixup', '--json', json, program, '--');
  // The compiler's memory must not count.
  await succeed([node, ...command, '1'], /^0\n$/, scratch.cache);
  const watched = [node, '--require', scratch.write('watch.cjs', WATCH_MEMORY), ...command, String(fixups)];
  const { stdout } = await succeed(watched, /^0\npeak \d+$/, scratch.cache);
  expectResult('counting fixups', JSON.parse(readFileSync(json, 'utf8')).fixups, fixups);
  return Number(stdout.split(' ')[1]);
}
