import { WASIProcExit, type Fd, type WASI } from '@bjorn3/browser_wasi_shim';
import { NULL_PAGE_SIZE, STACK_SIZE } from '../build-record.js';
import { UnalignError } from '../errors.js';
import { Hook, type ModuleMap } from '../instrument/contract.js';
import { readMap } from '../instrument/module-map.js';
import { createWasi } from '../wasi.js';
import { activationsOf, backtrace, withDeepStacks } from './backtrace.js';
import type { Executable } from './executable.js';
import { Faults } from './faults.js';
import { Findings } from './findings.js';
import { Guest } from './guest.js';
import { Heap } from './heap.js';
import { hostFunction } from './host-function.js';
import { resolveImports } from './imports.js';
import { LinuxKernel } from './linux-kernel.js';
import { ObjectFinder } from './objects.js';
import { EXIT, gateStatus, hexAddress, type Death, type RunResult } from './result.js';
import { Signals } from './signals.js';
import { StandardStream, type Streams } from './streams.js';
import { Termination, terminationOf } from './termination.js';

/** The world outside a guest. */
export interface Surroundings {
  /** The program's name, then its arguments. */
  args: string[];
  /** Each `NAME=VALUE`. */
  environment?: string[];
  streams: Streams;
  /** Gives the guest its files. With none, every open fails. */
  mount?(wasi: WASI): Fd;
}

/** One run of a program. */
export class Process {
  private readonly guest = new Guest();
  private readonly map: ModuleMap;
  private readonly signals: Signals;
  private readonly findings: Findings;
  private readonly faults: Faults;
  private readonly wasi: WASI;

  /** `module` is the executable, instrumented with its own `instrumentOptions`. */
  constructor(
    private readonly executable: Executable,
    module: WebAssembly.Module,
    { args, environment = [], streams, mount }: Surroundings,
  ) {
    const { guest } = this;
    const { target, settings } = executable;
    const map = (this.map = readMap(module));
    const signals = (this.signals = new Signals(target, guest));
    const kernel = target.os === 'linux' ? new LinuxKernel(args[0], guest) : undefined;
    if (settings.fixup) signals.armFixup();

    const standard = ([0, 1, 2] as const).map((descriptor) => new StandardStream(descriptor, streams));
    const wasi = (this.wasi = createWasi(args, environment, standard));
    if (mount) wasi.fds.push(mount(wasi));
    guest.attach(
      instantiate(
        module,
        resolveImports(module, wasi.wasiImport, { ...signals.imports, ...kernel?.imports }),
      ),
    );
    wasi.inst = { exports: { memory: guest.memory } };

    const heap = new Heap();
    const objects = new ObjectFinder(executable, map, heap, guest.stackPointer);
    const findings = (this.findings = new Findings(executable, map, guest.memory, objects, guest.caller));
    const faults = (this.faults = new Faults({ executable, map, guest, signals, kernel, findings, streams }));
    guest.hooks.set(Hook.Access, faults.cpu.access);
    guest.hooks.set(
      Hook.NullAccess,
      hostFunction(2, (site, address) => faults.nullAccess(site, address)),
    );
    guest.hooks.set(
      Hook.Returned,
      hostFunction(6, (call, allocator, first, second, _third, result) =>
        heap.record(allocator, guest.caller?.value || call, result, first, second),
      ),
    );
  }

  run(): RunResult {
    return withDeepStacks(() => {
      try {
        (this.guest.exports._start as () => void)();
        return this.result(0, null);
      } catch (error) {
        return error instanceof WASIProcExit
          ? this.result(error.code & 0xff, null)
          : this.died(error as Error);
      }
    });
  }

  /** For calling the program's own functions once `run` has returned. */
  get exports(): WebAssembly.Exports {
    return this.guest.exports;
  }

  get fixups(): number {
    return this.faults.fixups;
  }

  /** The result so far of a run that was cut off from outside. */
  stopped(reason: 'timeout' | 'interrupt', cause: string): RunResult {
    return this.result(EXIT[reason], reason === 'interrupt' ? 'SIGINT' : null, { reason, cause, stack: [] });
  }

  /** Writes out what the C library has buffered. A real machine would lose it, but it shows how far a run got. */
  flush(): void {
    const { exports, stackPointer } = this.guest;
    if (!this.executable.record) return;
    try {
      if (stackPointer) stackPointer.value = STACK_SIZE;
      (exports.fflush as (stream: number) => number)(0);
    } catch {
      // The program has wrecked its streams, or their reader is gone.
    }
  }

  /** Closes the files that the program left open. */
  close(): void {
    for (const descriptor of this.wasi.fds) descriptor?.fd_close();
  }

  private died(error: Error): RunResult {
    const stack = backtrace(activationsOf(error, this.map), this.executable.symbols);
    const overflowed =
      this.executable.record !== undefined && this.guest.stackPointer?.value < 2 * NULL_PAGE_SIZE;
    const end = terminationOf(error, stack[0]?.function === 'abort', overflowed);
    if (!end) throw error;
    const address = end.address === undefined ? undefined : hexAddress(end.address);
    const status = end.signal ? EXIT.signalBase + this.signals.names.indexOf(end.signal) : EXIT.toolFailure;
    const result = this.result(status, end.signal, {
      reason: end.reason,
      cause: end.message,
      address,
      stack,
    });
    this.flush();
    return result;
  }

  private result(status: number, signal: string | null, death?: Death): RunResult {
    const { sites } = this.findings;
    const fatal = sites.findIndex(({ outcome }) => outcome === 'fatal');
    const outcome = {
      programStatus: status,
      signal,
      fixups: this.faults.fixups,
      sites,
      death: death && fatal >= 0 ? { ...death, site: fatal } : death,
      notes: [],
    };
    return { exitCode: this.executable.settings.mode === 'check' ? gateStatus(outcome) : status, ...outcome };
  }
}

function instantiate(module: WebAssembly.Module, imports: WebAssembly.Imports): WebAssembly.Instance {
  try {
    return new WebAssembly.Instance(module, imports);
  } catch (error) {
    const cause = error instanceof Termination ? error.message : String(error);
    throw new UnalignError(`the module cannot start: ${cause}`);
  }
}
