import { crossingShare, geometricMean, rateCase, SHARES } from '../../host/costs/index.js';
import { formatShare } from '../../host/report/bench-format.js';
import { buildCases, contestant, kernelRounds } from '../kernels.js';
import { projectAccess } from '../projections.js';
import type { Suite } from '../session.js';
import { compare } from '../timing.js';

export const rateSuite: Suite = async (session) => {
  const { arch = 'pa-risc' } = session;
  const points = (['fixup', '+u1'] as const).flatMap((remedy) =>
    SHARES.map((share) => ({ remedy, share, costCase: rateCase(arch, remedy, share) })),
  );
  const start = await buildCases(
    points.map(({ costCase }) => costCase),
    session,
  );
  const contestants = points.map(({ remedy, share, costCase }) => ({
    ...contestant(remedy, costCase, start(costCase)),
    name: `${formatShare(share)} misaligned`,
    share,
    arch,
  }));
  const rows = await compare(contestants, 0, kernelRounds(session), session.progress);

  const curve = (remedy: string): { share: number; time: number }[] =>
    rows.filter(({ group }) => group === remedy).map((row) => ({ share: row.share!, time: row.nanoseconds }));
  // It does the same work at every share.
  const split = geometricMean(curve('+u1').map(({ time }) => time));
  const breakEven = crossingShare(curve('fixup'), split) ?? null;
  return {
    title: 'the fixup against +u1, by the share of int32 loads that are misaligned',
    per: 'access',
    baseline: 'the fixup with none misaligned',
    rows,
    breakEven,
    findings: [
      breakEven === null
        ? 'Measured break-even: none. Here the fixup is cheaper at every share.'
        : `Measured break-even: here +u1 is cheaper once over ${formatShare(breakEven)} of accesses are misaligned.`,
    ],
    projections: projectAccess(session.trapCosts, rows[0].nanoseconds, split),
  };
};
