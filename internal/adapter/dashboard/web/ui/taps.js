// A tap that changes something often moves the next button under the finger, and a double tap must not press that one.

const doubleTapMs = 700;
const fingerPixels = 24;

/** The last press of a button that commits something, until there is a click elsewhere. @type {MouseEvent | undefined} */
let last;

/** @param {MouseEvent} event */
function isAtLast({ clientX, clientY }) {
  return last !== undefined && Math.hypot(clientX - last.clientX, clientY - last.clientY) < fingerPixels;
}

/**
 * Call it for each press of such a button. A press by keyboard has no place, and is never a stray.
 * @param {Event} event
 */
export function isStrayTap(event) {
  if (!(event instanceof MouseEvent) || event.detail === 0) return false;
  const isStray = isAtLast(event) && event.timeStamp - (last?.timeStamp ?? 0) < doubleTapMs;
  last = event;
  return isStray;
}

/** @param {MouseEvent} event */
function forgetIfElsewhere(event) {
  if (!isAtLast(event)) last = undefined;
}

addEventListener("click", forgetIfElsewhere, { capture: true });
