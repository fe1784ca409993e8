import { NULL_PAGE_SIZE } from '../build-record.js';
import { UnalignError } from '../errors.js';
import type { Access, Planner } from './access.js';
import type { InstrumentOptions } from './contract.js';
import type { Body, Instruction } from './decode.js';
import { operandsOf, type Helpers } from './helpers.js';
import type { MapBuilder } from './module-map.js';
import { signatureOf, type Module } from './module.js';
import { Op, Type } from './opcodes.js';
import { moveInPieces } from './pieces.js';
import { Writer } from './writer.js';

/** Limits that the WebAssembly JavaScript interface sets for every engine. */
const MAX_LOCALS = 50_000;
const MAX_BODY_SIZE = 7_654_321;
/** One for an address and one for a value of each type. */
const MAX_TEMPORARIES = 6;

/** What the functions of one module share. */
export interface Context {
  module: Module;
  options: InstrumentOptions;
  plan: Planner;
  helpers: Helpers;
  map: MapBuilder;
  /** From function index to index in `options.watch`. */
  watched: Map<number, number>;
  /** The bodies so far, each after its size. */
  code: Writer;
}

/** Rewrites one function, copying whatever needs no change. */
export class Rewriter {
  private readonly out = new Writer();
  private readonly firstTemporary: number;
  private readonly temporaries: Type[] = [];
  private readonly spans: { at: number; original: number; copied: boolean }[] = [];
  private readonly unlikely: number[] = [];
  /** The original bytes before this position have been dealt with. */
  private copiedTo: number;

  constructor(
    private readonly context: Context,
    private readonly functionIndex: number,
    private readonly body: Body,
  ) {
    this.firstTemporary = signatureOf(context.module, functionIndex).params.length + body.localCount;
    this.copiedTo = body.instructions[0].start;
  }

  /** Appends the body to the code, and returns the offsets in it of branches that are rarely taken. */
  run(): number[] {
    const { instructions } = this.body;
    for (const instruction of instructions) this.rewrite(instruction);
    this.copyUpTo(instructions.at(-1)!.end);
    return this.finish();
  }

  private finish(): number[] {
    const { code, map, module } = this.context;
    const locals = new Writer()
      .u32(this.body.localGroups + this.temporaries.length)
      .bytes(this.body.localBytes);
    for (const type of this.temporaries) locals.u32(1).byte(type);
    const size = locals.length + this.out.length;
    if (size > MAX_BODY_SIZE) {
      throw new UnalignError(
        `function ${this.functionIndex} is too large: with checks it is over WebAssembly's limit of ${MAX_BODY_SIZE} bytes`,
      );
    }
    map.addSpan(code.u32(size).length, this.body.start - module.codeStart, false);
    code.bytes(locals.written);
    for (const { at, original, copied } of this.spans) {
      map.addSpan(code.length + at, original - module.codeStart, copied);
    }
    code.bytes(this.out.written);
    return this.unlikely.map((at) => locals.length + at);
  }

  private copyUpTo(end: number): void {
    if (end === this.copiedTo) return;
    this.spans.push({ at: this.out.length, original: this.copiedTo, copied: true });
    this.out.bytes(this.context.module.bytes.subarray(this.copiedTo, end));
    this.copiedTo = end;
  }

  /** What is written next takes the place of the instruction. */
  private replace({ start, end }: Instruction): Writer {
    this.copyUpTo(start);
    this.spans.push({ at: this.out.length, original: start, copied: false });
    this.copiedTo = end;
    return this.out;
  }

  private bytesOf({ start, end }: Instruction): Uint8Array {
    return this.context.module.bytes.subarray(start, end);
  }

  /** The first temporary holds addresses, the others a value of their type. */
  private temporary(type?: Type): number {
    if (this.temporaries.length === 0) this.temporaries.push(Type.I32);
    if (type === undefined) return this.firstTemporary;
    if (!this.temporaries.includes(type, 1)) this.temporaries.push(type);
    return this.firstTemporary + this.temporaries.indexOf(type, 1);
  }

