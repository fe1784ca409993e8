import Benchmark from 'benchmark';
import { setTimeout } from 'node:timers/promises';
import { geometricMean, pairedRatio, type Kernel } from '../host/costs/index.js';
import type { Row } from '../host/report/bench-model.js';

/** A kernel's call costs microseconds in checking its result, and this hides them. */
const SHORTEST_CALL_MS = 0.3;
/** One call to a sample. A short one often escapes the scheduler, and the best of a few nearly always does. */
const SAMPLING = { minTime: 1e-9, minSamples: 4, maxTime: -1 };

const [PAUSE_MS, LONGEST_WAIT_MS] = [20, 5000];

/** Takes one measurement, in nanoseconds. */
export type Probe = () => number | Promise<number>;

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) * 1e6;
}

/** Gives the time of one operation, where a pass of the kernel has `operations`. */
export function kernelProbe(kernel: Kernel, operations: number): Probe {
  let passes = 1;
  // The first calls also pay for compiling, so two long ones in a row are needed.
  for (let long = 0; long < 2;) {
    const start = performance.now();
    kernel(passes);
    if (performance.now() - start >= SHORTEST_CALL_MS) long++;
    else [long, passes] = [0, passes * 2];
  }
  return () => {
    // benchmark.js compiles the text of a test. Given a closure, it does so twice for each sample.
    const test = { ...SAMPLING, fn: 'this.call()', call: () => kernel(passes) };
    const benchmark = new Benchmark(test).run();
    if (benchmark.error) throw benchmark.error;
    return (Math.min(...benchmark.stats.sample) * 1e9) / (passes * operations);
  };
}

/** After a compile, the engine's own threads go on optimising the compiler. This waits for them, within reason. */
async function settle(): Promise<void> {
  for (let waited = 0; waited < LONGEST_WAIT_MS; waited += PAUSE_MS) {
    const before = process.cpuUsage();
    await setTimeout(PAUSE_MS);
    const { user, system } = process.cpuUsage(before);
    if ((user + system) / 1000 < PAUSE_MS / 10) return;
  }
}

/** Each probe's time in each round. They take turns, and each round starts with another. */
export async function takeTurns(
  probes: Probe[],
  rounds: number,
  onRound: (step: string) => void,
): Promise<number[][]> {
  const times = probes.map((): number[] => []);
  await settle();
  for (let round = 0; round < rounds; round++) {
    onRound(`round ${round + 1} of ${rounds}`);
    for (let turn = 0; turn < probes.length; turn++) {
      const index = (round + turn) % probes.length;
      times[index].push(await probes[index]());
    }
  }
  return times;
}

export function summarize(times: number[], baseline: number[]): Pick<Row, 'nanoseconds' | 'ratio' | 'error'> {
  return { nanoseconds: geometricMean(times), ...pairedRatio(times, baseline) };
}

export type Contestant = Omit<Row, 'nanoseconds' | 'ratio' | 'error'> & { probe: Probe };

/** Times the cases side by side, and sets each against the one at index `baseline`. */
export async function compare(
  cases: Contestant[],
  baseline: number,
  rounds: number,
  onRound: (step: string) => void,
): Promise<Row[]> {
  const probes = cases.map(({ probe }) => probe);
  const times = await takeTurns(probes, rounds, onRound);
  return cases.map((contestant, index) => {
    const row: Row & { probe?: Probe } = { ...contestant, ...summarize(times[index], times[baseline]) };
    delete row.probe;
    return row;
  });
}
