// Line icons on a grid of 20. They decorate words, so screen readers skip them.

const RING = "M10 2.5a7.5 7.5 0 1 0 0 15a7.5 7.5 0 0 0 0-15";
const PATHS = {
  overview: "M3 3h5.5v7H3zM11.5 3H17v4h-5.5zM3 13h5.5v4H3zM11.5 10H17v7h-5.5z",
  jobs: "M7.5 5H17M7.5 10H17M7.5 15H17M3 5h1M3 10h1M3 15h1",
  series:
    "M3.5 9.5V9a3.5 3.5 0 0 1 3.5-3.5h9M13.5 3l2.7 2.5L13.5 8M16.5 10.5v.5a3.5 3.5 0 0 1-3.5 3.5H4M6.5 17l-2.7-2.5L6.5 12",
  timer: "M10 5a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 10 5M10 8v3.4M8 2.3h4M14.7 6.6l1.3-1.3",
  endpoint: `${RING}M2.5 10h15M10 2.5c-4.3 4-4.3 11 0 15c4.3-4 4.3-11 0-15`,
  event: "M11 2.5L4 11.5h5.5L9 17.5l7-9h-5.5z",
  gauge: "M4.2 15.5a7.5 7.5 0 1 1 11.6 0M10 11.5l3-4",
  settings: "M3 6h7M14 6h3M3 14h3M10 14h7M12 4a2 2 0 1 0 0 4a2 2 0 0 0 0-4M8 12a2 2 0 1 0 0 4a2 2 0 0 0 0-4",
  outage: "M2.5 10h3.5l2-5.5l4 11l2-5.5h3.5",
  queue: "M3 6h3v8H3zM8.5 6h3v8h-3zM14 10h4M16 8l2 2l-2 2",
  tag: "M3 3h6.5l7.5 7.5l-6.5 6.5L3 9.5zM6.5 6.5v.1",
  policy: "M10 2.5l6.5 2.2v5c0 3.8-2.7 6.5-6.5 7.8c-3.8-1.3-6.5-4-6.5-7.8v-5z",
  accounts:
    "M7.5 4a2.8 2.8 0 1 0 0 5.6a2.8 2.8 0 0 0 0-5.6M2.5 16.5c.5-5.5 9.5-5.5 10 0M13 4.3c2.7.7 2.7 4.3 0 5M15 12.7c1.5.7 2.3 2 2.5 3.8",
  search: "M9 3.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 0 0 0-11M13 13l4 4",
  plus: "M10 4v12M4 10h12",
  close: "M5 5l10 10M15 5L5 15",
  back: "M12 5l-5 5l5 5",
  copy: "M7.5 7.5h9v9h-9zM12.5 4.5v-1h-9v9h1",
  good: `${RING}M6.8 10.2l2.2 2.3l4.2-4.8`,
  bad: `${RING}M7.5 7.5l5 5M12.5 7.5l-5 5`,
  warn: `${RING}M10 6.3v4.2M10 13.5v.1`,
  info: `${RING}M10 6v4.2l2.7 1.6`,
  plain: `${RING}M7 10h6`,
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
