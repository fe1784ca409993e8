// HP_ALIGN's modes, as data. docs/layouts.md says which source each figure comes from.

export interface ModeRules {
  /** The most alignment that a scalar member or typedef keeps. */
  cap: number;
  /** The same for a `double`. */
  doubleCap: number;
  /** The least alignment of a struct or union. */
  recordMinimum: number;
  /** `mixed`: plain `char` and `short` fields are natural, all others follow the Domain rule. */
  bitFields: 'natural' | 'domain' | 'mixed';
  longDoubleIsDouble: boolean;
}

const ANY = Infinity;
const rules = (
  cap: number,
  doubleCap: number,
  recordMinimum: number,
  bitFields: ModeRules['bitFields'],
  longDouble: 'quad' | 'double',
): ModeRules => ({ cap, doubleCap, recordMinimum, bitFields, longDoubleIsDouble: longDouble === 'double' });

export const MODES = {
  HPUX_WORD: rules(2, 4, 2, 'mixed', 'quad'),
  HPUX_NATURAL_S500: rules(4, 4, 2, 'natural', 'quad'),
  HPUX_NATURAL: rules(ANY, ANY, 1, 'natural', 'quad'),
  NATURAL: rules(ANY, ANY, 2, 'domain', 'quad'),
  DOMAIN_WORD: rules(2, 4, 2, 'domain', 'double'),
  DOMAIN_NATURAL: rules(ANY, ANY, 2, 'domain', 'double'),
  NOPADDING: rules(1, 1, 1, 'domain', 'quad'),
};

export type Mode = keyof typeof MODES;
export const MODE_NAMES = Object.keys(MODES) as Mode[];
export const DEFAULT_MODE: Mode = 'HPUX_NATURAL';
export const PACK_SIZES = [1, 2, 4, 8, 16];

/** What the two layout pragmas have set at some point of a unit. */
export interface Packing {
  mode: Mode;
  /** The `n` of `#pragma pack`; 0 when it is off. */
  pack: number;
}

export const UNPACKED: Packing = { mode: DEFAULT_MODE, pack: 0 };

export function scalarCap(mode: Mode, scalar: string): number {
  return /^(?:_Complex )?double$/.test(scalar) ? MODES[mode].doubleCap : MODES[mode].cap;
}

/** Whether a bit-field of a type of `size` bytes follows the Domain rule. */
export function followsDomainRule(mode: Mode, size: number, isEnum: boolean): boolean {
  const { bitFields } = MODES[mode];
  return bitFields === 'domain' || (bitFields === 'mixed' && (isEnum || size > 2));
}

export const roundUp = (value: number, multiple: number): number => Math.ceil(value / multiple) * multiple;

/** Where a bit-field starts under the Domain rule: it may not reach a second 16-bit boundary. */
export function domainStart(bit: number, width: number): number {
  return width === 0 || (bit % 16) + width >= 32 ? roundUp(bit, 16) : bit;
}

/** Where a bit-field starts under the natural rule: it may not straddle a unit of its type. */
export function naturalStart(bit: number, width: number, unitBits: number): number {
  return width === 0 || (bit % unitBits) + width > unitBits ? roundUp(bit, unitBits) : bit;
}
