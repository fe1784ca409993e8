import { BUILD_FORMAT, BUILD_SECTION, STACK_SIZE, type BuildRecord } from '../build-record.js';
import { UnalignError } from '../errors.js';
import { concatBytes, decodeText, encodeText } from '../text.js';
import { UNSUPPORTED_FUNCTIONS } from '../unsupported.js';
import type { Signature } from './ir/linkage.js';
import { readLinkMap } from './link-map.js';
import { memoryTree } from './memory-tree.js';
import { languageOf, type BuildSettings } from './settings.js';
import type { Toolchain } from './toolchain.js';
import type { Unit } from './unit.js';

export interface Linked {
  wasm: Uint8Array;
  /** Functions that a unit calls with other types than their definition has. The module would trap at them. */
  mismatches: { path: string; name: string; definition: Signature }[];
}

const FIXUP = 'allow_unaligned_data_access';
const SIGNAL_FUNCTIONS = ['signal', 'sigaction', 'sigprocmask', 'raise', 'kill'];
/** The C library has stubs for these, which fail quietly. */
const REPLACED = ['pthread_create', 'thrd_create'];
const LIBRARIES = [
  'setjmp',
  'wasi-emulated-mman',
  'wasi-emulated-process-clocks',
  'wasi-emulated-getpid',
  'c',
];

export function link(
  units: Unit[],
  wrapped: string[],
  settings: BuildSettings,
  toolchain: Toolchain,
): Linked {
  const { sysroot, work } = toolchain;
  const imports = [
    ...SIGNAL_FUNCTIONS,
    ...UNSUPPORTED_FUNCTIONS,
    ...REPLACED.map((name) => `__wrap_${name}`),
    ...(settings.os === 'linux' ? ['prctl'] : []),
    ...(settings.flags.fixupLibrary ? [FIXUP] : []),
  ];
  const libraries = [
    ...(units.some(({ path }) => languageOf(path) === 'c++') ? ['c++', 'c++abi'] : []),
    // This printf is slower, so it is linked only where it may be needed.
    ...(units.some((unit) => unit.usesLongDouble) ? ['c-printscan-long-double'] : []),
    ...LIBRARIES,
  ];
  const objects = Object.fromEntries(units.map((unit, index) => [`${index}.o`, unit.object]));
  const args = [
    ...['-m', 'wasm32', '--stack-first', '-z', `stack-size=${STACK_SIZE}`, '--export-table', '--threads=1'],
    // The host flushes a dying program's streams.
    '--export=fflush',
    ...[`--allow-undefined-file=${work}/imports`, '--Map=-', '-o', '-'],
    ...[...REPLACED, ...wrapped].map((name) => `--wrap=${name}`),
    `-L${sysroot}/lib/wasm32-wasip1`,
    `${sysroot}/lib/wasm32-wasip1/crt1-command.o`,
    ...Object.keys(objects).map((name) => `${work}/${name}`),
    ...libraries.map((name) => `-l${name}`),
    `${sysroot}/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a`,
  ];
  const result = toolchain.linker(args, { ...objects, imports: imports.join('\n') }, memoryTree({}));
  const messages = result.stderr
    .replaceAll(`${work}/`, '\0')
    .replace(/\0(\d+)\.o/g, (_, index) => units[Number(index)].path)
    .replaceAll(`${sysroot}/lib/wasm32-wasip1/`, '');
  if (!result.ok) throw new UnalignError(explain(messages));

  const { arch, os } = settings;
  const { split, trapNull } = settings.flags;
  // The map comes first, and a module starts with a zero byte.
  const wasm = result.stdout.subarray(result.stdout.indexOf(0));
  const map = decodeText(result.stdout.subarray(0, -wasm.length));
  // The C library's reference to `main` is weak, so the linker makes up a stub.
  if (map.includes('<internal>:(__main_argc_argv)'))
    throw new UnalignError('link error: the program has no main');
  const placed = readLinkMap(map, work);
  const record: BuildRecord = { format: BUILD_FORMAT, arch, os, split, trapNull, ...placed };
  return {
    wasm: concatBytes([wasm, customSection(BUILD_SECTION, JSON.stringify(record))]),
    mismatches: findMismatches(messages),
  };
}

const MISMATCH =
  /signature mismatch: (\S+)\n>>> defined as .* -> \S+ in (.*)\n>>> defined as \((.*)\) -> (\S+) in/g;
const LLVM_TYPES: Record<string, string | undefined> = { f32: 'float', f64: 'double' };

/** The linker names the caller's type first and the definition's second. */
function findMismatches(messages: string): Linked['mismatches'] {
  const llvmType = (type: string): string => LLVM_TYPES[type] ?? type;
  return [...messages.matchAll(MISMATCH)].map(([, name, path, params, result]) => ({
    path,
    name,
    definition: {
      result: llvmType(result),
      params: params.split(', ').filter(Boolean).map(llvmType),
      variadic: false,
    },
  }));
}

const HINTS: Record<string, string | undefined> = {
  [FIXUP]: "it is in HP's fixup library: link with -lunalign (or -lhppa)",
  [`${FIXUP}()`]: 'it is a C function: declare it extern "C", and link with -lunalign',
  prctl: 'it exists only with --os linux',
};

function explain(messages: string): string {
  const lines = messages
    .trimEnd()
    .split('\n')
    .map((line) => {
      const hint = HINTS[/undefined symbol: (.*)/.exec(line)?.[1] ?? ''];
      return line.replace(/^wasm-ld[^:]*: error:/, 'link error:') + (hint ? `; ${hint}` : '');
    });
  return lines.filter((line, index) => line !== lines[index - 1]).join('\n');
}

function customSection(name: string, contents: string): Uint8Array {
  const body = concatBytes([Uint8Array.of(name.length), encodeText(name + contents)]);
  const length = [0, 7, 14, 21, 28].map(
    (shift) => ((body.length >>> shift) & 0x7f) | (shift < 28 ? 0x80 : 0),
  );
  return concatBytes([Uint8Array.of(0, ...length), body]);
}
