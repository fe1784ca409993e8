import { UnalignError } from '../errors.js';
import { CALLER, HOOK_TABLE, STACK_POINTER } from '../instrument/contract.js';

/** An instrumented module's exports. Imports need it before it exists, so it is attached later. */
export class Guest {
  exports!: WebAssembly.Exports;
  memory!: WebAssembly.Memory;
  hooks!: WebAssembly.Table;
  table?: WebAssembly.Table;
  stackPointer?: WebAssembly.Global;
  caller?: WebAssembly.Global;
  private words = new DataView(new ArrayBuffer(0));

  attach({ exports }: WebAssembly.Instance): void {
    if (typeof exports._start !== 'function' || !(exports.memory instanceof WebAssembly.Memory)) {
      throw new UnalignError('the module is not a WASI command: it must export _start and memory');
    }
    this.exports = exports;
    this.memory = exports.memory;
    this.hooks = exports[HOOK_TABLE] as WebAssembly.Table;
    this.table = exports.__indirect_function_table as WebAssembly.Table | undefined;
    this.stackPointer = exports[STACK_POINTER] as WebAssembly.Global | undefined;
    this.caller = exports[CALLER] as WebAssembly.Global | undefined;
  }

  /** Growing the memory empties the views of it. */
  get view(): DataView {
    if (this.words.buffer.byteLength === 0) this.words = new DataView(this.memory.buffer);
    return this.words;
  }

  readWords(address: number, count: number): number[] {
    return Array.from({ length: count }, (_, index) => this.view.getInt32((address >>> 0) + 4 * index, true));
  }

  writeWords(address: number, words: readonly number[]): void {
    words.forEach((word, index) => this.view.setInt32((address >>> 0) + 4 * index, word, true));
  }
}
