// The token of a personal link. Only open tabs have it, so none is left on a shared computer.

import { tabStorage } from "./storage.js";

const REPLY_WAIT_MS = 700;
const MAX_WAIT_COUNT = 3;

// A link has its token after the `#`, which browsers send in no request and no Referer.
const linkToken = new URLSearchParams(location.hash.slice(1)).get("key");
if (linkToken) {
  tabStorage.set("key", linkToken);
  history.replaceState(null, "", formatPageUrl(location.search));
}
addEventListener("hashchange", () => location.hash.includes("key=") && location.reload());

const channel = tabStorage.isPersistent ? new BroadcastChannel("key") : null;
channel?.addEventListener("message", ({ data }) => !data && getToken() && channel.postMessage(getToken()));

export const getToken = () => tabStorage.get("key");

/** Takes the token of the other tabs, unless they belong to different users. */
export async function copyTokenFromOtherTabs() {
  const tokens = new Set();
  channel?.addEventListener("message", ({ data }) => data && tokens.add(data));
  channel?.postMessage(null);
  // A busy device is slow to reply.
  for (let count = 0; count < MAX_WAIT_COUNT && !tokens.size; count++)
    await new Promise((resolve) => setTimeout(resolve, REPLY_WAIT_MS));
  if (tokens.size === 1) tabStorage.set("key", [...tokens][0]);
}

/**
 * Without storage, the URL carries the token to the next page.
 * @param {string | Record<string, string>} query
 */
export function formatPageUrl(query) {
  const search = String(new URLSearchParams(query));
  const fragment = linkToken && !tabStorage.isPersistent ? `#${new URLSearchParams({ key: linkToken })}` : "";
  return `${location.pathname}${search && "?"}${search}${fragment}`;
}
