import type { Compiler } from './engine/compiler.js';
import { programJob } from './engine/jobs.js';
import type { RunReply } from './engine/run.js';
import { inWorker } from './engine/workers.js';
import type { Experiment } from './settings.js';

export interface Run {
  experiment: Experiment;
  phase: 'compiling' | 'running' | 'stopped' | 'failed' | 'done';
  /** What the compiler said, or why the run failed. */
  messages: string;
  output: string;
  reply?: RunReply;
}

export const isBusy = (run?: Run): boolean => run?.phase === 'compiling' || run?.phase === 'running';

/** Keeps the latest run. Starting one abandons the one before. */
export class Runner {
  current?: Run;
  private controller = new AbortController();

  constructor(
    private readonly compiler: Compiler,
    private readonly listener: { onPhase(): void; onOutput(text: string): void },
  ) {}

  async start(experiment: Experiment): Promise<void> {
    this.clear();
    const { signal } = this.controller;
    const run: Run = (this.current = { experiment, phase: 'compiling', messages: '', output: '' });
    const advance = (changes: Partial<Run>): void => {
      if (signal.aborted) return;
      Object.assign(run, changes);
      this.listener.onPhase();
    };
    const onEvent = (text: string): void => {
      run.output += text;
      this.listener.onOutput(text);
    };
    advance({});
    try {
      const { wasm, warnings } = await this.compiler.program(programJob(experiment), signal);
      advance({ phase: 'running', messages: warnings });
      const request = { wasm, name: experiment.file.split('.')[0], fixup: experiment.settings.fixup };
      advance({ phase: 'done', reply: await inWorker('run', request, { signal, onEvent }) });
    } catch (error) {
      advance({ phase: 'failed', messages: (error as Error).message });
    }
  }

  stop(): void {
    if (!isBusy(this.current)) return;
    this.controller.abort();
    this.current!.phase = 'stopped';
    this.listener.onPhase();
  }

  clear(): void {
    this.controller.abort();
    this.controller = new AbortController();
    this.current = undefined;
  }
}
