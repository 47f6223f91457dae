// Replaying, dismissing or cancelling all the jobs that the list's filters match.

import { create, get } from "../../lib/api.js";
import { here } from "../../lib/place.js";
import { dateTime } from "../../lib/time.js";
import { runInBulk } from "../../ui/bulk.js";
import { button } from "../../ui/button.js";
import { mono, withCommas } from "../../ui/parts.js";
import { EXACT_FILTERS, resolvedIn, selectionIn, shows } from "./filters.js";

const TIME_FILTERS = Object.entries({
  from: "due from",
  to: "due until",
  createdFrom: "created from",
  createdTo: "created until",
  completedFrom: "finished from",
  completedTo: "finished until",
});

/** @type {(selection: Query) => Child} */
function inWords(selection) {
  /** @type {(filters: [string, string][], show: (value: string) => Child) => Child[]} */
  const phrases = (filters, show) =>
    filters.flatMap(([name, words]) =>
      selection[name] ? [[words.toLowerCase(), " ", show(String(selection[name]))]] : [],
    );
  const all = [...phrases([["search", "containing"], ...EXACT_FILTERS], mono), ...phrases(TIME_FILTERS, dateTime)];
  return all.length ? [" that match the list's filters (", withCommas(all), "), on every page."] : " of this account.";
}

/**
 * @param {Omit<import("../../ui/bulk.js").BulkChange, "fields" | "noun"> & { about: string }} change
 * @param {"createdTo" | "completedTo"} bound It is set to now, so that what comes after the dry run is not changed unseen.
 */
async function start(change, bound) {
  const selection = selectionIn(here().query);
  /** @type {Api.Me} */
  const { nowUtc } = await get("/me");
  const until = Date.parse(String(selection[bound])) < Date.parse(nowUtc) ? selection[bound] : nowUtc;
  const fields = { ...selection, [bound]: until };
  runInBulk({
    ...change,
    about: [change.about, inWords(selection)],
    noun: "job",
    fields,
    fieldsForWhatIsLeft: { ...selection, all: true },
  });
}

const REPLAY = {
  title: "Replay dead letters",
  about: "This makes a new job for each of the unresolved dead letters",
  path: "/scheduled-jobs/replay",
  verb: "Replay",
  participle: "replayed",
  request: (/** @type {Values} */ fields) => create("/scheduled-jobs/replay", fields),
  afterwards: "The replays are on their way. One that fails too becomes a new dead letter.",
};

const DISMISS = {
  title: "Dismiss dead letters",
  about: "This cannot be undone. It sends nothing, and marks as resolved all dead letters",
  path: "/scheduled-jobs/dismiss",
  verb: "Dismiss",
  participle: "dismissed",
};

const CANCEL = {
  title: "Cancel pending jobs",
  about: "This cannot be undone. It cancels all pending jobs",
  path: "/scheduled-jobs/cancel",
  verb: "Cancel",
  participle: "cancelled",
};

/** @returns {Child} */
export function bulkActions() {
  const { query } = here();
  if (shows(query, "Pending"))
    return button("Cancel these jobs…", () => start(CANCEL, "createdTo"), { kind: "danger" });
  return (
    shows(query, "DeadLetter") &&
    resolvedIn(query) !== "true" && [
      button("Dismiss dead letters…", () => start(DISMISS, "completedTo")),
      button("Replay dead letters…", () => start(REPLAY, "completedTo")),
    ]
  );
}
