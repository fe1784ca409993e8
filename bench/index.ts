import { arch, availableParallelism, cpus, loadavg, type } from 'node:os';
import type { BenchReport, SuiteResult } from '../host/report/bench-model.js';
import { VERSION } from '../host/version.js';
import type { Session, Suite } from './session.js';
import { fileSuite } from './suites/file.js';
import { layoutSuite } from './suites/layout.js';
import { machineSuite } from './suites/machine.js';
import { peersSuite } from './suites/peers.js';
import { rateSuite } from './suites/rate.js';
import { remediesSuite } from './suites/remedies.js';
import { targetsSuite } from './suites/targets.js';

export const DEFAULT_SUITES = ['remedies', 'rate', 'layout', 'machine'] as const;
/** These take minutes, and run whole programs: ours or the user's. */
export const PROGRAM_SUITES = ['peers', 'targets'] as const;
export const SUITE_NAMES = [...DEFAULT_SUITES, ...PROGRAM_SUITES];

export type SuiteName = (typeof SUITE_NAMES)[number];

const SUITES: Record<SuiteName | 'file', Suite> = {
  remedies: remediesSuite,
  rate: rateSuite,
  layout: layoutSuite,
  machine: machineSuite,
  peers: peersSuite,
  targets: targetsSuite,
  file: fileSuite,
};

export async function runSuite(suite: keyof typeof SUITES, session: Session): Promise<SuiteResult> {
  const progress = (step: string): void => session.progress(`${suite}: ${step}`);
  return { suite, ...(await SUITES[suite]({ ...session, progress })) };
}

export function emptyReport(quick: boolean): BenchReport {
  const computer = {
    cpu: cpus()[0]?.model.trim() ?? 'unknown processor',
    cores: availableParallelism(),
    system: `${type()} ${arch()}`,
    node: process.versions.node,
    load: loadavg()[0],
  };
  return { version: VERSION, quick, computer, suites: [] };
}
