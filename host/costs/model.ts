// What a remedy would cost on a machine whose traps go through a kernel. All times are in nanoseconds.

export interface TrapCost {
  system: string;
  /** How its source came by the figure; `given` is the user's own. */
  basis: 'measured' | 'estimated' | 'given';
  /** Some sources give a time, others a multiple of an aligned access or of an instruction. */
  cost: { nanoseconds: number } | { accesses: number };
  source: string;
}

/** No figure for PA-RISC or HP-UX was found. */
export const PUBLISHED_TRAP_COSTS: TrapCost[] = [
  {
    system: 'Alpha, OpenVMS',
    basis: 'estimated',
    cost: { accesses: 100 },
    source:
      'eight-cubed, "Tracing alignment faults on OpenVMS IA64": about 100 instructions, taken as accesses',
  },
  {
    system: 'MIPS, Linux',
    basis: 'estimated',
    cost: { accesses: 1000 },
    source: 'linux-mips list, 2012: about 1000 times an aligned access',
  },
  {
    system: 'RISC-V, firmware',
    basis: 'measured',
    cost: { nanoseconds: 418 },
    source: 'SiFive forum, "Ld, sd alignment?": 268 million 32-bit loads in 112 s',
  },
  {
    system: 'Itanium, OpenVMS',
    basis: 'estimated',
    cost: { nanoseconds: 2500 },
    source: 'HPE forum, "Is this too many alignment faults?": at most 400,000 a second',
  },
];

export function trapNanoseconds({ cost }: TrapCost, aligned: number): number {
  return 'nanoseconds' in cost ? cost.nanoseconds : cost.accesses * aligned;
}

/** The time per access under the fixup, where there are `share` traps to an access. */
export function projectedTime(aligned: number, trap: number, share: number): number {
  return aligned + share * trap;
}

/**
 * The share of misaligned accesses above which splitting every access is cheaper than trapping on some.
 * Undefined if the fixup wins even when all of them trap.
 */
export function breakEvenShare(aligned: number, split: number, trap: number): number | undefined {
  const share = Math.max(split - aligned, 0) / trap;
  return share <= 1 ? share : undefined;
}

/** Where measured times, in order of share, first reach `split`: by a straight line between two of them. */
export function crossingShare(points: { share: number; time: number }[], split: number): number | undefined {
  // From the top down, so that noise among the nearly equal times at the bottom is no crossing.
  const below = points.findLastIndex(({ time }) => time < split);
  if (below === points.length - 1) return undefined;
  if (below < 0) return points[0].share;
  const [low, high] = points.slice(below, below + 2);
  return low.share + ((split - low.time) / (high.time - low.time)) * (high.share - low.share);
}
