// Queues: their list, and one with the jobs that wait in it.

import { get, ifExists, invalid, patch, send } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { at, go, href } from "../../lib/place.js";
import { can } from "../../lib/session.js";
import { digits } from "../../lib/time.js";
import { button } from "../../ui/button.js";
import { ask, dangerButton } from "../../ui/dialog.js";
import { editor } from "../../ui/editing.js";
import { all, switchField, textField } from "../../ui/fields.js";
import { changed, live } from "../../ui/live.js";
import { pagedList } from "../../ui/paging.js";
import { backLink, card, empty, facts, heading, link, padded } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { ALL_COLUMNS } from "../jobs/columns.js";
import { limitBadge, limitFields, limitInWords, pauseButton } from "./limits.js";

/** The API counts no further. */
const MOST_HELD = 10_000;

/** @param {unknown} name */
export const queuePath = (name) => at`/queues/${String(name)}`;

/** @param {Api.Queue} queue */
const orderInWords = ({ ordered }) => (ordered ? "One at a time, in order" : "Any order");

/**
 * Order allows one call at once, whatever the concurrency is set to.
 * @param {Api.Queue} queue
 */
const keyLimitInWords = (queue) => limitInWords(queue.ordered ? { ...queue, maxConcurrent: 1 } : queue);

function addQueue() {
  const fields = all([
    textField("name", "Name", {
      placeholder: "exports",
      hint: "Jobs name it as their queue.",
      missing: "Choose a name.",
    }),
    limitFields(),
    switchField("ordered", "In order", false, "One call at a time for each key. This cannot be changed later."),
  ]);
  ask("Add a queue", fields.element, {
    verb: "Add",
    async submit() {
      const { name, ...settings } = fields.read();
      // The PUT would replace one that exists, and so lift its pause.
      if (await ifExists(get(queuePath(name))))
        throw invalid("name", "A queue has this name already. Edit that one instead.");
      await send("PUT", queuePath(name), settings);
    },
    done: () => changed("Queue added."),
  });
}

/** @param {Api.Queue} record */
function editQueue(record) {
  const path = queuePath(record.name);
  const news = "Queue saved. It applies within 30 seconds.";
  const { element, submit } = editor({
    record,
    reload: () => get(path),
    fields: limitFields,
    save: (changes) => patch(path, changes),
    news,
  });
  ask(`Change the queue ${record.name}`, element, { verb: "Save", submit });
}

/** @type {import("../../ui/table.js").Column<Api.Queue>[]} */
const COLUMNS = [
  { title: "Status", kind: "status", cell: limitBadge },
  { title: "Queue", kind: "main", cell: ({ name }) => link(queuePath(name), name) },
  { title: "Limit for each key", cell: keyLimitInWords },
  { title: "Order", cell: orderInWords },
];

export function queuesPage() {
  /** @type {typeof COLUMNS} */
  const actions = can("manage")
    ? [{ title: "Actions", kind: "end", cell: ({ name, paused }) => pauseButton(queuePath(name), name, paused) }]
    : [];
  const none = empty(
    "queue",
    "No queues yet",
    "A queue limits its jobs, or keeps them in order, for each key such as a customer.",
  );
  return [
    heading("Queues", {
      about: "Limits and order that belong to the work, wherever it is sent.",
      actions: can("manage") && button("Add queue…", addQueue, { kind: "primary" }),
    }),
    card(
      null,
      null,
      pagedList(
        "/queues",
        () => ({}),
        (/** @type {Api.Queue[]} */ queues) => table([...COLUMNS, ...actions], queues),
        none,
      ),
    ),
  ];
}

/** @type {(queue: Api.Queue) => Child} */
const queueActions = (queue) => [
  dangerButton("Delete", {
    title: `Delete the queue ${queue.name}?`,
    effect: "Its jobs go on with no limit and no order, so all that it holds is sent, even if it is paused.",
    act: () => send("DELETE", queuePath(queue.name)),
    news: "Queue deleted.",
    after: () => go(href("/queues")),
  }),
  button("Edit", () => editQueue(queue)),
  pauseButton(queuePath(queue.name), queue.name, queue.paused, "primary"),
];

/** @param {Api.Queue & { held: number }} queue */
const summary = (queue) => [
  heading(queue.name, { status: limitBadge(queue), actions: can("manage") && queueActions(queue) }),
  card(
    null,
    null,
    padded(
      facts([
        ["Due jobs that it holds", h("strong", {}, `${digits(queue.held)}${queue.held < MOST_HELD ? "" : " or more"}`)],
        ["Limit for each key", keyLimitInWords(queue)],
        ["Order", orderInWords(queue)],
      ]),
    ),
  ),
];

/** @param {string} name */
export function queuePage(name) {
  const filter = { status: "Pending", queue: name };
  const none = empty("jobs", "No job is waiting", "Pending jobs that name this queue appear here.");
  return [
    backLink("/queues", "Queues"),
    live(() => get(queuePath(name)), summary),
    card(
      "Pending jobs",
      link("/jobs", "Filter in Jobs", filter),
      pagedList(
        "/scheduled-jobs",
        () => filter,
        (/** @type {Api.JobSummary[]} */ jobs) => table(ALL_COLUMNS, jobs),
        none,
      ),
    ),
  ];
}
