import { quoteOriginalLines } from '../dialect/columns.js';
import type { Frontend } from '../dialect/frontend.js';
import { UnalignError } from '../errors.js';
import { refusalOf } from '../unsupported.js';
import { guestFiles, targetMacros } from './guest-headers.js';
import { languageOf, type BuildSettings, type Language } from './settings.js';
import type { SourceTree, Compiler, ToolRun } from './toolchain.js';

export interface UnitFrontend extends Frontend {
  /** Runs Clang on the file itself, with further driver arguments. */
  run(args: string[]): ToolRun;
  /** Every path of the user's that Clang has asked for so far, found or not. */
  lookups: Set<string>;
  /** What `preprocess` was told, such as a `#warning`. Parsing its text does not repeat that. */
  preprocessorWarnings: string;
}

/** `setjmp` is built on WebAssembly's exceptions; both halves of a compile must know. */
export const TARGET_ARGS = ['--target=wasm32-wasip1', '-mllvm', '-wasm-enable-sjlj'];

const OLD_C = [
  'implicit-int',
  'implicit-function-declaration',
  'deprecated-non-prototype',
  'main-return-type',
  'incompatible-library-redeclaration',
].map((warning) => `-Wno-${warning}`);
const DUBIOUS_C = [
  'int-conversion',
  'incompatible-pointer-types',
  'incompatible-function-pointer-types',
  'return-mismatch',
].map((warning) => `-Wno-error=${warning}`);
/** Clang spares macros these warnings, and preprocessed text no longer shows what came from one. */
const EXPANDED = [
  'parentheses-equality',
  'tautological-compare',
  'self-assign',
  'unused-value',
  'constant-logical-operand',
].map((warning) => `-Wno-${warning}`);
const LANGUAGE_ARGS: Record<Language, string[]> = {
  c: ['-fcommon', ...OLD_C, ...DUBIOUS_C],
  // `try` compiles, so that a program is refused only if it really throws.
  'c++': ['-fignore-exceptions', '-Wno-error=register'],
};

export function createFrontend(
  path: string,
  settings: BuildSettings,
  compiler: Compiler,
  tree: SourceTree,
  language: Language = languageOf(path),
): UnitFrontend {
  const { flags, os } = settings;
  const { sysroot, work } = compiler;
  const standard = flags.standards[language];
  const systemFolders = [
    ...(language === 'c++' ? [`${sysroot}/include/c++/v1`] : []),
    `${work}/include`,
    `${sysroot}/include`,
    `${sysroot}/include/wasm32-wasip1`,
  ];
  const common = [
    ...TARGET_ARGS,
    ...(flags.lp64 ? ['--target=wasm64-wasip1'] : []),
    ...['-Qunused-arguments', '-fno-color-diagnostics', '-Wno-unknown-warning-option', '-nostdinc'],
    // Programs that cast buffers are our daily bread, and HP's compilers assume no type safety either.
    '-fno-strict-aliasing',
    `-O${flags.optimize}`,
    ...systemFolders.flatMap((folder) => ['-isystem', folder]),
    ...targetMacros(settings).map((macro) => `-D${macro}`),
    ...LANGUAGE_ARGS[language],
    ...(standard ? [`-std=${standard}`] : []),
    ...flags.passed,
  ];
  const headers = guestFiles(settings);
  const lookups = new Set([path]);

  function clang(args: string[], inputs: Record<string, Uint8Array> = {}): ToolRun {
    const result = compiler.clang([...common, ...args], { ...headers, ...inputs }, tree);
    for (const lookup of result.lookups) lookups.add(lookup);
    return result;
  }
  // The driver would read a leading - as an option and a leading @ as a file of options.
  const run = (args: string[]): ToolRun => clang([...args, '-x', language, path.replace(/^[-@]/, './$&')]);
  const readFile = (file: string): Uint8Array | undefined => tree.find(file)?.bytes;

  function parse(text: Uint8Array, args: string[]): ToolRun {
    const input = ['-x', language === 'c' ? 'cpp-output' : 'c++-cpp-output', `${work}/unit.i`];
    const result = clang([...EXPANDED, ...args, ...input], { 'unit.i': text });
    return { ...result, stderr: quoteOriginalLines(result.stderr, readFile) };
  }

  const frontend: UnitFrontend = {
    language,
    arch: settings.arch,
    os,
    lp64: flags.lp64,
    optimize: flags.optimize,
    lookups,
    run,
    preprocessorWarnings: '',
    preprocess() {
      const { stdout, stderr } = succeeded(run(['-E']));
      frontend.preprocessorWarnings = stderr.trimEnd();
      return stdout;
    },
    parse,
    readFile,
  };
  return frontend;
}

/** The result of a run that went well; otherwise throws what the compiler said. */
export function succeeded<Result extends { ok: boolean; stderr: string }>(result: Result): Result {
  if (result.ok) return result;
  const missing = result.stderr.matchAll(/undeclared identifier '(\w+)'|'(\S+)' file not found/g);
  const refusals = new Set([...missing].flatMap(([, name, header]) => refusalOf(name ?? header) ?? []));
  throw new UnalignError([result.stderr.trimEnd(), ...refusals].join('\n'));
}
