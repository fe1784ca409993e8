import * as Plot from '@observablehq/plot';
import { projectedTime } from '../costs/model.js';
import { formatRatio, formatShare } from './bench-format.js';
import type { Row, SuiteResult } from './bench-model.js';
import { groupBy, scaleOf } from './bench-tables.js';

const [BLUE, ORANGE, GREY] = ['#4269d0', '#d9730d', '#808891'];
const ROW_HEIGHT = 20;
const CHARACTER_WIDTH = 7.3;
const STYLE = { fontSize: '12px', background: 'none' };

export interface Figure {
  caption: string;
  svg: Element;
}

/** A chart for each group that is not just a baseline. They share a scale, unless each has its own target. */
export function barCharts({ rows, targets }: SuiteResult, document: Document): Figure[] {
  return groupBy(rows, ({ group, arch }) => [group, arch].filter(Boolean).join(', '))
    .filter(([, bars]) => bars.some(({ error }) => error > 0))
    .map(([caption, bars]) => ({ caption, svg: barChart(bars, targets ? bars : rows, document) }));
}

function barChart(bars: Row[], sameScale: Row[], document: Document): Element {
  const { isLog, low, high } = scaleOf(sameScale);
  const longestName = Math.max(...sameScale.map(({ name }) => name.length));
  // Room for the error bars, short of letting a wild one flatten the chart.
  const top = Math.min(Math.max(...sameScale.map(({ ratio, error }) => ratio * (1 + error))), 3 * high);
  const clamped = (ratio: number): number => Math.min(Math.max(ratio, low), top);
  const upper = ({ ratio, error }: Row): number => clamped(ratio * (1 + error));
  return Plot.plot({
    document,
    style: STYLE,
    width: 480,
    height: bars.length * ROW_HEIGHT + 28,
    marginTop: 2,
    marginBottom: 26,
    marginLeft: Math.min(longestName * CHARACTER_WIDTH + 12, 240),
    marginRight: 56,
    x: {
      type: isLog ? 'log' : 'linear',
      domain: [low, top],
      ticks: isLog ? powersOfTen(low, top) : 4,
      tickFormat: (tick: number) => `${tick}x`,
      label: null,
      grid: true,
    },
    y: { domain: bars.map(({ name }) => name), label: null, tickSize: 0 },
    marks: [
      Plot.barX(bars, {
        y: 'name',
        x1: () => low,
        x2: 'ratio',
        fill: (row) => (row.traps ? ORANGE : BLUE),
      }),
      Plot.ruleY(bars, { y: 'name', x1: (row) => clamped(row.ratio / (1 + row.error)), x2: upper }),
      Plot.text(bars, {
        y: 'name',
        x: upper,
        text: (row) => formatRatio(row.ratio),
        textAnchor: 'start',
        dx: 4,
      }),
    ],
  });
}

function powersOfTen(low: number, high: number): number[] {
  const first = Math.ceil(Math.log10(low));
  return Array.from({ length: Math.floor(Math.log10(high)) - first + 1 }, (_, at) =>
    Number(`1e${first + at}`),
  );
}

/** The measured curves, and the projected ones dashed. A log scale has no place for a share of 0. */
export function rateChart({ rows, projections = [], breakEven }: SuiteResult, document: Document): Figure {
  const aligned = rows[0].nanoseconds;
  const measured = rows.filter(({ share }) => share! > 0);
  const least = measured[0].share!;
  const steps = Array.from({ length: 61 }, (_, step) => least ** (1 - step / 60));
  const projected = projections.flatMap(({ system, trapNanoseconds }) =>
    steps.map((share) => ({
      group: `projected: ${system}`,
      share,
      ratio: projectedTime(aligned, trapNanoseconds, share) / aligned,
    })),
  );
  const colorOf = ({ group }: Row): string => (group === rows[0].group ? ORANGE : BLUE);
  const place = { x: 'share', y: 'ratio', z: 'group' };
  const high = Math.max(...[...measured, ...projected].map(({ ratio }) => ratio)) * 1.5;
  const low = Math.min(...rows.map(({ ratio }) => ratio)) / 1.3;
  const ends = [
    ...measured.map((row) => ({ ...row, group: `measured: ${row.group}`, color: colorOf(row) })),
    ...projected.map((point) => ({ ...point, color: GREY })),
  ].filter(({ share }) => share === 1);
  const crossing = breakEven && breakEven >= least ? [breakEven] : [];
  const svg = Plot.plot({
    document,
    style: STYLE,
    width: 960,
    height: 440,
    marginLeft: 60,
    marginRight: 200,
    marginTop: 30,
    marginBottom: 44,
    grid: true,
    x: { type: 'log', ticks: powersOfTen(least, 1), tickFormat: formatShare, label: 'misaligned accesses' },
    y: {
      type: 'log',
      domain: [low, high],
      ticks: powersOfTen(low, high),
      tickFormat: (tick: number) => `${tick}x`,
      label: 'time, against aligned',
    },
    marks: [
      Plot.line(projected, { ...place, stroke: GREY, strokeDasharray: '5 4' }),
      Plot.ruleX(crossing, { strokeOpacity: 0.5 }),
      Plot.textX(crossing, {
        text: (share) => `measured break-even: ${formatShare(share)}`,
        frameAnchor: 'top',
        dy: -16,
      }),
      Plot.line(measured, { ...place, stroke: colorOf, strokeWidth: 2 }),
      Plot.ruleX(measured, {
        x: 'share',
        y1: (row) => Math.max(row.ratio / (1 + row.error), low),
        y2: (row) => Math.min(row.ratio * (1 + row.error), high),
        stroke: colorOf,
      }),
      Plot.dot(measured, { ...place, fill: colorOf }),
      Plot.text(spreadOut(ends, (high / low) ** (1 / 26)), {
        ...place,
        text: 'group',
        fill: 'color',
        textAnchor: 'start',
        dx: 8,
      }),
    ],
  });
  return { caption: 'Where a fixup curve crosses the +u1 line, +u1 becomes the cheaper remedy.', svg };
}

/** Moves labels down a log scale until each is at least `gap` times the next. */
function spreadOut<Label extends { ratio: number }>(labels: Label[], gap: number): Label[] {
  let ceiling = Infinity;
  return labels
    .toSorted((a, b) => b.ratio - a.ratio)
    .map((label) => ({ ...label, ratio: (ceiling = Math.min(label.ratio, ceiling / gap)) }));
}
