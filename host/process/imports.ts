import { UnalignError } from '../errors.js';
import { refusalOf } from '../unsupported.js';
import { Termination } from './termination.js';

type Functions = Record<string, (...args: never[]) => unknown>;

const WASI_MODULE = 'wasi_snapshot_preview1';

/** Links a guest to WASI and to our own functions. What is not supported is refused when it is called. */
export function resolveImports(
  module: WebAssembly.Module,
  wasi: Functions,
  own: Functions,
): WebAssembly.Imports {
  const imports: WebAssembly.Imports = Object.create(null);
  for (const { module: from, name, kind } of WebAssembly.Module.imports(module)) {
    const refusal = refusalOf(name.replace(/^__wrap_/, ''));
    const offered = from === WASI_MODULE ? wasi : from === 'env' ? own : {};
    const implementation = refusal ? refuse(refusal) : Object.hasOwn(offered, name) && offered[name];
    if (!implementation || kind !== 'function') {
      throw new UnalignError(`the module imports ${from}.${name}, which is not part of WASI preview 1`);
    }
    (imports[from] ??= Object.create(null))[name] = implementation;
  }
  return imports;
}

function refuse(refusal: string): () => never {
  return () => {
    throw new Termination('unsupported', refusal);
  };
}
