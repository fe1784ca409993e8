import { UnalignError } from '../../errors.js';
import { parseCall, splitList, topLevelIndex, typeOf, type Call } from './syntax.js';

/** How a function is really defined, in LLVM's types. A variadic one's `params` are the fixed ones. */
export interface Signature {
  result: string;
  params: string[];
  variadic: boolean;
}

export interface UnitSymbols {
  /** Variadic functions that the unit defines. */
  variadic: Record<string, Signature>;
  /** Functions that it calls with no prototype in sight. */
  unprototyped: string[];
}

const FUNCTION = /^(define|declare) .*?(\w+|\}) @([-\w$.]+)\(/;
const COUNTER = /^@unaligned_access_count = external (?:\w+ )*global i32/;

/** Makes old C link and run as it does on a real machine, where nothing checks a function's type. */
export class Linkage {
  readonly symbols: UnitSymbols = { variadic: {}, unprototyped: [] };
  private entry = '';
  private temporaries = 0;

  /** `definitions` are those that the unit's own declarations were found to disagree with. */
  constructor(private readonly definitions: ReadonlyMap<string, Signature>) {}

  /** To be added to the module. */
  get text(): string {
    return this.entry;
  }

  global(line: string): string {
    if (COUNTER.test(line)) return '@unaligned_access_count = weak global i32 0, align 4';
    // Tentative definitions in several files are one variable. WebAssembly has no common symbols.
    return line.replace(/^(\S+) = common /, '$1 = weak ');
  }

  header(line: string): string {
    const [head, keyword, result, name] = FUNCTION.exec(line) ?? [];
    if (!head) return line;
    const params = splitList(line.slice(head.length, topLevelIndex(line, ')', head.length))).map(typeOf);
    const variadic = params.at(-1) === '...';
    if (keyword === 'declare') {
      if (variadic && params.length === 1) this.symbols.unprototyped.push(name);
      const definition = this.definitions.get(name);
      return definition ? `declare ${definition.result} @${name}(${parameterList(definition)})` : line;
    }
    if (variadic && !line.includes(' internal ')) {
      this.symbols.variadic[name] = { result, params: params.slice(0, -1), variadic };
    }
    const isUsualMain = result === 'i32' && params.length === (name === 'main' ? 0 : 2);
    if (/^(?:main|__main_argc_argv)$/.test(name) && !isUsualMain)
      this.entry = entryPoint(name, result, params);
    return line;
  }

  /** Converts the arguments and the result of a call to those of the definition. */
  call(line: string): string {
    const call = this.definitions.size > 0 ? parseCall(line) : undefined;
    const definition = call && this.definitions.get(call.callee);
    if (!call || !definition) return line;

    const steps: string[] = [];
    const fixed = definition.params.map((type, index) => {
      const given = call.args[index]?.replace(/ (?:noundef|signext|zeroext|nonnull)\b/g, '');
      if (given === undefined) return `${type} zeroinitializer`;
      if (typeOf(given) === type || /byval|sret/.test(given)) return given;
      const converted = this.temporary();
      steps.push(`  ${converted} = ${conversion(given, type, call)}`);
      return `${type} ${converted}`;
    });
    const args = [...fixed, ...(definition.variadic ? call.args.slice(fixed.length) : [])].join(', ');
    const [, target, expected] = /^ {2}(?:(\S+) = )?call .*?(\w+) (?:\(.*\) )?$/.exec(call.head) ?? [];
    const invocation = `call ${definition.result} (${parameterList(definition)}) @${call.callee}(${args})${call.tail}`;
    if (definition.result === 'void') {
      steps.push(`  ${invocation}`, ...(target ? [`  ${target} = freeze ${expected} zeroinitializer`] : []));
    } else {
      const result = this.temporary();
      steps.push(`  ${result} = ${invocation}`);
      if (target) steps.push(`  ${target} = ${conversion(`${definition.result} ${result}`, expected, call)}`);
    }
    return steps.join('\n');
  }

  private temporary(): string {
    return `%unalign.${this.temporaries++}`;
  }
}

function parameterList({ params, variadic }: Signature): string {
  return [...params, ...(variadic ? ['...'] : [])].join(', ');
}

function conversion(value: string, to: string, { callee }: Call): string {
  const from = typeOf(value);
  const [fromBits, toBits] = [from, to].map((type) => Number(/^i(\d+)$/.exec(type)?.[1]));
  const convert = (opcode: string): string => `${opcode} ${value} to ${to}`;
  if (from === to) return convert('bitcast');
  if (fromBits && toBits) return convert(fromBits < toBits ? 'sext' : 'trunc');
  if (from === 'ptr' && toBits) return convert('ptrtoint');
  if (fromBits && to === 'ptr') return convert('inttoptr');
  throw new UnalignError(
    `${callee} is declared with other types than it is defined with, and floating-point values would be lost; ` +
      'give it a prototype',
  );
}

/** The C library starts only `int main(void)` and `int main(int, char **)`. */
function entryPoint(name: string, result: string, params: string[]): string {
  const args = ['i32 %count', 'ptr %arguments', 'ptr %environment'].slice(0, params.length).join(', ');
  return `
define hidden i32 @__main_argc_argv(i32 %count, ptr %arguments) {
  %environment = call ptr @__wasilibc_get_environ()
  ${result === 'void' ? '' : '%status = '}call ${result} @${name}(${args}) noinline
  ret i32 ${result === 'i32' ? '%status' : '0'}
}
declare ptr @__wasilibc_get_environ()
`;
}
