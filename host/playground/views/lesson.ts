import { byId, h, prose, show, type Child } from '../dom.js';
import { experimentOf, type Lesson } from '../lessons.js';
import type { State } from '../link.js';
import type { Settings } from '../settings.js';
import { MANIFEST } from '../manifest.js';

interface Actions {
  onGuess(choice: number): void;
  onTry(changes: Partial<Settings>): void;
}

export function showLesson(state: State, guess: number | undefined, actions: Actions): void {
  const { lesson } = state;
  const number = `Lesson ${MANIFEST.lessons.indexOf(lesson) + 1} of ${MANIFEST.lessons.length}`;
  show(
    byId('lesson'),
    h('header', {}, h('h2', {}, lesson.title), h('span', { class: 'eyebrow' }, number)),
    h('p', { id: 'question' }, prose(lesson.question)),
    h('div', { class: 'row', role: 'group', 'aria-labelledby': 'question' }, choices(lesson, guess, actions)),
    guess !== undefined && [answer(lesson, guess), tries(state, actions)],
  );
}

function choices(lesson: Lesson, guess: number | undefined, { onGuess }: Actions): Child {
  const isAnswered = guess !== undefined;
  return lesson.choices.map((text, index) => {
    const [tone, mark] =
      isAnswered && index === lesson.correct ? ['good', '✓ '] : index === guess ? ['bad', '✕ '] : ['', ''];
    return h(
      'button',
      {
        id: `choice-${index}`,
        class: `choice ${tone}`,
        'aria-disabled': isAnswered,
        'aria-describedby': isAnswered ? 'answer' : undefined,
        onclick: () => isAnswered || onGuess(index),
      },
      mark + text,
    );
  });
}

function answer(lesson: Lesson, guess: number): Child {
  const verdict = guess === lesson.correct ? 'Right. ' : 'Not quite. ';
  return h('p', { id: 'answer' }, h('strong', {}, verdict), prose(lesson.answer));
}

/** Pressing the one that is in force goes back to the lesson's own settings. */
function tries({ lesson, settings }: State, { onTry }: Actions): Child {
  const buttons = lesson.tries.map(({ label, settings: changes }, index) => {
    const isOn = JSON.stringify(experimentOf(lesson, changes).settings) === JSON.stringify(settings);
    const onclick = (): void => onTry(isOn ? {} : changes);
    return h('button', { id: `try-${index}`, class: 'chip', 'aria-pressed': isOn, onclick }, label);
  });
  return h('div', { class: 'row' }, h('span', { class: 'eyebrow' }, 'Try'), buttons);
}
