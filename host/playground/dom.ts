// Elements are built from nodes and strings alone, so no text from a link or a program can become markup.
export type Child = Node | string | false | undefined | Child[];

type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

const nodesOf = (children: Child[]): (Node | string)[] =>
  children.flatMap((child) => (Array.isArray(child) ? nodesOf(child) : child || []));

/** `onclick` and its like are listeners, and `--name` is a custom property. */
function fill<Made extends HTMLElement | SVGElement>(
  made: Made,
  attributes: Attributes,
  children: Child[],
): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || (value === false && !name.startsWith('aria-'))) continue;
    if (typeof value === 'function') made.addEventListener(name.slice(2), value as EventListener);
    else if (name.startsWith('--')) made.style.setProperty(name, String(value));
    else made.setAttribute(name, String(value));
  }
  made.append(...nodesOf(children));
  return made;
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(
  tag: keyof SVGElementTagNameMap,
  attributes: Attributes,
  ...children: Child[]
): SVGElement {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export const byId = (id: string): HTMLElement => document.getElementById(id)!;

/** Replaces an element's contents. The keyboard's focus passes to the new element with the same id, or to the parent. */
export function show(parent: HTMLElement, ...children: Child[]): void {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  parent.replaceChildren(...nodesOf(children));
  if (focused) (document.getElementById(focused.id) ?? parent).focus({ preventScroll: true });
}

/** Text in which backticks mark code. */
export const prose = (text: string): Child[] =>
  text.split('`').map((part, index) => (index % 2 ? h('code', {}, part) : part));

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function select<Value>(
  id: string,
  options: [value: Value, text: string][],
  chosen: Value,
  onChoose: (value: Value) => void,
): HTMLSelectElement {
  const element: HTMLSelectElement = h(
    'select',
    { id, onchange: () => onChoose(options[element.selectedIndex][0]) },
    options.map(([value, text]) => h('option', { selected: value === chosen }, text)),
  );
  return element;
}

export const labelled = (text: string, control: HTMLElement): HTMLElement =>
  h('label', { class: 'field' }, h('span', {}, text), control);

export const emptyState = (title: string, ...details: Child[]): HTMLElement =>
  h('div', { class: 'empty' }, h('h3', {}, title), details.length > 0 && h('p', {}, details));
