import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { cpp } from '@codemirror/lang-cpp';
import { bracketMatching, indentOnInput, indentUnit } from '@codemirror/language';
import { EditorState, StateEffect, StateField, type Range, type Text } from '@codemirror/state';
import {
  Decoration,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  WidgetType,
} from '@codemirror/view';
import { h } from '../dom.js';
import { MAX_SOURCE_LENGTH } from '../link.js';
import { EDITOR_THEME } from './editor-theme.js';
import { showNotice } from './header.js';
import type { Mark } from './marks.js';

interface Annotations {
  marks: Mark[];
  /** Whether FIXED is defined. */
  fixed: boolean;
}

class Remark extends WidgetType {
  constructor(private readonly mark: Mark) {
    super();
  }

  toDOM(): HTMLElement {
    return h('div', { class: `remark ${this.mark.tone}` }, `↑ ${this.mark.text}`);
  }
}

const setAnnotations = StateEffect.define<Annotations>();
const annotations = StateField.define<Annotations>({
  create: () => ({ marks: [], fixed: false }),
  update: (old, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setAnnotations))?.value ?? (docChanged ? { ...old, marks: [] } : old),
});

const decorations = EditorView.decorations.compute([annotations, 'doc'], (state) => {
  const { doc } = state;
  const { marks, fixed } = state.field(annotations);
  const styled = (line: number, name: string): Range<Decoration> =>
    Decoration.line({ class: name }).range(doc.line(line).from);
  const remarks = marks.flatMap((mark) => [
    styled(mark.line, `marked ${mark.tone}`),
    Decoration.widget({ widget: new Remark(mark), block: true, side: 1 }).range(doc.line(mark.line).to),
  ]);
  return Decoration.set(
    [...remarks, ...skippedLines(doc, fixed).map((line) => styled(line, 'skipped'))],
    true,
  );
});

/** The lines that `#ifdef FIXED` or `#ifndef FIXED` leaves out. Other conditions are not judged. */
function skippedLines(doc: Text, fixed: boolean): number[] {
  const branches: (boolean | undefined)[] = [];
  const skipped: number[] = [];
  for (let line = 1; line <= doc.lines; line++) {
    const [, directive = '', name] = /^\s*#\s*(\w+)\s*(\w*)/.exec(doc.line(line).text) ?? [];
    const testsFixed = name === 'FIXED' && directive.endsWith('def');
    if (directive.startsWith('if')) branches.push(testsFixed ? fixed === (directive === 'ifdef') : undefined);
    else if (directive === 'endif') branches.pop();
    else if (directive.startsWith('el')) branches.push(branches.pop() === true ? false : undefined);
    else if (branches.includes(false)) skipped.push(line);
  }
  return skipped;
}

const lengthLimit = EditorState.changeFilter.of(({ newDoc }) => {
  const fits = newDoc.length <= MAX_SOURCE_LENGTH;
  if (!fits)
    showNotice(
      `A program here may have ${MAX_SOURCE_LENGTH / 1000} kB. The unalign command takes longer ones.`,
    );
  return fits;
});

export class Editor {
  private readonly view: EditorView;

  constructor(
    parent: HTMLElement,
    private readonly onEdit: (source: string) => void,
  ) {
    // In a shadow root CodeMirror needs no inline style sheet, which the page's policy bars.
    this.view = new EditorView({ parent: parent.attachShadow({ mode: 'open' }) });
  }

  /** Tab is left to the browser, so that the keyboard can always leave. */
  load(source: string): void {
    const extensions = [
      [lineNumbers(), highlightSpecialChars(), history(), keymap.of([...defaultKeymap, ...historyKeymap])],
      [cpp(), indentUnit.of('    '), indentOnInput(), bracketMatching(), EDITOR_THEME],
      [annotations, decorations, lengthLimit],
      EditorView.contentAttributes.of({ 'aria-label': 'Source code' }),
      EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && this.onEdit(state.doc.toString()),
      ),
    ];
    this.view.setState(EditorState.create({ doc: source, extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /** Brings the first mark into view, scrolling the editor and never the page. */
  annotate(all: Mark[], fixed: boolean): void {
    const { view } = this;
    const marks = all.filter(({ line }) => line <= view.state.doc.lines);
    view.dispatch({ effects: setAnnotations.of({ marks, fixed }) });
    if (marks.length === 0) return;
    view.requestMeasure({
      read: () => view.lineBlockAt(view.state.doc.line(Math.min(marks[0].line, view.state.doc.lines)).from),
      write({ top, bottom }, { scrollDOM, defaultLineHeight }) {
        const lowest = bottom + 3 * defaultLineHeight - scrollDOM.clientHeight;
        scrollDOM.scrollTop = Math.min(Math.max(scrollDOM.scrollTop, lowest), top);
      },
    });
  }
}