  private ifUnlikely(result: Type): void {
    this.unlikely.push(this.out.length);
    this.out.op(Op.If, result);
  }

  private rewrite(instruction: Instruction): void {
    const { op } = instruction;
    const access = this.context.plan(instruction);
    if (access) this.access(instruction, access);
    else if (op === Op.Call || op === Op.ReturnCall) this.call(instruction);
    else if (op === Op.MemoryCopy || op === Op.MemoryFill || op === Op.MemoryInit) this.bulk(instruction);
  }

  private call(instruction: Instruction): void {
    const { helpers, module, watched } = this.context;
    const watchIndex = watched.get(instruction.value);
    if (watchIndex === undefined) return;
    this.replace(instruction).constant(instruction.start - module.codeStart);
    this.out.op(instruction.op, helpers.watched(instruction.value, watchIndex));
  }

  private bulk(instruction: Instruction): void {
    const { helpers, map, module, options } = this.context;
    if (!options.trapNull) return;
    const offset = instruction.start - module.codeStart;
    const bytes = { offset, functionIndex: this.functionIndex, width: 1, size: 1, kind: 'integer' } as const;
    const site = map.addSite({ ...bytes, access: 'store' });
    if (instruction.op === Op.MemoryCopy) map.addSite({ ...bytes, access: 'load' });
    this.replace(instruction).constant(site);
    this.out.op(Op.Call, helpers.bulk(instruction.op, this.bytesOf(instruction)));
  }

  private access(instruction: Instruction, access: Access): void {
    const { helpers, map, module, options } = this.context;
    const { form, size, splitBy, kind, needs } = access;
    const offset = instruction.value;
    const site = map.addSite({
      offset: instruction.start - module.codeStart,
      functionIndex: this.functionIndex,
      access: form.access,
      width: form.width,
      size,
      splitBy,
      kind,
    });
    const checksNull = options.trapNull && offset < NULL_PAGE_SIZE;
    const inPieces = splitBy === 'hint' || form.atomic;
    if (needs === 1 && !checksNull && !inPieces) return;

    const out = this.replace(instruction);
    const lane = form.vector === 'lane' ? module.bytes[instruction.end - 1] : 0;
    const callHelper = (): Writer =>
      out.constant(offset).constant(site).op(Op.Call, helpers.access(access, lane));
    if (form.update !== undefined || this.firstTemporary + MAX_TEMPORARIES > MAX_LOCALS) {
      callHelper();
      return;
    }

    const address = this.temporary();
    const local = operandsOf(form).length > 0 ? this.temporary(form.type) : -1;
    const pushOperands = (): Writer => (local < 0 ? out.get(address) : out.get(address).get(local));
    if (local >= 0) out.op(Op.LocalSet, local);
    out.op(Op.LocalSet, address);
    if (checksNull) {
      out
        .get(address)
        .constant(NULL_PAGE_SIZE - offset)
        .op(Op.I32LtU);
      this.ifUnlikely(Type.Void);
      out.get(address).constant(offset).constant(site).op(Op.Call, helpers.nullAccess());
      out.op(Op.Unreachable).op(Op.End);
    }
    if (needs > 1) {
      out.get(address);
      if (offset % needs !== 0) out.constant(offset % needs).op(Op.I32Add);
      out.constant(needs - 1).op(Op.I32And);
      this.ifUnlikely(options.resumable && form.access === 'load' ? form.type : Type.Void);
      pushOperands();
      callHelper();
      if (options.resumable) out.op(Op.Else);
      else out.op(Op.Unreachable).op(Op.End);
    }
    if (inPieces)
      moveInPieces(out, form, splitBy === 'hint' ? size : form.width, address, offset, { local, lane });
    else pushOperands().bytes(this.bytesOf(instruction));
    if (needs > 1 && options.resumable) out.op(Op.End);
  }
}
