import { availableParallelism } from 'node:os';
import { memoryTree } from '../compile/memory-tree.js';
import type { BuiltProgram } from '../compile/program.js';
import type { BuildSettings } from '../compile/settings.js';
import type { Contents, SourceTree, Toolchain } from '../compile/toolchain.js';
import type { Unit, UnitJob } from '../compile/unit.js';
import { Cache, fingerprint, withFingerprints } from './cache.js';
import { diskTree } from './disk-tree.js';
import { tuneEngineForCompiler } from './engine.js';
import { inThread, type TaskEvent } from './threads.js';

/** Each holds a Clang's worth of memory. */
const MAX_THREADS = 8;

interface Workplace {
  sources: Record<string, Contents>;
  /** An installed Clang. */
  cc?: string;
  cache: string | false;
}

export interface BuildRequest extends Workplace {
  paths: string[];
  settings: BuildSettings;
}

type Built = ReturnType<typeof withFingerprints<Unit>>;

/** Builds a program, from the cache as far as possible. The compiler is loaded only if something is missing. */
export async function buildTask(
  request: BuildRequest,
  tell: (event: TaskEvent) => void,
): Promise<BuiltProgram> {
  const { paths, settings, sources, cc } = request;
  const tree = memoryTree(sources, diskTree());
  // An installed Clang does not tell which files it missed, so no entry could be known to be fresh.
  const cache = new Cache(cc ? false : request.cache);
  const key = ['program', paths, settings, paths.map((path) => fingerprint(tree, path))];
  const cached = cache.getBuilt<BuiltProgram>(key, tree);
  if (cached) return cached;

  tell({ progress: 'Loading the compiler' });
  const program = await withToolchain(request, undefined, async (toolchain, llvm) => {
    const { buildProgram } = await import('../compile/program.js');
    return buildProgram(paths, settings, toolchain, tree, async (jobs) => {
      const keyOf = (job: UnitJob): unknown => ['unit', job, fingerprint(tree, job.path)];
      const units = jobs.map((job) => cache.getBuilt<Unit>(keyOf(job), tree));
      const size = (index: number): number => tree.find(jobs[index].path)?.bytes?.length ?? 0;
      // Largest first, so that no thread is left with a long job at the end.
      const queue = [...jobs.keys()].filter((index) => !units[index]).sort((a, b) => size(a) - size(b));
      const drain = async (compile: (job: UnitJob) => Promise<Built>): Promise<void> => {
        for (let index; (index = queue.pop()) !== undefined;) {
          tell({ progress: `Compiling ${jobs[index].path}` });
          const built = await compile(jobs[index]);
          cache.put(keyOf(jobs[index]), built);
          units[index] = built.value;
        }
      };
      const threads = Math.min(queue.length, availableParallelism(), MAX_THREADS);
      const compile = (job: UnitJob): Promise<Built> =>
        threads > 1
          ? inThread('unit', { job, llvm, sources, cc, cache: request.cache })
          : compileJob(job, toolchain, tree);
      await Promise.all(Array.from({ length: threads }, () => drain(compile))).finally(() => queue.splice(0));
      tell({ progress: 'Linking' });
      return units as Unit[];
    });
  });
  cache.put(key, withFingerprints(program, tree));
  cache.trim();
  return program;
}

export function unitTask(request: Workplace & { job: UnitJob; llvm?: WebAssembly.Module }): Promise<Built> {
  const tree = memoryTree(request.sources, diskTree());
  return withToolchain(request, request.llvm, (toolchain) => compileJob(request.job, toolchain, tree));
}

async function compileJob(job: UnitJob, toolchain: Toolchain, tree: SourceTree): Promise<Built> {
  const { compileUnit } = await import('../compile/unit.js');
  return withFingerprints(compileUnit(job, toolchain, tree), tree);
}

async function withToolchain<Result>(
  { cc, cache }: Workplace,
  shared: WebAssembly.Module | undefined,
  use: (toolchain: Toolchain, llvm?: WebAssembly.Module) => Promise<Result>,
): Promise<Result> {
  if (cc) return (await import('./installed-toolchain.js')).withInstalledToolchain(cc, cache, use);
  tuneEngineForCompiler();
  const { llvmModule, loadToolchain } = await import('./llvm.js');
  return use(await loadToolchain(shared), shared ?? (await llvmModule()));
}
