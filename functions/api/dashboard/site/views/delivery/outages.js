// Receivers that are down or recovering.

import { get, getAll, hasStatus, send } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { at } from "../../lib/place.js";
import { can, isOperator, mayChangeEndpoints } from "../../lib/session.js";
import { dateTime, exactly, relative } from "../../lib/time.js";
import { outcome } from "../../ui/attempts.js";
import { button } from "../../ui/button.js";
import { changed, live } from "../../ui/live.js";
import { badge, buttonLink, card, empty, heading, link } from "../../ui/parts.js";
import { table } from "../../ui/table.js";

/** The API's defaults for the policy's `outage`. */
export const [FAILURES_BY_DEFAULT, HOLD_SECONDS_BY_DEFAULT] = [5, 259_200];

/**
 * The host and port by which outages name the receiver of a URL.
 * @param {string} address
 */
export function receiverOf(address) {
  const url = URL.parse(address);
  return url && `${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}`;
}

/** @type {(outage: Api.Outage) => Child} */
export const outageInWords = ({ status, sinceUtc, lastError, nextProbeAtUtc: next }) =>
  status === "down"
    ? [
        ["It has failed since ", dateTime(sinceUtc, false), ` (${outcome(null, lastError)}). `],
        ["Its calls are held, and go out by themselves once it answers.", next && [" Next try: ", relative(next), "."]],
      ]
    : "It answers again, and what was held is going out, oldest first. There is nothing to do.";

/** @type {(outage: Api.Outage) => Child} */
export function probeButton({ host, status }) {
  async function probe() {
    try {
      await send("POST", at`/outages/${host}/probe`);
      changed("Asked for a try with one held call. If that is accepted, the rest follow.", "info");
    } catch (error) {
      if (!hasStatus(error, 404)) throw error;
      changed("That outage is over already.");
    }
  }
  const mayProbe = can("write") || mayChangeEndpoints();
  return mayProbe && status === "down" && button("Try it now", probe, { kind: "small", label: `Try it now: ${host}` });
}

/** @type {(host: string, account?: Query) => Child} */
export const waitingJobsLink = (host, account) =>
  buttonLink("/jobs", "Waiting jobs", {
    query: { status: "Pending", host, ...account },
    kind: "small",
    label: `Waiting jobs of ${host}`,
  });

/** @type {import("../../ui/table.js").Column<Api.Outage>[]} */
const COLUMNS = [
  {
    title: "Status",
    kind: "status",
    cell: ({ status }) => (status === "down" ? badge("bad", "Down") : badge("warn", "Recovering")),
  },
  {
    title: "Receiver",
    kind: "main",
    cell: (outage) => [h("strong", {}, outage.host), h("p", "hint", outageInWords(outage))],
  },
  {
    title: "Actions",
    kind: "end",
    cell: (outage) => h("div", "actions", waitingJobsLink(outage.host), probeButton(outage)),
  },
];

/** @param {Api.Policy} policy */
function noOutage({ effective: { outage } }) {
  if (outage && outage.enabled !== false) {
    const hold = exactly(outage.holdSeconds ?? HOLD_SECONDS_BY_DEFAULT);
    const rule = `After ${outage.afterFailures ?? FAILURES_BY_DEFAULT} failures in a row, a receiver's calls are held for up to ${hold}.`;
    return empty("good", "No receiver is down", rule);
  }
  const advice =
    "A receiver that is down is still called with all that comes due, and those calls use up their attempts.";
  const policy = isOperator() && !outage ? "/deployment-policy" : "/policy";
  return empty("warn", "Outages are not detected", advice, link(policy, "Turn this on in the policy"));
}

export function outagesPage() {
  /** @type {() => Promise<[Api.Outage[], Api.Policy]>} */
  const load = () => Promise.all([getAll("/outages"), get("/policy")]);
  return [
    heading("Outages", { about: "Receivers that keep failing. Their calls wait, and spend no attempts." }),
    card(
      null,
      null,
      live(load, ([outages, policy]) => (outages.length ? table(COLUMNS, outages) : noOutage(policy))),
    ),
  ];
}
