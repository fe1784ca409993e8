import { startsLibraryCopy } from '../../library-copy.js';
import type { BuildSettings } from '../settings.js';
import { AccessRules, withoutPointerPromises } from './accesses.js';
import { Linkage, type Signature, type UnitSymbols } from './linkage.js';
import { Metadata, type SourcePlace } from './metadata.js';
import { Origins } from './origins.js';
import { Placement } from './placement.js';

export interface TargetIr {
  text: string;
  symbols: UnitSymbols;
  /** Where accesses assume less alignment than their type has. */
  underAligned: SourcePlace[];
}

/**
 * Edits Clang's unoptimised IR into what the target's compiler would have made of the program. What a check
 * needs to know is still plain here, and leaves as alignment hints.
 */
export function applyTargetRules(
  ir: string,
  settings: BuildSettings,
  definitions: ReadonlyMap<string, Signature>,
  sourceAt: (place: SourcePlace) => string,
): TargetIr {
  const metadataAt = ir.search(/^!|$(?![^])/m);
  const lines = ir.slice(0, metadataAt).split('\n');
  const metadata = new Metadata(ir.slice(metadataAt));
  const isLibraryCall = (node: string | undefined): boolean => {
    const place = metadata.placeOf(node);
    return place !== undefined && startsLibraryCopy(sourceAt(place));
  };
  const origins = new Origins();
  const placement = new Placement(settings.placement, metadata);
  const accesses = new AccessRules(settings, origins, placement, isLibraryCall);
  const linkage = new Linkage(definitions);

  const edited = lines.map((line, index) => {
    origins.read(line);
    if (line.startsWith('@')) return placement.placeGlobal(linkage.global(line));
    if (line.startsWith('define ')) placement.enterFunction(lines, index);
    if (/^de(?:fine|clare) /.test(line)) return linkage.header(withoutPointerPromises(line));
    if (line.startsWith('attributes ')) return withAtomics(line);
    if (line.includes(' = alloca ')) return placement.placeLocal(line);
    if (/ (?:call|invoke) /.test(line)) line = linkage.call(withoutPointerPromises(line));
    return accesses.apply(line);
  });

  return {
    text: [edited.join('\n'), accesses.probes.text, linkage.text, ir.slice(metadataAt)].join('\n'),
    symbols: linkage.symbols,
    underAligned: [...accesses.underAligned].flatMap((node) => metadata.placeOf(node) ?? []),
  };
}

/** Without this feature an atomic operation becomes a plain load and store, which a handler would fix up. */
function withAtomics(attributes: string): string {
  return attributes.replace('"target-features"="', '$&+atomics,');
}
