// Changing a series.

import { get, Problem } from "../../lib/api.js";
import { at, go, href } from "../../lib/place.js";
import { editor } from "../../ui/editing.js";
import { all } from "../../ui/fields.js";
import { form } from "../../ui/form.js";
import { live } from "../../ui/live.js";
import { backLink, columns, heading, link, notice } from "../../ui/parts.js";
import { readJob } from "./detail.js";
import { patchRequest } from "./editor.js";
import { preview, previewOf } from "./preview.js";
import { requestFields } from "./request-fields.js";
import { timingFields } from "./timing-fields.js";

/** @typedef {import("./timing-fields.js").Timing} Timing */
/** @typedef {{ series: Api.Series, job: Api.Job }} SeriesWithJob A series shows its request only through its current job. */

/** @type {(id: string) => Promise<SeriesWithJob>} */
async function readSeries(id) {
  /** @type {Api.Series} */
  const series = await get(at`/series/${id}`);
  if (series.status === "Ended" || !series.currentJobId)
    throw new Problem("This series has ended, so it cannot be changed.");
  const { name, callbackUrl, queue, queueKey } = series;
  // Each run has a key of its own, which is made from the series' and is no value to edit.
  return {
    series,
    job: { ...(await readJob(series.currentJobId)), name, callbackUrl, queue, queueKey, idempotencyKey: "" },
  };
}

/** @param {SeriesWithJob} record */
const nextRun = ({ series, job }) => series.nextFireAtUtc ?? job.fireAtUtc;

/**
 * The times that a calendar gives from now on, whatever the series' end.
 * @param {Timing} rule
 */
async function slotsOf({ cron, scheduleTimes, scheduleDaysOfWeek, timeZone, excludeDates }) {
  const { occurrences } = await previewOf({ cron, scheduleTimes, scheduleDaysOfWeek, timeZone, excludeDates });
  return occurrences.map(({ fireAtUtc }) => fireAtUtc);
}

/**
 * The slots of its calendar that come before its next run, and so have been skipped or run early.
 * @param {SeriesWithJob} record
 */
async function slotsPassedOver(record) {
  const slots = record.series.recurrenceSeconds ? [] : await slotsOf(record.series);
  return slots.filter((slot) => Date.parse(slot) < Date.parse(nextRun(record)));
}

/** @param {SeriesWithJob} record */
function stateNotice({ series, job }) {
  if (series.status === "Paused")
    return notice("info", "This series is paused. A run whose time passes before you resume it is not sent.");
  return (
    job.status === "Pending" &&
    job.attemptCount > 0 &&
    notice(
      "warn",
      link(at`/jobs/${job.id}`, "The current run"),
      " is waiting for a retry. Saving any change makes that attempt at once.",
    )
  );
}

/** @type {(record: SeriesWithJob, passedOver: string[]) => Child} */
function seriesForm(record, passedOver) {
  const { series, job } = record;
  const timing = timingFields(series);
  const fields = all([requestFields({ job, withQueue: true }), timing]);
  /** @type {(changes: Values, latest: SeriesWithJob) => Promise<unknown>} */
  function save(changes, latest) {
    // A new interval with no start would run at once.
    const start = changes.recurrenceSeconds ? { fireAtUtc: nextRun(latest) } : {};
    return patchRequest(at`/series/${series.id}`, { ...start, ...changes }, latest.job);
  }
  const { submit } = editor(
    {
      record,
      reload: () => readSeries(series.id),
      fields: (latest) => all([requestFields({ job: latest.job, withQueue: true }), timingFields(latest.series)]),
      save,
      news: "Series saved.",
      after: () => go(href(at`/series/${series.id}`)),
    },
    fields,
  );
  /** @param {Timing} rule */
  async function firstRun(rule) {
    if (rule.recurrenceSeconds) return rule.fireAtUtc ?? nextRun(record);
    return passedOver.length ? (await slotsOf(rule)).find((slot) => !passedOver.includes(slot)) : undefined;
  }
  const runsMade = series.occurrenceNumber - (job.attemptCount ? 0 : 1);
  /** @param {Timing} rule */
  const asSaved = async (rule) => ({
    ...rule,
    fireAtUtc: await firstRun(rule),
    maxOccurrences: rule.maxOccurrences && Math.max(rule.maxOccurrences - runsMade, 1),
  });
  return [stateNotice(record), form(columns(fields.element, preview(timing, asSaved)), { verb: "Save", submit })];
}

/** @param {string} id */
export function editSeriesPage(id) {
  async function load() {
    const record = await readSeries(id);
    // The preview is only a help, so a rule that the service no longer takes must not keep the form from opening.
    return { record, passedOver: await slotsPassedOver(record).catch(() => []) };
  }
  return [
    backLink(at`/series/${id}`, "Back to the series"),
    heading("Edit series", { about: "A change applies to the next run and to all later ones." }),
    live(load, ({ record, passedOver }) => seriesForm(record, passedOver), { once: true }),
  ];
}
