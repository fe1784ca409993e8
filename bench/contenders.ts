// The ways to run a program: ours, and our peers'.
import { WASIProcExit } from '@bjorn3/browser_wasi_shim';
import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { parseFlags } from '../host/compile/flags.js';
import { compile, run, type RunOptions } from '../host/node/api.js';
import { capturedStreams } from '../host/node/stdio.js';
import { StandardStream } from '../host/process/streams.js';
import { decodeText } from '../host/text.js';
import { createWasi } from '../host/wasi.js';
import { Unfit, type Arena, type Contender } from './race.js';
import { launch, unalignCommand, type Finished } from './system.js';

/** Through the API: all that `unalign run` does, but for starting Node and compiling. */
export function inProcess(name: string, options: RunOptions, arena: Arena): Contender {
  const { args, stdin, timeout, scratch } = arena;
  const flags = [...arena.flags, ...(options.flags ?? [])];
  const settings = { arch: arena.arch, args, stdin, timeout, cache: scratch.cache, ...options, flags };
  return {
    name,
    async prepare({ path }) {
      const program = await compile(path, settings);
      return async () => {
        const start = performance.now();
        const { death, signal, exitCode, stdout, stderr } = await run(program, settings);
        if (death) throw new Unfit(signal ? `it dies of ${signal}` : death.cause);
        return { nanoseconds: (performance.now() - start) * 1e6, status: exitCode, stdout, stderr };
      };
    },
  };
}

/** The command, on a program that is in its cache. */
export function wholeProcess(name: string, arena: Arena): Contender {
  const { arch = 'pa-risc', flags, args, stdin, timeout, scratch } = arena;
  return {
    name,
    async prepare(workload) {
      // The command would not tell a crash from an exit status, and a crash is no time to compare.
      const trial = await inProcess(name, { flags: ['-O2'] }, arena).prepare(workload);
      await trial();
      const command = unalignCommand('run', '--arch', arch, ...flags, '-O2', workload.path, '--', ...args);
      return () => launch(command, { stdin, timeout, env: { UNALIGN_CACHE: scratch.cache } });
    },
  };
}

export async function runTool(command: string[]): Promise<void> {
  const { status, stderr } = await launch(command);
  if (status !== 0) throw new Unfit(`it does not build: ${/.*error.*/i.exec(stderr)?.[0] ?? stderr.trim()}`);
}

/** A build by another compiler, which runs by itself or under `emulator`. */
export function builtBy(name: string, compiler: string[], emulator: string[], arena: Arena): Contender {
  const { flags, args, stdin, timeout, scratch } = arena;
  const { passed, standards } = parseFlags(flags);
  const options = [
    '-O2',
    '-w',
    '-fno-strict-aliasing',
    ...passed,
    ...(standards.c ? [`-std=${standards.c}`] : []),
  ];
  return {
    name,
    async prepare({ path }) {
      const output = scratch.path('program');
      await runTool([...compiler, ...options, path, '-o', output, '-lm']);
      return () => launch([...emulator, output, ...args], { stdin, timeout });
    },
  };
}

/** Our own unchecked module, checked by Binaryen's pass and optimised after it. */
export function safeHeap(name: string, wasmOpt: string, arena: Arena): Contender {
  const { flags, scratch } = arena;
  const heapEnd = scratch.unpack('kernels/sbrk-pointer.c');
  return {
    name,
    async prepare({ path }) {
      const { wasm } = await compile([path, heapEnd], {
        arch: 'none',
        flags: [...flags, '-O2'],
        cache: scratch.cache,
      });
      const output = scratch.path('safe.wasm');
      await runTool([
        wasmOpt,
        scratch.write('plain.wasm', wasm),
        '--strip-dwarf',
        '--safe-heap',
        '-O2',
        '-o',
        output,
      ]);
      const checked = readFileSync(output);
      return async () => runSafeHeap(checked, arena);
    },
  };
}

function runSafeHeap(wasm: Uint8Array<ArrayBuffer>, { args, stdin = new Uint8Array() }: Arena): Finished {
  const start = performance.now();
  const streams = capturedStreams(stdin);
  const descriptors = ([0, 1, 2] as const).map((descriptor) => new StandardStream(descriptor, streams));
  const wasi = createWasi(['program', ...args], [], descriptors);
  const fault = (): never => {
    throw new Error('the pass reports a bad access');
  };
  let status = 0;
  // Our modules ask for their loops to be optimised at once. This gives the peer the same.
  setFlagsFromString('--no-liftoff');
  try {
    const imports = { wasi_snapshot_preview1: wasi.wasiImport, env: { segfault: fault, alignfault: fault } };
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(wasm), imports);
    wasi.inst = { exports: { memory: exports.memory as WebAssembly.Memory } };
    (exports._start as () => void)();
  } catch (error) {
    if (!(error instanceof WASIProcExit)) throw new Unfit((error as Error).message);
    status = error.code & 0xff;
  } finally {
    setFlagsFromString('--liftoff');
  }
  const nanoseconds = (performance.now() - start) * 1e6;
  return {
    nanoseconds,
    status,
    stdout: decodeText(streams.output(1)),
    stderr: decodeText(streams.output(2)),
  };
}
