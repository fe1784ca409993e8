// Runs whole programs in several ways, side by side.
import { parse, resolve } from 'node:path';
import { BENCH_FILES } from '../build/bench-files.js';
import { geometricMean } from '../host/costs/index.js';
import { UnalignError } from '../host/errors.js';
import { readSource } from '../host/node/disk-tree.js';
import type { Row, Untimed } from '../host/report/bench-model.js';
import { decodeText } from '../host/text.js';
import type { Session } from './session.js';
import type { Finished, Scratch } from './system.js';
import { summarize, takeTurns } from './timing.js';

const MEAN = 'geometric mean';
const QUICK_WORKLOADS = ['crc', 'interpreter'];

export interface Workload {
  name: string;
  path: string;
  /** Its source names no floating-point type. */
  isInteger: boolean;
}

export type Entry = () => Promise<Finished>;

/** A way to run programs. */
export interface Contender {
  name: string;
  prepare(workload: Workload): Promise<Entry>;
}

/** Thrown by a contender that cannot take a program. */
export class Unfit extends UnalignError {}

export interface Arena extends Session {
  scratch: Scratch;
}

/** What a part of a suite adds to its result. */
export interface Measured {
  rows: Row[];
  untimed: Untimed[];
}

export const programRounds = ({ quick }: Session): number => (quick ? 3 : 6);
export const skipped = (name: string, reason: string): Untimed => ({ name, status: 'skipped', reason });

/** The user's files, each a whole program; or else ours. */
export function workloadsOf({ files, quick, scratch }: Arena): Workload[] {
  const ours = Object.keys(BENCH_FILES).filter(
    (file) => file.startsWith('workloads/') && (!quick || QUICK_WORKLOADS.includes(parse(file).name)),
  );
  const named =
    files.length > 0
      ? files.map((file) => ({ name: file, path: resolve(file) }))
      : ours.map((file) => ({ name: parse(file).name, path: scratch.unpack(file) }));
  return named.map(({ name, path }) => {
    const source = readSource(path);
    if (!source) throw new UnalignError(`${name}: no such file`);
    return { name, path, isInteger: !/\b(?:float|double)\b/.test(decodeText(source)) };
  });
}

async function checkedRun(entry: Entry, expected: Finished): Promise<number> {
  const { status, stdout, nanoseconds } = await entry();
  if (status === null) throw new Unfit('it was killed, or ran past --timeout');
  if (status !== expected.status || stdout !== expected.stdout)
    throw new Unfit("its output differs from unalign's first run");
  return nanoseconds;
}

/**
 * A group of rows for each contender, against the first: one row for each program, then their mean. Every run
 * must print what the first contender's did.
 */
export async function race(contenders: Contender[], workloads: Workload[], arena: Arena): Promise<Measured> {
  const results = contenders.map((): { name: string; times: number[]; baseline: number[] }[] => []);
  const untimed: Untimed[] = [];

  for (const workload of workloads) {
    const entrants: { index: number; probe(): Promise<number> }[] = [];
    let expected: Finished | undefined;
    for (const [index, { name, prepare }] of contenders.entries()) {
      arena.progress(`${workload.name}, preparing ${name}`);
      const blame = (error: unknown): never => {
        throw error instanceof Unfit ? new Unfit(`${workload.name} under ${name}: ${error.message}`) : error;
      };
      try {
        const entry = await prepare(workload);
        expected ??= await entry();
        // This run is not counted: it fills the caches.
        await checkedRun(entry, expected);
        entrants.push({ index, probe: () => checkedRun(entry, expected!).catch(blame) });
      } catch (error) {
        // A user's program may depend on byte order or on a library. Ours must work everywhere.
        if (!(error instanceof Unfit) || index === 0 || arena.files.length === 0) blame(error);
        untimed.push(skipped(`${workload.name} under ${name}`, (error as Error).message));
      }
    }
    const probes = entrants.map(({ probe }) => probe);
    const times = await takeTurns(probes, programRounds(arena), (step) =>
      arena.progress(`${workload.name} against ${contenders[0].name}, ${step}`),
    );
    entrants.forEach(({ index }, at) =>
      results[index].push({ name: workload.name, times: times[at], baseline: times[0] }),
    );
  }

  const rows = results.flatMap((programs, index) => {
    const meanOf = (key: 'times' | 'baseline'): number[] =>
      programs[0][key].map((_, round) => geometricMean(programs.map((program) => program[key][round])));
    const mean =
      programs.length > 1 ? [{ name: MEAN, times: meanOf('times'), baseline: meanOf('baseline') }] : [];
    return [...programs, ...mean].map(({ name, times, baseline }) => ({
      group: contenders[index].name,
      name,
      ...summarize(times, baseline),
    }));
  });
  return { rows, untimed };
}
