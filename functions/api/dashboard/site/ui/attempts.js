// The timeline of a job's or a delivery's attempts.

import { h } from "../lib/dom.js";
import { dateTime, duration, relative } from "../lib/time.js";
import { codeBlock } from "./code.js";
import { icon } from "./icons.js";
import { muted } from "./parts.js";

const FAILURES = new Map([
  ["timeout", "Timed out"],
  ["dns", "Host not found"],
  ["connection", "Could not connect"],
  ["address_refused", "Address not allowed"],
  ["redirect", "Redirected"],
  ["expired", "Expired"],
  ["worker_lost", "Cut off"],
  ["receiver_down", "Receiver down"],
]);

/**
 * An attempt's outcome in a word or two.
 * @type {(statusCode: number | null, error: Api.Failure | null) => string}
 */
export const outcome = (statusCode, error) =>
  FAILURES.get(error?.code ?? "") ?? (statusCode ? `HTTP ${statusCode}` : (error?.message ?? ""));

/** @type {(tone: Tone, title: Child, when: string, ...more: Child[]) => HTMLElement} */
const step = (tone, title, when, ...more) =>
  h(
    "li",
    {},
    h("span", `mark ${tone}`, icon(tone)),
    h("div", {}, h("div", "step", h("strong", {}, title), muted(dateTime(when))), more),
  );

/** @type {(attempt: Api.Attempt) => HTMLElement} */
const made = ({ number, startedAtUtc, latenessMs, durationMs, statusCode, error, responseExcerpt }) =>
  step(
    error ? "bad" : "good",
    `Attempt ${number}: ${outcome(statusCode, error)}`,
    startedAtUtc,
    error && error.code !== "http_status" && h("p", {}, error.message),
    h("p", "muted", `Took ${duration(durationMs)}, and started ${duration(latenessMs)} after it was due.`),
    responseExcerpt && codeBlock(responseExcerpt),
  );

/**
 * Newest first.
 * @type {(attempts: Api.Attempt[], nextAt: string | null) => HTMLElement}
 */
export function timeline(attempts, nextAt) {
  if (!attempts.length && !nextAt) return h("p", "muted", "No attempt has been made.");
  const planned =
    nextAt && step("info", [attempts.length ? "Next attempt due " : "First attempt due ", relative(nextAt)], nextAt);
  return h("ol", "timeline", planned, attempts.toReversed().map(made));
}
