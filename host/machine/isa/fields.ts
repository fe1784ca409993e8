// An instruction word taken apart, for people to read.
import { type Decoded, operandText } from './disassemble.js';
import { bankOf, bitsOf, type InstructionSet, type OperandName } from './form.js';

export interface Field {
  /** The manual's name for opcode bits, or the operand's role. */
  name: string;
  /** The lowest bit, counting from the least significant. */
  at: number;
  /** In binary. */
  bits: string;
  /** What the whole operand comes to; empty for opcode bits and for an operand's later parts. */
  meaning: string;
}

/** From the most significant bit down. Bits that the machine ignores are left out. */
export function fieldsOf(set: InstructionSet, { word, form, operands }: Decoded): Field[] {
  const fields = new Map<number, Field>();
  const add = (name: string, at: number, length: number, meaning: string): void => {
    fields.set(at, { name, at, bits: bitsOf(word, at, length).toString(2).padStart(length, '0'), meaning });
  };
  for (const [name, at, length] of form.opcodes) add(name, at, length, '');
  for (const name of Object.keys(form.fields) as OperandName[]) {
    const value = operands[name]!;
    const meaning = name === 'space' && value === 0 ? 'by the base' : operandText(set, form, name, value);
    form.fields[name]!.forEach(({ at, length, weight }, part) => {
      add(weight < 0 ? 'sign' : name, at, length, part === 0 ? meaning : '');
    });
  }
  return [...fields.values()].sort((a, b) => b.at - a.at);
}

/** The names of the registers that the instruction reads or writes, NaT bits aside. */
export function registersOf(set: InstructionSet, { form, operands }: Decoded): string[] {
  const named = (['predicate', 'space'] as const).filter((name) => operands[name]);
  const used = (['base', 'index', 'data', 'second'] as const).filter((name) => name in operands);
  const names = [...named, ...used].map((name) => set.registerName(bankOf(form, name), operands[name]!));
  const implied =
    /\.(spill|fill)/.test(form.names[0]) && bankOf(form, 'data') === 'general' ? ['ar.unat'] : [];
  return [
    ...new Set([...names.map((name) => name.replace('%', '')), ...(form.syntax.match(/ar\.\w+/) ?? implied)]),
  ];
}
