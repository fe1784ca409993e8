import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildKey, startCase, type CostCase, type Kernel, type KernelBuild } from '../host/costs/index.js';
import { compile } from '../host/node/api.js';
import { digest } from '../host/node/cache.js';
import { tuneEngineForGuests } from '../host/node/engine.js';
import { workerFile } from '../host/node/threads.js';
import type { Session } from './session.js';
import { distFolder } from './system.js';
import { kernelProbe, type Contestant } from './timing.js';

export const kernelRounds = ({ quick }: Session): number => (quick ? 5 : 7);

/** The package ships the builds that `--quick` needs, since loading the compiler would take half its time. */
export const shippedFolder = (): string => join(distFolder(), 'kernels');

/** The name changes with the product, so a module that an older one compiled is never used. */
export function shippedFile(build: KernelBuild): string {
  const edition = digest(readFileSync(workerFile()));
  return join(shippedFolder(), `${digest(JSON.stringify([edition, build]))}.wasm`);
}

export async function compileBuild(
  { path, source, arch, flags }: KernelBuild,
  cache?: string,
): Promise<Uint8Array> {
  return (await compile(path, { arch, flags, sources: { [path]: source }, cache })).wasm;
}

/** Builds all that the cases need, and returns the function that starts one. */
export async function buildCases(
  cases: CostCase[],
  session: Session,
): Promise<(costCase: CostCase) => Kernel> {
  const builds = new Map(cases.map(({ build }) => [buildKey(build), build]));
  const modules = new Map<string, Uint8Array>();
  for (const [key, build] of builds) {
    session.progress(`compiling, ${modules.size + 1} of ${builds.size}`);
    const shipped = shippedFile(build);
    modules.set(key, existsSync(shipped) ? readFileSync(shipped) : await compileBuild(build));
  }
  return (costCase) => {
    tuneEngineForGuests();
    return startCase(costCase, modules.get(buildKey(costCase.build))!);
  };
}

export function contestant(group: string, { name, accesses, traps }: CostCase, kernel: Kernel): Contestant {
  return { group, name, traps, operations: accesses, probe: kernelProbe(kernel, accesses) };
}
