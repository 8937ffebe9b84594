// Builds elements. A string always becomes a text node, so a name or a line of source is never markup.

/** @typedef {Node | string} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Fills an element unless it shows `data` already, so that an edit elsewhere costs no selection or typing.
 * The focus goes back to the element that has the same `data-key`.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Child[]} build
 */
export function fill(element, data, build) {
  const key = JSON.stringify(data);
  if (shown.get(element) === key) return;
  shown.set(element, key);
  const focused = element.contains(document.activeElement) ? focusKey() : undefined;
  element.replaceChildren(...build());
  if (focused) findByKey(focused)?.focus({ preventScroll: true });
}

/** @param {string} text */
export const note = (text) => h('p', { class: 'note' }, text);

/** What names the focused element among those that may replace it. */
export const focusKey = () => document.activeElement?.getAttribute('data-key') ?? undefined;

/**
 * @param {string} key
 * @returns {HTMLElement | null}
 */
export const findByKey = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

/**
 * A field with a button.
 * @param {{label: string, value?: string, placeholder?: string, action: string}} words
 * @param {(value: string) => void} submit
 */
export function fieldForm({ label, value = '', placeholder = label, action }, submit) {
  const input = h('input', { 'aria-label': label, placeholder, value, 'data-key': label, spellcheck: 'false' });
  const form = h('form', {}, input, h('button', { 'data-key': action }, action));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    submit(input.value.trim());
  });
  return form;
}
