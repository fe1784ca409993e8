// Time per load against the share of misaligned loads, both on log scales.
import { h, svg, type Child } from '../dom.js';

export interface Series {
  kind: 'split' | 'measured' | 'projected';
  label: string;
  points: { share: number; time: number }[];
  /** The share at which it meets the first series. */
  breakEven?: number;
}

export const rounded = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 2 });
export const percent = (share: number): string => `${rounded(share * 100)}%`;
export const nanoseconds = (time: number): string => `${rounded(time)} ns`;

const powersOfTen = (low: number, high: number): number[] =>
  Array.from({ length: high - low + 1 }, (_, index) => 10 ** (low + index));

/** Positions are percentages, so the chart fills any width while its text keeps its size. */
export function costChart(series: Series[], chosenShare: number): HTMLElement {
  const logTimes = series.flatMap(({ points }) => points.map(({ time }) => Math.log10(time)));
  const [low, high] = [Math.floor(Math.min(...logTimes)), Math.ceil(Math.max(...logTimes))];
  const [first] = series[0].points;
  const least = Math.round(Math.log10(first.share));
  const x = (share: number): string => `${100 * (1 - Math.log10(share) / least)}%`;
  const y = (time: number): string => `${(100 * (high - Math.log10(time))) / (high - low)}%`;

  const curve = ({ kind, points, breakEven = 0 }: Series): Child =>
    svg(
      'g',
      { class: kind },
      points
        .slice(1)
        .map(({ share, time }, at) =>
          svg('line', { x1: x(points[at].share), y1: y(points[at].time), x2: x(share), y2: y(time) }),
        ),
      kind === 'measured' &&
        points.map(({ share, time }) => svg('circle', { cx: x(share), cy: y(time), r: 3 })),
      breakEven >= first.share &&
        svg('circle', { class: 'crossing', cx: x(breakEven), cy: y(first.time), r: 6 }),
    );
  const picture = svg(
    'svg',
    {
      role: 'img',
      'aria-label': 'Time per load against the share of misaligned loads. The table below has the figures.',
    },
    powersOfTen(low, high).map((time) => [
      svg('line', { class: 'grid', x1: 0, x2: '100%', y1: y(time), y2: y(time) }),
      svg('text', { x: -8, y: y(time), dy: '0.35em', 'text-anchor': 'end' }, nanoseconds(time)),
    ]),
    powersOfTen(least, 0).map((share) =>
      svg('text', { x: x(share), y: '100%', dy: '1.5em', 'text-anchor': 'middle' }, percent(share)),
    ),
    svg('line', { class: 'cursor', x1: x(chosenShare), x2: x(chosenShare), y1: 0, y2: '100%' }),
    series.map(curve),
  );
  return h('div', { class: 'chart' }, picture);
}
