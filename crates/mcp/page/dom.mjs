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
 * Fills an element unless it shows `data` already, so that an edit elsewhere costs no focus, selection or typing.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Child[]} build
 */
export function fill(element, data, build) {
  const key = JSON.stringify(data);
  if (shown.get(element) === key) return;
  shown.set(element, key);
  element.replaceChildren(...build());
}

/** @param {string} text */
export const note = (text) => h('p', { class: 'note' }, text);
