// Building elements. Nothing here parses markup, so what users wrote can only become text.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>} Attributes */

/** @type {(children: readonly Child[]) => (Node | string)[]} */
const flatten = (children) =>
  children.flatMap((child) =>
    !child ? [] : typeof child === "string" || child instanceof Node ? child : flatten(child),
  );

/** @type {(parent: Element, ...children: Child[]) => void} */
export const fill = (parent, ...children) => parent.replaceChildren(...flatten(children));

/**
 * An element. A function among its attributes listens to the event of that name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes] A string is its class.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (typeof value === "string" || typeof value === "number") element.setAttribute(name, String(value));
  }
  fill(element, children);
  return element;
}

let lastId = 0;
export const newId = () => `id${++lastId}`;

/** A view that is still loading may have no heading yet. */
export const focusHeading = () =>
  (document.querySelector("main")?.querySelector("h1") ?? document.querySelector("main"))?.focus({
    preventScroll: true,
  });

/** @type {(element: Element) => string} */
const identity = (element) =>
  `${element.tagName} ${element.getAttribute("data-item") ?? element.getAttribute("name") ?? element.getAttribute("aria-label") ?? element.textContent}`;

/**
 * Replaces what `parent` holds. A named `details` element that was open stays so.
 * @type {(parent: Element, children: Child[]) => void}
 */
function refill(parent, children) {
  const named = () => [...parent.querySelectorAll("details")].filter((details) => details.dataset.name);
  const open = named().flatMap((details) => (details.open ? details.dataset.name : []));
  fill(parent, children);
  for (const details of named()) details.open = open.includes(details.dataset.name);
}

/**
 * Replaces what `parent` holds, and leaves the keyboard on the same control, or else on the heading.
 * @type {(parent: Element, ...children: Child[]) => void}
 */
export function redraw(parent, ...children) {
  const focused = document.activeElement;
  if (!focused || !parent.contains(focused)) return refill(parent, children);
  const alike = () =>
    [...parent.querySelectorAll("*")].filter(
      (other) => other.tagName === focused.tagName && identity(other) === identity(focused),
    );
  const position = alike().indexOf(focused);
  refill(parent, children);
  const twins = alike();
  const href = focused.getAttribute("href");
  const twin = twins.find((other) => href && other.getAttribute("href") === href) ?? twins[position];
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
  else focusHeading();
}
