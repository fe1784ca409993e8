import { UnalignError } from '../errors.js';
import { createPlanner } from './access.js';
import { assemble } from './assemble.js';
import { HOOK_TABLE, STACK_POINTER, type InstrumentOptions } from './contract.js';
import { decodeBody } from './decode.js';
import { frameSize } from './frame-size.js';
import { Helpers } from './helpers.js';
import { MAP_SECTION, MapBuilder } from './module-map.js';
import { External, readModule, type Module } from './module.js';
import { damaged } from './reader.js';
import { Rewriter, type Context } from './rewrite.js';
import { Writer } from './writer.js';

export { readMap } from './module-map.js';
export { MAX_MODULE_SIZE } from './module.js';

/** All later steps rely on this. It also keeps a stray index from reaching what we append. */
function validate(module: Module): void {
  const names = [...module.names, ...module.customSections].map(({ name }) => name);
  if ([MAP_SECTION, HOOK_TABLE, STACK_POINTER].some((name) => names.includes(name))) {
    throw new UnalignError('the WebAssembly module is already instrumented');
  }
  const bytes = module.bytes as Uint8Array<ArrayBuffer>;
  if (WebAssembly.validate(bytes)) return;
  // An unknown instruction is the better explanation, if there is one.
  module.bodies.forEach(decodeBody);
  try {
    new WebAssembly.Module(bytes);
  } catch (error) {
    throw damaged((error as Error).message.replace('WebAssembly.Module(): ', ''));
  }
  throw damaged('it does not validate');
}

function findWatched({ names }: Module, watch: string[] = []): Map<number, number> {
  const found = names.filter(({ of, name }) => of === External.Function && watch.includes(name));
  return new Map(found.map(({ index, name }) => [index, watch.indexOf(name)]));
}

function findStackPointer({ names, globals }: Module): number | undefined {
  const index = names.find(({ of, name }) => of === External.Global && name === '__stack_pointer')?.index;
  return index !== undefined && globals[index]?.mutable ? index : undefined;
}

/** Returns the module with a check before every access that could be misaligned. */
export function instrument(wasm: Uint8Array, options: InstrumentOptions): Uint8Array<ArrayBuffer> {
  const module = readModule(wasm);
  validate(module);
  const stackPointer = findStackPointer(module);
  const context: Context = {
    module,
    options,
    plan: createPlanner(options, module.codeStart),
    helpers: new Helpers(module, options),
    map: new MapBuilder(),
    watched: findWatched(module, options.watch),
    code: new Writer(),
  };
  const functions = module.bodies.map((reader, index) => {
    const body = decodeBody(reader);
    const unlikely = new Rewriter(context, module.importedFunctions + index, body).run();
    return { unlikely, frameSize: frameSize(body.instructions, stackPointer) };
  });
  return assemble(context, functions, stackPointer);
}
