import type { LayoutResult } from '../../layout/model.js';
import { decodeText } from '../../text.js';
import { MANIFEST } from '../manifest.js';
import { download, downloadCompiler, type CompilerFiles } from './download.js';
import { keyOf, precompiledJobs, readProgram, type Job } from './jobs.js';
import { inWorker } from './workers.js';

const MAX_REMEMBERED = 64;

/** Does a job in the cheapest way: from memory, from the site's files, or else with Clang. */
export class Compiler {
  private readonly shipped = new Map(
    precompiledJobs(MANIFEST.lessons).map((job, index) => [keyOf(job), index]),
  );
  private readonly remembered = new Map<string, Uint8Array>();
  private files?: Promise<CompilerFiles>;

  /** `progress` is told the bytes downloaded, and undefined when the download is over. */
  constructor(private readonly progress: (bytes?: number) => void) {}

  /** A download that fails is tried again by the next call. */
  load(): Promise<CompilerFiles> {
    if (!this.files) {
      let isOver = false;
      this.progress(0);
      this.files = downloadCompiler((bytes) => isOver || this.progress(bytes)).finally(() => {
        isOver = true;
        this.progress();
      });
      this.files.catch(() => (this.files = undefined));
    }
    return this.files;
  }

  async program(job: Job, signal: AbortSignal): Promise<ReturnType<typeof readProgram>> {
    return readProgram(await this.perform(job, signal));
  }

  async layout(job: Job, signal: AbortSignal): Promise<LayoutResult> {
    return JSON.parse(decodeText(await this.perform(job, signal)));
  }

  private async perform(job: Job, signal: AbortSignal): Promise<Uint8Array> {
    const key = keyOf(job);
    const bytes =
      this.remembered.get(key) ?? (await this.fetchShipped(key)) ?? (await this.compile(job, signal));
    this.remembered.set(key, bytes);
    if (this.remembered.size > MAX_REMEMBERED) this.remembered.delete(this.remembered.keys().next().value!);
    signal.throwIfAborted();
    return bytes;
  }

  private async fetchShipped(key: string): Promise<Uint8Array | undefined> {
    if (!this.shipped.has(key)) return undefined;
    const response = await download(`${MANIFEST.precompiled}/${this.shipped.get(key)}.bin`);
    return new Uint8Array(await response.arrayBuffer());
  }

  private async compile(job: Job, signal: AbortSignal): Promise<Uint8Array> {
    return inWorker('compile', job, { signal, compiler: await this.load() });
  }
}
