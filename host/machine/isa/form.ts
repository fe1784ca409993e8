// How an encoding is written down. The assembler, the disassembler and the core all read these records.
import { Format, Operation, Tolerance, Update } from '../abi.js';

/** A run of bits, counted from the least significant. It adds `weight` times its value to an operand. */
export interface BitRun {
  at: number;
  length: number;
  weight: number;
}

export type OperandName =
  'predicate' | 'data' | 'second' | 'base' | 'index' | 'displacement' | 'space' | 'hint';
export type Fields = Partial<Record<OperandName, BitRun[]>>;
export type Operands = Partial<Record<OperandName, number>>;

/** Opcode bits: the manual's name for them, where they are and what they must hold. */
export type Opcode = [name: string, at: number, length: number, value: number];

/** One instruction, with every completer that changes its meaning. */
export interface Form {
  /** The disassembler prints the first. */
  names: string[];
  /** The operands, with `{name}` for each field and `{literal}` for `literal`. */
  syntax: string;
  opcodes: Opcode[];
  fields: Fields;
  /** Completers for the `hint` field, by value. They have no effect on the result. */
  hints: Record<number, string>;
  operation: Operation;
  format: Format;
  /** Bytes moved. */
  size: number;
  /** The instruction traps unless its address is a multiple of this. */
  alignment: number;
  tolerance: Tolerance;
  update: Update;
  /** How far the index is shifted left. */
  scale: number;
  /** A number that the opcode implies: the addend of fetchadd, the increment of a pair load. */
  literal: number;
  traits: number;
}

export type Bank = 'general' | 'float' | 'half' | 'space' | 'predicate';

export interface InstructionSet {
  title: string;
  wordBits: number;
  /** The assembler takes the first that fits, as GNU as does. */
  forms: Form[];
  /** Bits that tell most forms apart: the core's decoder indexes by them. */
  key: BitRun[];
  registerName(bank: Bank, number: number): string;
  /** Takes lower case. Undefined if the text names no register of that bank. */
  parseRegister(bank: Bank, text: string): number | undefined;
  /** Says what a word is that matches no form. */
  describeOther(word: number): string;
  /** Mnemonics that touch memory but that we leave out, with the reason. */
  unsupported: [RegExp, string][];
}

export function run(at: number, length: number, weight = 1): BitRun {
  return { at, length, weight };
}

/** Words have up to 41 bits, which is too many for the bit operators. */
export function bitsOf(word: number, at: number, length: number): number {
  return Math.floor(word / 2 ** at) % 2 ** length;
}

export function valueOf(word: number, runs: BitRun[]): number {
  return runs.reduce((sum, { at, length, weight }) => sum + bitsOf(word, at, length) * weight, 0);
}

export function hasOpcodes(word: number, { opcodes }: Form): boolean {
  return opcodes.every(([, at, length, value]) => bitsOf(word, at, length) === value);
}

/** Joins the parts of a form. Later parts win, except that opcodes, fields and traits add up. */
export function form(...parts: Partial<Form>[]): Form {
  const whole: Form = {
    names: [],
    syntax: '',
    opcodes: [],
    fields: {},
    hints: {},
    operation: Operation.Load,
    format: Format.Integer,
    size: 1,
    alignment: 0,
    tolerance: Tolerance.None,
    update: Update.Never,
    scale: 0,
    literal: 0,
    traits: 0,
  };
  for (const { opcodes = [], fields, traits = 0, ...rest } of parts) {
    Object.assign(whole, rest);
    Object.assign(whole.fields, fields);
    whole.opcodes.push(...opcodes);
    whole.traits |= traits;
  }
  whole.alignment ||= whole.size;
  return whole;
}

export function bankOf({ format }: Form, operand: OperandName): Bank {
  if (operand === 'space' || operand === 'predicate') return operand;
  if (operand === 'base' || operand === 'index' || format <= Format.IntegerSpill) return 'general';
  return format === Format.FloatHalf ? 'half' : 'float';
}
