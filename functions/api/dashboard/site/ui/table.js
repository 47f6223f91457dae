// Tables.

import { h } from "../lib/dom.js";

/**
 * @template T
 * @typedef {{ title: string, cell: (item: T) => Child, kind?: "main" | "status" | "wraps" | "end" }} Column
 */

/**
 * A click anywhere on a row follows its main link.
 * @param {Event} event
 */
function openRow({ target }) {
  if (!(target instanceof Element) || target.closest("a, button") || getSelection()?.toString()) return;
  target.closest("tr")?.querySelector(".main")?.querySelector("a")?.click();
}

/** @type {<T>(columns: Column<T>[], items: T[]) => HTMLElement} */
export const rows = (columns, items) =>
  h(
    "tbody",
    { click: openRow },
    items.map((item) =>
      h(
        "tr",
        {},
        columns.map(({ cell, kind }) => h("td", kind, cell(item))),
      ),
    ),
  );

/** @type {<T>(columns: Column<T>[], ...bodies: Child[]) => HTMLElement} */
export const tableOf = (columns, ...bodies) =>
  h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        columns.map(({ title, kind }) => h("th", { scope: "col", class: kind }, title)),
      ),
    ),
    bodies,
  );

/** @type {<T>(columns: Column<T>[], items: T[]) => HTMLElement} */
export const table = (columns, items) => tableOf(columns, rows(columns, items));
