// Buttons, and the notes that say what came of pressing one.

import { messageOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "./icons.js";
import { prose } from "./parts.js";

/** @type {(words: Child, tone?: Tone) => void} */
export function toast(words, tone = "good") {
  const note = h("div", "toast", icon(tone), h("span", {}, words));
  document.getElementById("toasts")?.replaceChildren(note);
  setTimeout(() => note.remove(), tone === "good" ? 5000 : 15_000);
}

/** @type {(error: unknown) => void} */
export const toastError = (error) => toast(prose(messageOf(error)), "bad");

/**
 * The actions that are under way, each by its page and its button's name. A live region may draw a button anew meanwhile.
 * @type {Set<string>}
 */
const underWay = new Set();

/**
 * Runs `work` unless `control` is still busy with the last press. It stays focusable meanwhile.
 * @type {(control: HTMLElement, work: () => unknown) => Promise<void>}
 */
export async function whileBusy(control, work) {
  const action = `${location.hash} ${control.dataset.item ?? ""} ${control.ariaLabel ?? control.textContent}`;
  if (underWay.has(action) || control.ariaDisabled) return;
  underWay.add(action);
  control.ariaDisabled = "true";
  try {
    await work();
  } finally {
    underWay.delete(action);
    control.ariaDisabled = null;
  }
}

/**
 * @param {Child} words
 * @param {() => unknown} press
 * @param {{ kind?: string, label?: string, item?: string }} [options] `label` tells apart buttons with the same words.
 *   `item` is the id of the row that it acts on, by which the keyboard stays on it when its words change.
 */
export function button(words, press, { kind = "", label, item } = {}) {
  const attributes = { type: "button", class: `button ${kind}`, "aria-label": label, "data-item": item };
  const control = h("button", attributes, words);
  control.addEventListener("click", () => whileBusy(control, press).catch(toastError));
  return control;
}

/** @type {(what: string, text: string) => HTMLElement} */
export function copyButton(what, text) {
  const words = h("span", { "aria-live": "polite" }, "Copy");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      fill(words, "Copied");
      setTimeout(() => fill(words, "Copy"), 2000);
    } catch {
      fill(words, "Select it and copy by hand");
    }
  };
  return button([icon("copy"), words], copy, { kind: "small", label: `Copy ${what}` });
}
