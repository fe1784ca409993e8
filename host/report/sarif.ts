import type { Location, Log, Result } from 'sarif';
import type { Frame, Site } from '../process/result.js';
import { describeAccess, describeAddress, describeObject, notesFor, sourceFixFor } from './advice.js';
import { SourceLines, type ReadSource } from './source-line.js';
import { counted } from './terminal.js';

const RULE = 'misaligned-access';

export interface SarifOptions {
  version: string;
  readSource: ReadSource;
  /** A file's URI: relative to the repository if it lies there. */
  uriOf(file: string): string;
}

/** The sites as a SARIF 2.1.0 log, for code scanning. */
export function toSarif(sites: Site[], { version, readSource, uriOf }: SarifOptions): Log {
  const lines = new SourceLines(readSource);

  function locationOf(frame: Frame): Location {
    const logicalLocations = [{ fullyQualifiedName: frame.function, kind: 'function' }];
    if (frame.file === null) return { logicalLocations };
    // SARIF counts UTF-16 units where DWARF counts bytes.
    const startColumn = frame.column ? (lines.at(frame)?.before.length ?? frame.column - 1) + 1 : undefined;
    const region = frame.line ? { startLine: frame.line, startColumn } : undefined;
    return { physicalLocation: { artifactLocation: { uri: uriOf(frame.file) }, region }, logicalLocations };
  }

  function resultOf(site: Site): Result {
    const source = lines.at(site);
    const sentences = [
      `${describeAccess(site)}, ${counted(site.count, 'time')}`,
      `address ${describeAddress(site)}${site.object ? `: ${describeObject(site.object)}` : ''}`,
      ...notesFor(site, source),
      `to fix it, ${sourceFixFor(site, source)}`,
    ];
    const text = sentences.map((sentence) => `${sentence[0].toUpperCase()}${sentence.slice(1)}.`).join(' ');
    return {
      ruleId: RULE,
      level: site.outcome === 'tolerated' ? 'warning' : 'error',
      // Brackets would make links, and braces placeholders.
      message: { text: text.replace(/[[\]\\]/g, '\\$&').replace(/[{}]/g, '$&$&') },
      occurrenceCount: site.count,
      locations: [locationOf(site)],
      stacks: [{ frames: site.stack.map((frame) => ({ location: locationOf(frame) })) }],
    };
  }

  const shortDescription = { text: 'A load or store that traps on a strict-alignment machine' };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'unalign', version, rules: [{ id: RULE, shortDescription }] } },
        columnKind: 'utf16CodeUnits',
        results: sites.map(resultOf),
      },
    ],
  };
}
