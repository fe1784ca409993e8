import { GUEST_FILES } from '../../build/guest-files.js';
import { UnalignError } from '../errors.js';
import { parseFlags } from './flags.js';
import type { Signature } from './ir/linkage.js';
import { link } from './link.js';
import { memoryTree } from './memory-tree.js';
import type { BuildSettings } from './settings.js';
import type { SourceTree, Toolchain } from './toolchain.js';
import { compileUnit, type Unit, type UnitJob } from './unit.js';

export interface BuiltProgram {
  /** A WASI module with its line tables and its build record, not yet instrumented. */
  wasm: Uint8Array;
  /** What the compiler said; empty if nothing. */
  warnings: string;
}

const HEAP_FUNCTIONS = ['malloc', 'calloc', 'realloc', 'free', 'malloc_usable_size'];

/** Variadic functions of the C library that Clang does not know by heart, and old programs leave undeclared. */
const LIBRARY_VARIADICS: Record<string, Signature> = {
  open: { result: 'i32', params: ['ptr', 'i32'], variadic: true },
  fcntl: { result: 'i32', params: ['i32', 'i32'], variadic: true },
  ioctl: { result: 'i32', params: ['i32', 'i32'], variadic: true },
  prctl: { result: 'i32', params: ['i32'], variadic: true },
};

/** Compiles and links. `compileUnits` is the place to add a cache or threads. */
export async function buildProgram(
  paths: string[],
  settings: BuildSettings,
  toolchain: Toolchain,
  tree: SourceTree,
  compileUnits = async (jobs: UnitJob[]): Promise<Unit[]> =>
    jobs.map((job) => compileUnit(job, toolchain, tree)),
): Promise<BuiltProgram> {
  if (settings.flags.lp64) {
    throw new UnalignError('+DD64 programs cannot run, as there is no 64-bit C library; `layout` accepts it');
  }
  // Flags for the linker must not make a unit look new to a cache.
  const flags = { ...settings.flags, fixupLibrary: false, trapNull: undefined };
  const jobs: UnitJob[] = paths.map((path) => ({ path, settings: { ...settings, flags }, definitions: [] }));
  const units = await compileUnits(jobs);
  const skewsHeap = settings.placement === 'worst' && settings.arch.startsWith('pa-risc');
  const runtime = skewsHeap ? [worstHeap(settings, toolchain)] : [];
  const linkAll = (): ReturnType<typeof link> =>
    link([...units, ...runtime], skewsHeap ? HEAP_FUNCTIONS : [], settings, toolchain);

  let linked = linkAll();
  // Only now is it known which calls disagree with their definitions. Their units are compiled once more.
  const variadics = new Map(
    [LIBRARY_VARIADICS, ...units.map((unit) => unit.variadic)].flatMap((table) => Object.entries(table)),
  );
  const corrected = jobs.map((job, index) => {
    const wrong = linked.mismatches.filter(({ path }) => path === job.path);
    const definitions = new Map(wrong.map(({ name, definition }) => [name, definition]));
    for (const name of [...definitions.keys(), ...units[index].unprototyped]) {
      if (variadics.has(name)) definitions.set(name, variadics.get(name)!);
    }
    return { ...job, definitions: [...definitions] };
  });
  const stale = corrected.filter((job) => job.definitions.length > 0);
  if (stale.length > 0) {
    for (const unit of await compileUnits(stale)) units[paths.indexOf(unit.path)] = unit;
    linked = linkAll();
  }

  return {
    wasm: linked.wasm,
    warnings: units.flatMap((unit) => unit.warnings || []).join('\n'),
  };
}

function worstHeap(settings: BuildSettings, toolchain: Toolchain): Unit {
  const plain: BuildSettings = { ...settings, placement: 'boundary', flags: parseFlags(['-O2']) };
  const path = `${toolchain.work}/worst-heap.c`;
  const tree = memoryTree({ [path]: GUEST_FILES['worst-heap.c'] });
  return compileUnit({ path, settings: plain, definitions: [] }, toolchain, tree);
}
