import { UnalignError } from '../errors.js';
import type { RecordLayout } from '../layout/model.js';
import { layout, type LayoutOptions } from '../node/layout.js';
import { renderLayoutSvg } from '../report/layout-svg.js';
import { renderLayouts } from '../report/layout-text.js';
import { printable, printableLines } from '../report/terminal.js';
import {
  checkOutputs,
  print,
  showProgress,
  STDERR,
  STDOUT,
  usesColor,
  writeJson,
  writeOutput,
} from './output.js';

interface Options extends Pick<LayoutOptions, 'arch' | 'os'> {
  mode?: string[];
  record?: string[];
  json?: string;
  svg?: string;
}

export async function layoutAction(file: string, options: Options, flags: string[]): Promise<void> {
  const { arch, os, mode, json, svg } = options;
  if (json && json === svg) throw new UnalignError('--json and --svg need different files');
  checkOutputs([json, svg], [file]);
  showProgress(`Laying out ${file}`);
  const result = await layout(file, { arch, os, flags, modes: mode }).finally(showProgress);
  const records = options.record?.flatMap((name) => named(result.records, name, file)) ?? result.records;

  print(STDERR, result.warnings.map((warning) => `${printableLines(warning)}\n`).join(''));
  if (json !== '-' && svg !== '-') {
    const text = renderLayouts(records, { color: usesColor(STDOUT) });
    print(STDOUT, text || `${printable(file)} has no struct, union or class to show.\n`);
  }
  if (json) writeJson(json, { ...result, records });
  if (svg) writeOutput(svg, renderLayoutSvg(records));
}

/** A template's name stands for all its instances. */
function named(records: RecordLayout[], name: string, file: string): RecordLayout[] {
  const wanted = name.replace(/^(?:struct|union|class) /, '');
  const found = records.filter((record) => record.name === wanted || record.name.startsWith(`${wanted}<`));
  if (found.length === 0) throw new UnalignError(`${file} defines no struct, union or class named ${wanted}`);
  return found;
}
