import { byId, h, select, show } from '../dom.js';
import type { Lesson } from '../lessons.js';
import { MANIFEST } from '../manifest.js';

const CONFIRMATION_MS = 2000;

export function showLessonPicker(lesson: Lesson, onChoose: (lesson: Lesson) => void): void {
  const { lessons } = MANIFEST;
  const neighbour = (id: string, step: number, label: string, arrow: string): HTMLElement => {
    const other = lessons[lessons.indexOf(lesson) + step];
    const onclick = (): void => other && onChoose(other);
    return h('button', { id, 'aria-label': label, 'aria-disabled': !other, onclick }, arrow);
  };
  const titles = lessons.map((each, index): [Lesson, string] => [each, `${index + 1}. ${each.title}`]);
  const picker = select('lesson-picker', titles, lesson, onChoose);
  picker.ariaLabel = 'Lesson';
  show(
    byId('lessons'),
    neighbour('previous-lesson', -1, 'Previous lesson', '←'),
    picker,
    neighbour('next-lesson', 1, 'Next lesson', '→'),
  );
  document.title = `${lesson.title} · unalign playground`;
}

export function showTools(currentLink: () => Promise<string>): void {
  const copy = h('button', { id: 'copy-link', class: 'quiet', 'aria-live': 'polite' }, 'Copy link');
  copy.onclick = async () => {
    const link = await currentLink();
    try {
      await navigator.clipboard.writeText(link);
      copy.textContent = 'Copied';
      setTimeout(() => (copy.textContent = 'Copy link'), CONFIRMATION_MS);
    } catch {
      showNotice('This browser keeps the clipboard to itself. The link is in the address bar.');
    }
  };

  const root = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)');
  const theme = h('button', { id: 'theme', class: 'quiet' });
  const setDark = (isDark: boolean): void => {
    root.dataset.theme = isDark ? 'dark' : 'light';
    theme.textContent = isDark ? 'Light' : 'Dark';
    theme.ariaLabel = `${theme.textContent} theme`;
  };
  theme.onclick = () => setDark(root.dataset.theme !== 'dark');
  system.onchange = () => setDark(system.matches);
  setDark(system.matches);
  show(byId('tools'), copy, theme);
}

/** With no text, takes the notice away. */
export function showNotice(text?: string): void {
  const dismiss = h('button', { class: 'quiet', onclick: () => showNotice() }, 'Dismiss');
  show(byId('notice'), text && h('p', { class: 'notice' }, h('span', {}, text), dismiss));
}
