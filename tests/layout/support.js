import { parseFlags } from '../../host/compile/flags.js';
import { createFrontend } from '../../host/compile/frontend.js';
import { memoryTree } from '../../host/compile/memory-tree.js';
import { layoutFile } from '../../host/layout/index.js';
import { loadToolchain } from '../../host/node/llvm.js';

const toolchain = await loadToolchain();

function workplace(source, { name = 'unit.c', arch = 'pa-risc', os = 'hpux', flags = [], headers = {} }) {
  const settings = { arch, os, placement: 'boundary', flags: parseFlags(flags) };
  return [name, settings, toolchain, memoryTree({ [name]: source, ...headers })];
}

export const frontendFor = (source, options = {}) => createFrontend(...workplace(source, options));

/** The result of `layout`, with its records also under `named`. */
export function layOut(source, options = {}) {
  const result = layoutFile(...workplace(source, options), options.modes);
  return { ...result, named: Object.fromEntries(result.records.map((record) => [record.name, record])) };
}

/** As HP's guides print a layout: `0 2.0 4 = 6/2`, where `b.n` is byte b, bit n. */
export function sketch({ fields, size, align }) {
  const places = fields.map(({ offset, bitOffset }) =>
    bitOffset === undefined ? offset : `${offset}.${bitOffset % 8}`,
  );
  return `${places.join(' ')} = ${size}/${align}`;
}

export function sketches({ records }) {
  return Object.fromEntries(records.map((record) => [record.name, sketch(record)]));
}
