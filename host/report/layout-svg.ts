// Draws layouts as one self-contained SVG: a card for each record, with its views side by side.
// It has no ids and no style sheet, so a page may hold several inline.
import { endBit, firstBit, type Extent, type FieldLayout, type RecordLayout } from '../layout/model.js';
import {
  describeSuggestion,
  describeTrap,
  groupViews,
  mapRows,
  placeOf,
  summaryOf,
  type MapRow,
} from './layout-parts.js';
import { counted, printable } from './terminal.js';

const ROW_BYTES = 8;
const [BYTE, LANE, GUTTER, MARGIN, LINE] = [44, 34, 44, 16, 15];
const CARD = GUTTER + ROW_BYTES * BYTE + MARGIN;
const MAX_COLUMNS = 4;
/** The width of a monospaced character, in ems. */
const CHARACTER = 0.61;

const [INK, FAINT, RULE, TRAP, TRAP_FILL, GOOD] = [
  '#1f2328',
  '#59636e',
  '#d1d9e0',
  '#c0182b',
  '#ffdcd9',
  '#1a7f37',
];
const FILLS = ['#cfe5ff', '#d2f0d5', '#e6dbfa', '#fdeebc', '#c9eeee'];

interface Drawing {
  markup: string;
  height: number;
}

const escaped = (text: string): string =>
  printable(text).replace(/[&<>"\ufffe\uffff]/g, (character) =>
    character > '>' ? '?' : `&#${character.charCodeAt(0)};`,
  );

function label(x: number, y: number, text: string, size: number, attributes = ''): string {
  return `<text x="${x}" y="${y}" font-size="${size}" ${attributes}>${escaped(text)}</text>`;
}

function fitted(text: string, width: number, size: number): string {
  const [room, characters] = [Math.floor(width / (size * CHARACTER)), [...text]];
  if (characters.length <= room) return text;
  return room > 1 ? `${characters.slice(0, room - 1).join('')}…` : '';
}

export function renderLayoutSvg(records: readonly RecordLayout[]): string {
  const groups = groupViews(records);
  const isComparison = groups.some((views) => views.length > 1);
  const columns = Math.min(
    MAX_COLUMNS,
    isComparison
      ? groups.reduce((most, views) => Math.max(most, views.length), 1)
      : Math.ceil(Math.sqrt(records.length)) || 1,
  );
  const parts: string[] = [];
  let top = MARGIN;
  for (const group of isComparison ? groups : [records]) {
    for (let first = 0; first < group.length; first += columns) {
      const cards = group.slice(first, first + columns).map(card);
      const height = Math.max(...cards.map((drawing) => drawing.height));
      const frame = `<rect width="${CARD}" height="${height}" rx="8" fill="#fff" stroke="${RULE}"/>`;
      cards.forEach(({ markup }, column) =>
        parts.push(
          `<g transform="translate(${MARGIN + column * (CARD + MARGIN)} ${top})">${frame}${markup}</g>`,
        ),
      );
      top += height + MARGIN;
    }
  }
  const width = MARGIN + columns * (CARD + MARGIN);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${top}" viewBox="0 0 ${width} ${top}" role="img" fill="${INK}" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace">`,
    `<title>${groups.length === 1 ? escaped(`Layout of ${records[0].name}`) : `Layouts of ${counted(groups.length, 'record')}`}</title>`,
    `<rect width="${width}" height="${top}" rx="8" fill="#f6f8fa"/>`,
    ...parts,
    '</svg>\n',
  ].join('\n');
}

function card(record: RecordLayout): Drawing {
  const { kind, name, view = '', fields, suggestion, notes } = record;
  const inner = CARD - 2 * MARGIN;
  const parts = [
    label(
      MARGIN,
      26,
      fitted(`${kind} ${name}`, inner - (view.length + 1) * 12 * CHARACTER, 14),
      14,
      'font-weight="bold"',
    ),
    view && label(CARD - MARGIN, 26, view, 12, 'text-anchor="end" font-weight="bold" fill="#0550ae"'),
  ];
  let y = 29;
  const paragraph = (text: string, color: string): void => {
    const room = Math.floor(inner / (11 * CHARACTER));
    for (const line of text.match(new RegExp(String.raw`\S.{0,${room - 1}}(?= |$)|\S{1,${room}}`, 'gu'))!)
      parts.push(label(MARGIN, (y += LINE), line, 11, `fill="${color}"`));
    y += 4;
  };
  paragraph(summaryOf(record), FAINT);

  for (let byte = 0; byte < ROW_BYTES; byte++)
    parts.push(
      label(GUTTER + (byte + 0.5) * BYTE, y + 14, `+${byte}`, 10, `text-anchor="middle" fill="${FAINT}"`),
    );
  y += 20;
  let hole = 0;
  for (const row of mapRows(record, ROW_BYTES)) {
    if (row.skipped > 0) {
      parts.push(
        label(
          GUTTER + (ROW_BYTES * BYTE) / 2,
          y + 12,
          `⋮ ${counted(row.skipped, 'byte')} more`,
          10,
          `text-anchor="middle" fill="${FAINT}"`,
        ),
      );
      y += 18;
    }
    while (hole < record.holes.length && endBit(record.holes[hole]) <= row.offset * 8) hole++;
    const { markup, height } = drawRow(record, row, record.holes.slice(hole, hole + ROW_BYTES * 8), y);
    parts.push(markup);
    y += height;
  }

  y += 4;
  for (const field of fields.filter(({ trap }) => trap))
    paragraph(`! ${field.trap!.path === field.name ? `${field.name} ` : ''}${describeTrap(field)}`, TRAP);
  if (suggestion) paragraph(describeSuggestion(record), GOOD);
  for (const note of notes) paragraph(note, FAINT);
  return { markup: parts.join(''), height: y + 12 };
}

/** The left edge and width of what an extent has in a row. */
function clip(extent: Extent, row: MapRow): [x: number, width: number] {
  const from = Math.max(firstBit(extent) - row.offset * 8, 0);
  const to = Math.min(endBit(extent) - row.offset * 8, ROW_BYTES * 8);
  return [GUTTER + (from * BYTE) / 8, ((to - from) * BYTE) / 8];
}

/** Fields that overlap, as a union's do, get lanes of their own. */
function drawRow(record: RecordLayout, row: MapRow, holes: Extent[], top: number): Drawing {
  const laneEnds: number[] = [];
  const boxes = row.fields.map((index) => {
    const field = record.fields[index];
    const free = laneEnds.findIndex((end) => end <= firstBit(field));
    const lane = free < 0 ? laneEnds.length : free;
    laneEnds[lane] = endBit(field);
    return drawField(field, FILLS[index % FILLS.length], row, top + lane * LANE);
  });
  const height = Math.max(laneEnds.length, 1) * LANE;
  const gaps = holes.map((hole) => {
    const [x, width] = clip(hole, row);
    if (width <= 0) return '';
    const size = hole.bitWidth ? counted(hole.bitWidth, 'bit') : counted(hole.size, 'byte');
    const box = `<rect x="${x + 1}" y="${top + 1.5}" width="${width - 2}" height="${height - 3}" rx="3" fill="#f6f8fa" stroke="#9aa4af" stroke-dasharray="3 3"/>`;
    const text =
      width >= BYTE
        ? label(
            x + width / 2,
            top + height / 2 + 3,
            width > 2 * BYTE ? `pad ${size}` : 'pad',
            10,
            `text-anchor="middle" fill="${FAINT}"`,
          )
        : '';
    return `<g><title>${size} of padding at ${placeOf(hole)}</title>${box}${text}</g>`;
  });
  const offset = label(
    GUTTER - 5,
    top + 21,
    `${row.offset}`,
    row.offset < 1e6 ? 10 : 6,
    `text-anchor="end" fill="${FAINT}"`,
  );
  return { markup: offset + gaps.join('') + boxes.join(''), height };
}

function drawField(field: FieldLayout, fill: string, row: MapRow, top: number): string {
  const [x, width] = clip(field, row);
  const { name, type, trap, bitWidth, role } = field;
  const edge = trap
    ? `fill="${TRAP_FILL}" stroke="${TRAP}" stroke-width="1.5"${trap.element > 0 ? ' stroke-dasharray="5 2"' : ''}`
    : `fill="${fill}" stroke="#6e7b8a"`;
  const size = bitWidth ? counted(bitWidth, 'bit') : counted(field.size, 'byte');
  const detail =
    field.offset < row.offset ? 'cont.' : bitWidth ? `:${bitWidth}` : role === 'base' ? 'base' : type;
  const title = trap && width > BYTE ? `! ${name}` : name;
  const nameSize = title.length * 12 * CHARACTER > width - 4 ? 9 : 12;
  return [
    `<g><title>${escaped(`${name}: ${type}, ${size} at ${placeOf(field)}${trap ? `; ${describeTrap(field)}` : ''}`)}</title>`,
    `<rect x="${x + 1}" y="${top + 1.5}" width="${width - 2}" height="${LANE - 3}" rx="3" ${edge}/>`,
    label(
      x + width / 2,
      top + 16,
      fitted(title, width - 4, nameSize),
      nameSize,
      'text-anchor="middle" font-weight="bold"',
    ),
    label(x + width / 2, top + 27, fitted(detail, width - 4, 9), 9, `text-anchor="middle" fill="${FAINT}"`),
    '</g>',
  ].join('');
}
