// The filters of the list of jobs, which its bulk changes use too.

import { here } from "../../lib/place.js";
import { button } from "../../ui/button.js";
import { hostField } from "../../ui/call-fields.js";
import { all, pair, textField } from "../../ui/fields.js";
import {
  appliedFilter,
  appliedSpan,
  askForFilters,
  filterBar,
  spanFields,
  spanIn,
  statusTabs,
  tabs,
  textFilter,
  timeBounds,
  timeFilter,
} from "../../ui/filters.js";
import { mono } from "../../ui/parts.js";

/** The filters that are one exact value each, with their words. */
export const EXACT_FILTERS = Object.entries({
  host: "Host",
  queue: "Queue",
  timerKey: "Timer",
  seriesId: "Series",
  correlationId: "Correlation id",
});

const OTHER_FILTERS = [
  "status",
  "resolved",
  "search",
  "when",
  "from",
  "to",
  "createdFrom",
  "createdTo",
  "completedFrom",
  "completedTo",
];

/** @type {(query: Record<string, string>) => boolean} */
export const hasFilter = (query) =>
  [...OTHER_FILTERS, ...EXACT_FILTERS.map(([name]) => name)].some((name) => query[name]);

/** @type {(query: Record<string, string>, status: Api.JobStatus) => boolean} */
export const shows = (query, status) => query.status?.toLowerCase() === status.toLowerCase();

/**
 * Dead letters open on the unresolved ones, and `any` shows them all.
 * @type {(query: Record<string, string>) => string | undefined}
 */
export const resolvedIn = (query) => query.resolved ?? (shows(query, "DeadLetter") ? "false" : undefined);

/**
 * The API's filters for the address at this moment, apart from the status and `resolved`.
 * @type {(query: Record<string, string>) => Query}
 */
export const selectionIn = (query) => ({
  ...Object.fromEntries(EXACT_FILTERS.map(([name]) => [name, query[name] || undefined])),
  search: query.search?.trim() || undefined,
  ...timeBounds(query),
  ...spanIn(query, "createdFrom", "createdTo"),
  ...spanIn(query, "completedFrom", "completedTo"),
});

function moreFilters() {
  const { query } = here();
  const exact = (/** @type {string} */ name, /** @type {string} */ label) =>
    textField(name, label, { value: query[name] });
  askForFilters(
    "More filters",
    all([
      pair(hostField({ value: query.host }), exact("queue", "Queue")),
      pair(exact("correlationId", "Correlation id"), exact("timerKey", "Timer key")),
      spanFields(query, ["createdFrom", "Created from"], ["createdTo", "Created until"]),
      spanFields(query, ["completedFrom", "Finished from"], ["completedTo", "Finished until"]),
    ]),
  );
}

export function jobFilters() {
  const { query } = here();
  const resolutions = Object.entries({ Unresolved: "false", Resolved: "true", Both: "any" }).map(
    ([words, resolved]) => ({
      words,
      changes: { resolved },
      isCurrent: resolved === resolvedIn(query),
    }),
  );
  return [
    statusTabs(
      [
        ["Pending", "Pending"],
        ["Firing", "Firing"],
        ["Done", "Done"],
        ["DeadLetter", "Dead letters"],
        ["Cancelled", "Cancelled"],
      ],
      { resolved: null },
    ),
    filterBar(
      shows(query, "DeadLetter") && tabs("Resolution", resolutions, "segments"),
      textFilter("search", "Name, URL or correlation id"),
      timeFilter({ what: "Due", upcoming: true }),
      button("More filters…", moreFilters),
      EXACT_FILTERS.map(([name, words]) => query[name] && appliedFilter([words, " ", mono(query[name])], name)),
      appliedSpan("Created", "createdFrom", "createdTo"),
      appliedSpan("Finished", "completedFrom", "completedTo"),
    ),
  ];
}
