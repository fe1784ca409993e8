import { isAbsolute, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { UnalignError } from '../errors.js';
import {
  check,
  compile,
  isModulePath,
  run,
  type CompileOptions,
  type Program,
  type RunOptions,
} from '../node/api.js';
import { readSource } from '../node/disk-tree.js';
import type { RunResult } from '../process/result.js';
import { renderCheck, renderRun } from '../report/run-report.js';
import { printableLines, shellWord } from '../report/terminal.js';
import { decodeText } from '../text.js';
import { VERSION } from '../version.js';
import type { CompilerCommand } from './command.js';
import {
  checkOutputs,
  print,
  readInput,
  showProgress,
  STDERR,
  usesColor,
  writeJson,
  writeOutput,
} from './output.js';

interface Options extends RunOptions {
  dir?: string[];
  json?: string;
  sarif?: string;
  suppressions?: string;
}

export async function runAction(
  mode: 'run' | 'check',
  files: string[],
  options: Options,
  command: CompilerCommand,
): Promise<void> {
  const { json, sarif, suppressions } = options;
  if (json === '-' || sarif === '-')
    throw new UnalignError("standard output is the program's; name a file, such as /dev/stderr");
  checkOutputs([json, sarif], [...files, suppressions]);
  const filter = await loadSuppressions(suppressions);
  const settings: RunOptions = {
    ...options,
    flags: command.compilerFlags,
    args: command.programArgs,
    dirs: options.dir,
    inheritStdio: true,
  };
  const program = files.length === 1 && isModulePath(files[0]) ? files : await compileAloud(files, settings);
  const { exitCode, programStatus, signal, fixups, sites, death, notes } = await { run, check }[mode](
    program,
    settings,
  );
  const result = filter({ exitCode, programStatus, signal, fixups, sites, death, notes });

  const render = mode === 'run' ? renderRun : renderCheck;
  print(STDERR, render(result, { color: usesColor(STDERR), readSource, commandWith }));
  if (json) writeJson(json, result);
  if (sarif) {
    const { toSarif } = await import('../report/sarif.js');
    writeJson(sarif, toSarif(result.sites, { version: VERSION, readSource, uriOf }));
  }
  process.exitCode = result.exitCode;
}

export async function buildAction(
  files: string[],
  options: CompileOptions & { output: string },
  command: CompilerCommand,
): Promise<void> {
  checkOutputs([options.output], files);
  if (!isModulePath(options.output))
    throw new UnalignError(`${options.output} must end in .wasm, to be run later`);
  writeOutput(options.output, (await compileAloud(files, { ...options, flags: command.compilerFlags })).wasm);
}

async function compileAloud(files: string[], options: CompileOptions): Promise<Program> {
  const program = await compile(files, { ...options, onProgress: showProgress }).finally(showProgress);
  if (program.warnings) print(STDERR, `${printableLines(program.warnings)}\n`);
  return program;
}

async function loadSuppressions(path: string | undefined): Promise<(result: RunResult) => RunResult> {
  if (!path) return (result) => result;
  const { parseSuppressions, suppress } = await import('../report/suppressions.js');
  const entries = parseSuppressions(decodeText(readInput(path)), path);
  return (result) => suppress(result, entries);
}

/** This very command, with a remedy's flag in place of any `+uN`. */
function commandWith(flag: string): string {
  const [name, ...words] = process.argv.slice(2);
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  const kept = words.filter(
    (word, index) => index >= end || !(flag.startsWith('+u') && /^\+u\d$/.test(word)),
  );
  // Under npm, the command is not on the user's PATH.
  const launcher = process.env.npm_command ? ['npx', 'unalign'] : ['unalign'];
  return [...launcher, name, flag, ...kept].map(shellWord).join(' ');
}

function uriOf(file: string): string {
  const path = relative('.', file);
  if (path.startsWith(`..${sep}`) || isAbsolute(path)) return pathToFileURL(resolve(file)).href;
  return path.split(sep).map(encodeURIComponent).join('/');
}
