// Tracks the exercise in view, and returns to it after a reload.

import { tabStorage } from "../storage.js";

const EDITOR_LOAD_MS = 1500;

/**
 * The position is relative to an exercise, since previews and results arrive later and change the page's height.
 * @param {Element[]} sections @param {string} key @param {Promise<unknown>} loaded
 * @param {(index: number) => void} onCurrentChange
 */
export function trackScrolling(sections, key, loaded, onCurrentChange) {
  const getTop = (/** @type {number} */ index) => sections[index]?.getBoundingClientRect().top ?? 0;
  const findCurrent = () =>
    Math.max(
      0,
      sections.findLastIndex((_, index) => getTop(index) < innerHeight / 3),
    );
  let position = JSON.parse(tabStorage.get(key) ?? "null");
  const restorePosition = () => position && scrollBy({ top: getTop(position[0]) - position[1], behavior: "instant" });

  history.scrollRestoration = "manual";
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, () => (position = null), { once: true });
  restorePosition();
  const observer = new ResizeObserver(restorePosition);
  observer.observe(document.body);
  // An editor may load after its preview.
  loaded.then(() => setTimeout(() => observer.disconnect(), EDITOR_LOAD_MS));
  window.onscroll = () => onCurrentChange(findCurrent());
  window.onpagehide = () =>
    tabStorage.set(key, scrollY ? JSON.stringify([findCurrent(), getTop(findCurrent())]) : null);
  onCurrentChange(findCurrent());
}
