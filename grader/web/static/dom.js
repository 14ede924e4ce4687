// Element builders. Strings always become text; only `renderTrustedHtml` takes HTML, and only the server's.

/**
 * @typedef {{ [E in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[E]) => unknown }} Listeners
 * @typedef {Listeners & Record<string, string | number | boolean | undefined | Function>} Attributes
 */

export const CONTROL_SELECTOR = "input, textarea, select";

/**
 * A function among `attributes` becomes an event listener. Falsy children are omitted.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {...(Node | string | false)} children
 */
export function createElement(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} text @param {() => unknown} onClick @param {Attributes} attributes */
export function createButton(text, onClick, attributes = {}) {
  return createElement("button", { type: "button", click: onClick, ...attributes }, text);
}

// The keyboard can scroll only what it can focus. What fits is no tab stop.
const overflowObserver = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth || target.scrollHeight > target.clientHeight + 4)
      target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  }
});

/**
 * `html` must come from the server's renderer, which escapes all user input.
 * @param {string} html @param {Attributes} attributes
 */
export function renderTrustedHtml(html, attributes = {}) {
  const element = createElement("div", attributes);
  element.innerHTML = html;
  for (const child of element.querySelectorAll(".scroll, pre, .equation, p:has(> math), table"))
    overflowObserver.observe(child);
  return element;
}

/** @param {{ title_html: string }} titled */
export function renderTitle(titled) {
  return renderTrustedHtml(titled.title_html).childNodes;
}

/**
 * Returns the nodes of a text in which backticks mark code.
 * @param {string} text
 */
export function renderInlineCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? createElement("code", {}, part) : part));
}

let idCount = 0;
export const createId = () => `e${++idCount}`;

/**
 * Notifies the form of a change that was not typed.
 * @param {Element} element
 */
export function dispatchInput(element) {
  element.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {Element} element */
export function focusFirstControl(element) {
  const control = element.querySelector(CONTROL_SELECTOR);
  if (control instanceof HTMLElement) control.focus();
}
