// Dragging, with a mouse, a pen or a finger.

const MIN_DISTANCE = 4;

/**
 * Follows the pointer that went down in `start`. A press that hardly moves stays a click.
 * @param {PointerEvent} start @param {(event: PointerEvent) => void} onMove
 * @param {(event: PointerEvent) => void} onEnd Also called if the browser cancels the drag.
 */
export function trackDrag(start, onMove, onEnd) {
  if (start.button || !start.isPrimary) return;
  const controller = new AbortController();
  const { signal } = controller;
  let isDragging = false;
  /** @param {PointerEvent} event */
  const move = (event) => {
    if (event.pointerId !== start.pointerId) return;
    isDragging ||= Math.hypot(event.x - start.x, event.y - start.y) >= MIN_DISTANCE;
    if (isDragging) onMove(event);
  };
  /** @param {PointerEvent} event */
  const end = (event) => {
    if (event.pointerId !== start.pointerId) return;
    controller.abort();
    if (isDragging) onEnd(event);
  };
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
}
