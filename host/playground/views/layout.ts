import { endBit, firstBit, type Extent, type RecordLayout } from '../../layout/model.js';
import {
  describeSuggestion,
  describeTrap,
  mapRows,
  placeOf,
  summaryOf,
  type MapRow,
} from '../../report/layout-parts.js';
import { counted } from '../../report/terminal.js';
import { emptyState, h, labelled, select, show, type Child } from '../dom.js';
import type { Compiler } from '../engine/compiler.js';
import { AS_WRITTEN, keyOf, layoutJob, NO_PRAGMAS, type Job } from '../engine/jobs.js';
import { modesFor, type State } from '../link.js';
import type { Experiment } from '../settings.js';
import { fillClass } from './byte-strip.js';

const ROW_BYTES = 8;
const [MAX_RECORDS, MAX_ROWS] = [20, 64];

function modeName(mode: string): string {
  if (mode === AS_WRITTEN) return 'As written';
  if (mode === NO_PRAGMAS) return 'With no pragma';
  return mode.startsWith('pack') ? `pack ${mode.slice(4)}` : `HP_ALIGN ${mode}`;
}

export class LayoutView {
  private readonly records = h('div', { id: 'records' });
  private controller = new AbortController();
  private loaded = '';

  constructor(
    private readonly compiler: Compiler,
    private readonly onModes: (modes: State['modes']) => void,
  ) {}

  open(experiment: Experiment, modes: State['modes']): Child {
    void this.load(
      modes.map((mode) => layoutJob(experiment, mode)),
      modes,
    );
    const options = modesFor(experiment.file).map((mode): [string, string] => [mode, modeName(mode)]);
    const [left, right] = modes;
    return [
      h(
        'div',
        { class: 'pair modes' },
        labelled(
          'Lay out',
          select('left-mode', options, left, (mode) => this.onModes([mode, right])),
        ),
        labelled(
          'Compare with',
          select('right-mode', options, right, (mode) => this.onModes([left, mode])),
        ),
      ),
      this.records,
    ];
  }

  private async load(jobs: Job[], modes: string[]): Promise<void> {
    const key = [modes, ...jobs.map(keyOf)].join();
    if (key === this.loaded) return;
    this.loaded = key;
    this.controller.abort();
    const { signal } = (this.controller = new AbortController());
    this.records.ariaBusy = 'true';
    try {
      const sides: RecordLayout[][] = [];
      for (const job of jobs) sides.push((await this.compiler.layout(job, signal)).records);
      show(this.records, comparison(sides, modes));
    } catch (error) {
      if (signal.aborted) return;
      this.loaded = '';
      show(this.records, emptyState('No layout', (error as Error).message.split('\n')[0]));
    }
    this.records.ariaBusy = 'false';
  }
}

function comparison(sides: RecordLayout[][], modes: string[]): Child {
  const [first] = sides;
  if (first.length === 0)
    return emptyState('No struct to lay out', 'Define a struct, union or class, and run again.');
  return [
    first.slice(0, MAX_RECORDS).map(({ kind, name }, index) => [
      h('h3', { class: 'divided' }, h('code', {}, `${kind} ${name}`)),
      h(
        'div',
        { class: 'pair' },
        sides.map((records, side) => records[index] && card(records[index], modes[side])),
      ),
    ]),
    first.length > MAX_RECORDS &&
      h('p', { class: 'aside' }, `unalign layout shows all ${first.length} records.`),
  ];
}

function card(record: RecordLayout, mode: string): HTMLElement {
  const rows = mapRows(record, ROW_BYTES);
  const traps = record.fields.filter(({ trap }) => trap).slice(0, MAX_ROWS);
  return h(
    'section',
    { class: 'record' },
    h('h4', {}, modeName(mode)),
    h('p', { class: 'summary' }, summaryOf(record)),
    h(
      'div',
      {},
      rows.slice(0, MAX_ROWS).map((row) => mapRow(record, row)),
      rows.length > MAX_ROWS && h('p', { class: 'gap' }, '⋮ and more'),
    ),
    h(
      'ul',
      {},
      traps.map((field) =>
        h(
          'li',
          { class: 'bad' },
          `! ${field.trap!.path === field.name ? `${field.name} ` : ''}${describeTrap(field)}`,
        ),
      ),
      record.suggestion && h('li', { class: 'good' }, describeSuggestion(record)),
      record.notes.map((note) => h('li', {}, note)),
    ),
  );
}

/** A column for each bit. Fields that overlap, as a union's do, fall into lanes of their own. */
function mapRow(record: RecordLayout, { offset, fields, skipped }: MapRow): Child {
  const box = (
    extent: Extent,
    kind: string,
    text: string,
    title: string,
  ): { from: number; element: HTMLElement }[] => {
    const [from, to] = [
      Math.max(firstBit(extent) - offset * 8, 0),
      Math.min(endBit(extent) - offset * 8, ROW_BYTES * 8),
    ];
    if (from >= to) return [];
    const cuts = `${firstBit(extent) < offset * 8 ? 'cut-left' : ''} ${endBit(extent) > (offset + ROW_BYTES) * 8 ? 'cut-right' : ''}`;
    return [
      {
        from,
        element: h(
          'span',
          { class: `member ${kind} ${cuts}`, title, '--from': from + 1, '--span': to - from },
          h('span', {}, text),
        ),
      },
    ];
  };
  const boxes = [
    ...fields.flatMap((index) => {
      const field = record.fields[index];
      const title = `${field.name}: ${field.type}, at ${placeOf(field)}`;
      return box(field, `${fillClass(index)} ${field.trap ? 'traps' : ''}`, field.name, title);
    }),
    ...record.holes.flatMap((hole) =>
      box(
        hole,
        'hole',
        hole.bitWidth ? '' : hole.size > 2 ? 'padding' : 'pad',
        `padding at ${placeOf(hole)}`,
      ),
    ),
  ].sort((a, b) => a.from - b.from);
  return [
    skipped > 0 && h('p', { class: 'gap' }, `⋮ ${counted(skipped, 'byte')} more`),
    h(
      'div',
      { class: 'map-row' },
      h('span', { class: 'address' }, String(offset)),
      h(
        'div',
        { class: 'lane' },
        boxes.map(({ element }) => element),
      ),
    ),
  ];
}
