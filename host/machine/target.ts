export const ARCHES = ['pa-risc', 'pa-risc-2.0', 'ia64', 'none'] as const;
export const SYSTEMS = ['hpux', 'linux'] as const;
export const CPUS = ['itanium2', 'montecito'] as const;

export type Arch = (typeof ARCHES)[number];
export type Os = (typeof SYSTEMS)[number];
export type Cpu = (typeof CPUS)[number];

/** The widest piece in which `+u1`, `+u2` or `+u4` performs an access. */
export type SplitWidth = 1 | 2 | 4;

/** The machine and system whose alignment rules apply. */
export interface Target {
  arch: Arch;
  os: Os;
  /** IA-64 only: whose tolerance windows apply while PSR.ac is off. */
  cpu: Cpu;
  /** IA-64 only: whether every misaligned access faults. */
  psrAc: boolean;
}

export function resolveTarget(choice: Partial<Target> = {}): Target {
  const { arch = 'pa-risc', os = 'hpux', cpu = 'itanium2', psrAc = os === 'hpux' } = choice;
  return { arch, os, cpu, psrAc };
}
