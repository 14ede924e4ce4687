// Fetches the state of the sheet again: at each deadline, on return to the tab, and every few minutes.

import { requestJson } from "../api.js";

/** @import { Query, Responses } from "../types.js" */

const POLL_INTERVAL_SECONDS = 180;
const MIN_INTERVAL_SECONDS = 10;
let timer = 0;

/**
 * Returns a function that refreshes at once. The deadline is in seconds, since the device's clock may be wrong.
 * @param {Query} query @param {Responses["sheet"]} page @param {(page: Responses["sheet"]) => void} onUpdate
 * @param {(deadline: Responses["sheet"]["deadline"], elapsedSeconds: number) => void} onTick
 */
export function startPolling(query, page, onUpdate, onTick) {
  const getSeconds = () => Date.now() / 1000;
  let [responseTime, requestTime, requestCount] = [getSeconds(), 0, 0];
  // The class must not refresh at the same instant.
  const delaySeconds = 3 * Math.random();

  async function refreshPage() {
    const requestNumber = ++requestCount;
    const response = await requestJson("sheet", query);
    if (requestNumber !== requestCount) return;
    [page, responseTime] = [response, getSeconds()];
    onUpdate(page);
    onTick(page.deadline, 0);
  }

  /** @param {number} maxAgeSeconds */
  function refreshIfOlder(maxAgeSeconds) {
    const now = getSeconds();
    if (document.hidden || now - responseTime <= maxAgeSeconds || now - requestTime < MIN_INTERVAL_SECONDS) return;
    requestTime = now;
    refreshPage().catch(() => {});
  }

  clearInterval(timer);
  timer = setInterval(() => {
    onTick(page.deadline, getSeconds() - responseTime);
    refreshIfOlder(Math.min(POLL_INTERVAL_SECONDS, (page.deadline?.seconds ?? Infinity) + delaySeconds));
  }, 1000);
  window.onfocus = document.onvisibilitychange = () => refreshIfOlder(MIN_INTERVAL_SECONDS);
  onTick(page.deadline, 0);
  return refreshPage;
}
