// The colours are the page's own, which reach into the editor's shadow root as custom properties.
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

export const EDITOR_THEME = [
  EditorView.lineWrapping,
  EditorView.theme({
    '&': { height: '100%', fontSize: '0.875rem' },
    '&.cm-focused': { outline: '2px solid var(--accent)' },
    '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.5', scrollbarWidth: 'thin' },
    '.cm-content': { padding: '0.5rem 0', caretColor: 'var(--ink)' },
    '.cm-gutters': { background: 'none', color: 'var(--faint)', border: 'none' },
    '.cm-lineNumbers .cm-gutterElement': { padding: '0 0.6rem 0 1rem' },
    '.skipped': { opacity: '0.45' },
    '.bad': { '--tone': 'var(--bad)', '--wash': 'var(--bad-wash)' },
    '.warn': { '--tone': 'var(--warn)', '--wash': 'var(--warn-wash)' },
    '.marked, .remark': { background: 'var(--wash)', boxShadow: 'inset 3px 0 var(--tone)' },
    '.remark': {
      padding: '0 0.5rem 0.2rem 2.5em',
      color: 'var(--tone)',
      font: '600 0.85rem/1.5 var(--sans)',
    },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: 'var(--faint)', fontStyle: 'italic' },
      { tag: [tags.keyword, tags.typeName], color: 'var(--accent)' },
      { tag: [tags.processingInstruction, tags.meta], color: 'var(--violet)' },
      { tag: [tags.string, tags.character, tags.escape], color: 'var(--good)' },
      { tag: tags.number, color: 'var(--warn)' },
    ]),
  ),
];
