import type { Execution } from '../../machine/index.js';
import { counted } from '../../report/terminal.js';
import { h, show, type Child } from '../dom.js';
import type { Replay } from '../engine/replay.js';
import type { Settings } from '../settings.js';
import { byteStrip, stripOf, type Bar } from './byte-strip.js';
import { accessBar } from './memory.js';
import { stepsOf, type Step } from './trap-steps.js';

const ARROWS: Record<string, number | undefined> = { ArrowLeft: -1, ArrowRight: 1 };

export class TrapView {
  private readonly stepper = h('div', {
    id: 'stepper',
    // It takes the focus when a button goes away, so that the arrow keys keep working.
    tabindex: -1,
    onkeydown: ({ key }: KeyboardEvent) => this.go(this.position + (ARROWS[key] ?? 0)),
  });
  private readonly announcement = h('span', { class: 'unseen', role: 'status' });
  private replay!: Replay;
  private steps: Step[] = [];
  /** It outlasts a run, so that arming the fixup carries on from the same place. */
  private position = 0;

  constructor(private readonly onArm: () => void) {}

  rewind(): void {
    this.position = 0;
  }

  open(replay: Replay, settings: Settings, cause?: string): Child {
    this.replay = replay;
    this.steps = stepsOf(replay, settings, cause);
    this.position = Math.min(this.position, this.steps.length - 1);
    this.draw();
    return [this.stepper, this.announcement, splitsView(replay)];
  }

  private go(position: number): void {
    if (position === this.position || !this.steps[position]) return;
    this.position = position;
    this.announcement.textContent = this.steps[position].title;
    this.draw();
  }

  private draw(): void {
    const { steps, position, replay } = this;
    const step = steps[position];
    const move = (id: string, text: string, to: number): HTMLElement =>
      h(
        'button',
        {
          id,
          class: to > position ? 'primary' : '',
          'aria-disabled': !steps[to],
          onclick: () => this.go(to),
        },
        text,
      );
    const stages = [...new Set(steps.map(({ stage }) => stage))].map((stage) => {
      const first = steps.findIndex((each) => each.stage === stage);
      const progress = {
        class: first <= position ? 'reached' : '',
        'aria-current': stage === step.stage && 'step',
      };
      return h('button', { id: `stage-${stage}`, ...progress, onclick: () => this.go(first) }, stage);
    });
    const canArm = step.stage === 'End' && !replay.site.fixup && replay.site.kind !== 'semaphore';
    show(
      this.stepper,
      h(
        'div',
        { class: 'controls' },
        h('div', { class: 'stages' }, stages),
        move('step-back', 'Back', position - 1),
        move('step-next', 'Next', position + 1),
      ),
      h(
        'div',
        { class: 'moment' },
        h(
          'h3',
          { id: 'step-title' },
          step.stage === 'Instruction' ? h('code', {}, step.title) : step.title,
          h('small', {}, `step ${position + 1} of ${steps.length}`),
        ),
        h('p', {}, step.text),
        step.figure,
        canArm &&
          h('button', { id: 'arm', class: 'chip', onclick: this.onArm }, 'Arm the fixup and carry on'),
      ),
      machineState(replay, step),
    );
  }
}

function machineState(replay: Replay, { stage, moved, registers }: Step): Child {
  const strip = stripOf(replay);
  for (const { address, after } of moved) strip.bytes[Number(address) - strip.start] = after;
  const classOf = (address: number): string | false => {
    const index = moved.findIndex((byte) => Number(byte.address) === address);
    return index >= 0 && (stage === 'Bytes' && index === moved.length - 1 ? 'now' : 'good');
  };
  const bar = accessBar(replay, stage === 'Instruction' ? 'plain' : stage === 'Resume' ? 'good' : 'bad');
  const outcome = { plain: '', good: ', emulated', bad: ', trapped', warn: '' }[bar.tone];
  const values = Object.entries(registers).map(([name, value]) =>
    h('code', { class: value === replay.execution.before[name] ? '' : 'now' }, `${name} = ${value}`),
  );
  return [
    byteStrip({ ...strip, classOf, bars: [{ ...bar, name: bar.name + (bar.size > 2 ? outcome : '') }] }),
    h('p', { id: 'registers' }, values, h('span', { class: 'aside' }, 'Register numbers are illustrative.')),
  ];
}

function splitsView(replay: Replay): Child {
  const { splits, width } = replay;
  const cards = splits.map(({ split, pieces }) => {
    const traps = pieces.at(-1)!.trap !== null;
    const summary = traps
      ? `✕ piece ${pieces.length} of ${width / split} traps`
      : `✓ ${counted(pieces.length, 'piece')}, no trap`;
    return h(
      'section',
      { id: `split-${split}` },
      h('h4', {}, `The same under +u${split}`, h('span', { class: traps ? 'bad' : 'good' }, summary)),
      byteStrip({ ...afterPieces(replay, pieces), bars: pieces.map(pieceBar) }),
    );
  });
  return cards.length > 0 && h('div', { class: 'pair splits divided' }, cards);
}

function afterPieces(replay: Replay, pieces: Execution[]): ReturnType<typeof stripOf> {
  const strip = stripOf(replay);
  for (const { address, size, memory } of pieces) {
    const at = Number(address) - Number(memory!.start);
    strip.bytes.splice(Number(address) - strip.start, size, ...memory!.after.slice(at, at + size));
  }
  return { ...strip, variables: [] };
}

function pieceBar({ instruction, address, size, trap }: Execution): Bar {
  return { name: instruction.split(' ')[0], address: Number(address), size, tone: trap ? 'bad' : 'good' };
}
