// A task gets a worker to itself, since the only way to stop a loop is to end its worker.
import type { CompilerFiles } from './download.js';
import type { Request, Response, Tasks } from './worker.js';

interface TaskOptions<Name extends keyof Tasks> {
  signal: AbortSignal;
  onEvent?: Parameters<Tasks[Name]>[1];
  compiler?: CompilerFiles;
}

const idle: Worker[] = [];
const hasCompiler = new WeakSet<Worker>();

const spawn = (): Worker => new Worker('worker.js');

/** Starts a worker ahead of its first task. */
export function warmUp(): void {
  const worker = spawn();
  worker.onerror = () => idle.splice(0);
  idle.push(worker);
}

export function inWorker<Name extends keyof Tasks>(
  task: Name,
  input: Parameters<Tasks[Name]>[0],
  { signal, onEvent, compiler }: TaskOptions<Name>,
): Promise<Awaited<ReturnType<Tasks[Name]>>> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const worker = idle.pop() ?? spawn();
    const discard = (reason: unknown): void => {
      worker.onmessage = null;
      worker.terminate();
      reject(reason);
    };
    const abort = (): void => discard(signal.reason);
    signal.addEventListener('abort', abort);
    worker.onerror = () => discard(new Error('worker.js could not be loaded; is the server still running?'));
    worker.onmessage = ({ data }: MessageEvent<Response>) => {
      if ('event' in data) return onEvent?.(data.event as never);
      signal.removeEventListener('abort', abort);
      idle.push(worker);
      if ('reply' in data) resolve(data.reply as never);
      else reject(new Error(data.failure));
    };
    const request: Request = { task, input, compiler: hasCompiler.has(worker) ? undefined : compiler };
    if (compiler) hasCompiler.add(worker);
    worker.postMessage(request);
  });
}
