// Whether an instant falls where a zone's clocks skip or repeat an hour.

import { DAY, SECOND } from "./time.js";

/**
 * Gives a function that says how far the zone's clocks are ahead of UTC at an instant, in milliseconds.
 * @type {(timeZone: string) => (instant: number) => number}
 */
function offsetsOf(timeZone) {
  const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  return (instant) => {
    const [, sign = "+", hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(instant)) ?? [];
    return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60 * SECOND;
  };
}

/** @type {(instant: string, zone: string) => string | undefined} */
export function clockChangeNote(instant, zone) {
  const offsetAt = offsetsOf(zone);
  const time = Date.parse(instant);
  const offset = offsetAt(time);
  if (offsetAt(time - SECOND) < offset) {
    return "The clocks have just skipped ahead. A time of day that they skip runs at this moment.";
  }
  const repeated = offsetAt(time - DAY) - offsetAt(time + DAY);
  if (repeated <= 0) return undefined;
  if (offsetAt(time + repeated) < offset) return "The clocks go back, so this time comes twice. This is the first.";
  if (offsetAt(time - repeated) > offset) return "The clocks go back, so this time comes twice. This is the second.";
  return undefined;
}
