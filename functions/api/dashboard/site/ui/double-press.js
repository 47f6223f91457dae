// Drops the second half of a double click or of a double Enter, wherever it lands. By then the first half may have put
// another button, another row or a dialog under the pointer.

const DOUBLE_PRESS_MS = 500;
const SAME_SPOT_PX = 8;

/**
 * The last press, until the viewer does anything else.
 * @type {MouseEvent | undefined}
 */
let last;

/** @type {(first: MouseEvent, second: MouseEvent) => boolean} */
const atSameSpot = (first, second) =>
  Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY) <= SAME_SPOT_PX;

/** @param {MouseEvent} click */
function dropIfSecond(click) {
  if (!click.isTrusted) return;
  // A click that a key made has no `detail` and no place of its own.
  const isRepeat = last && (click.detail ? atSameSpot(last, click) : !last.detail);
  if (last && isRepeat && click.timeStamp - last.timeStamp < DOUBLE_PRESS_MS) {
    click.preventDefault();
    click.stopImmediatePropagation();
    last = click;
  } else {
    last = click.target instanceof Element && click.target.closest("button, a, tr") ? click : undefined;
  }
}

export function dropDoublePresses() {
  addEventListener("click", dropIfSecond, true);
  addEventListener("pointermove", (move) => {
    if (last?.detail && !atSameSpot(last, move)) last = undefined;
  });
  addEventListener("keydown", ({ key }) => {
    if (key !== "Enter" && key !== " ") last = undefined;
  });
  addEventListener("input", () => {
    last = undefined;
  });
}
