// Loads a page from the server, and shows messages above it.

import { getErrorMessage, requestJson } from "../api.js";
import { createButton, createElement, renderInlineCode } from "../dom.js";
import { browserStorage } from "../storage.js";
import { formatPageUrl } from "../token.js";
import { restoreDrafts } from "./drafts.js";

const MESSAGE_DURATION_MS = 6000;
const root = createElement("div");
const messages = createElement("div", { class: "console-messages", role: "status" });
// The queue steers browsers apart, also two that use one link.
const browser = browserStorage.get("console browser") ?? String(Math.random()).slice(2);
browserStorage.set("console browser", browser);
let shownHtml = "";
let shownSearch = "";
let loadCount = 0;

/**
 * Requests the page or the action that a link such as `?page=NAME&…` names.
 * @param {string} url @param {unknown} [fields]
 */
export function requestConsole(url, fields) {
  const { page = "overview", ...query } = Object.fromEntries(new URL(url, location.href).searchParams);
  return requestJson(`console/${encodeURIComponent(page)}`, { ...query, browser }, fields);
}

/**
 * Shows a page and adds it to the browser's history.
 * @param {string} url
 */
export async function openPage(url) {
  await loadPage(
    url,
    () => url === location.search || history.pushState(null, "", url.includes("#") ? url : formatPageUrl(url)),
  );
}

/**
 * Shows a page, unless another is requested meanwhile. The same page keeps its scroll position and focus.
 * @param {string} url @param {() => unknown} [onLoad]
 */
export async function loadPage(url, onLoad) {
  const loadIndex = ++loadCount;
  root.ariaBusy = "true";
  try {
    const { html } = await requestConsole(url);
    if (loadIndex !== loadCount) return;
    onLoad?.();
    showHtml(html);
  } finally {
    if (loadIndex === loadCount) root.ariaBusy = null;
  }
}

/** Whether a page is loading, so that the one on the screen is about to be replaced. */
export const isLoading = () => root.ariaBusy === "true";

/** @param {string} html */
function showHtml(html) {
  const isSamePage = location.search === shownSearch && root.isConnected;
  const [focusedId, focusedHref] = [document.activeElement?.id, document.activeElement?.getAttribute("href")];
  /** @param {Element} details */
  const getKey = (details) => details.id || details.querySelector("summary")?.textContent;
  // A section with an id keeps its state from page to page.
  const sections = [...root.querySelectorAll("details")].filter((details) => isSamePage || details.id);
  const isOpenByKey = new Map(sections.map((details) => [getKey(details), details.open]));
  if (!root.isConnected) document.body.replaceChildren(root, messages);
  [shownHtml, shownSearch, root.innerHTML] = [html, location.search, html];
  for (const details of root.querySelectorAll("details"))
    details.open = isOpenByKey.get(getKey(details)) ?? details.open;
  restoreDrafts(root);
  const heading = root.querySelector("h1");
  document.title = heading?.textContent ?? "Console";
  if (heading) heading.tabIndex = -1;
  if (!isSamePage) scrollTo(0, 0);
  const focused = focusedId
    ? document.getElementById(focusedId)
    : focusedHref && root.querySelector(`main a[href="${CSS.escape(focusedHref)}"]`);
  const keepsFocus = focused && (isSamePage || focused.closest("form:not([method=post])"));
  (keepsFocus && focused instanceof HTMLElement ? focused : heading)?.focus({ preventScroll: true });
  if (!isSamePage) document.getElementById(location.hash.slice(1))?.scrollIntoView();
  root.dispatchEvent(new Event("pageshown", { bubbles: true }));
}

/** Keeps a page with `data-refresh-seconds` current, except while somebody uses a form on it. */
export async function pollPage() {
  const getSeconds = () => Number(root.querySelector("main")?.dataset.refreshSeconds);
  const mayRefresh = () => getSeconds() && !document.hidden && !isLoading() && !document.activeElement?.closest("form");
  if (mayRefresh()) {
    const loadIndex = loadCount;
    const response = await requestConsole(shownSearch).catch((error) =>
      showMessage(`Not live. ${getErrorMessage(error)}`),
    );
    if (response && response.html !== shownHtml && loadIndex === loadCount && mayRefresh()) showHtml(response.html);
  }
  setTimeout(pollPage, (getSeconds() || 2) * 1000);
}

/** @param {string} text @param {boolean} isPersistent */
export function showMessage(text, isPersistent = false) {
  const message = createElement("div", {}, createElement("p", {}, ...renderInlineCode(text)));
  if (isPersistent) message.append(createButton("Dismiss", () => message.remove(), { class: "quiet" }));
  else setTimeout(() => message.remove(), MESSAGE_DURATION_MS);
  for (const earlier of messages.querySelectorAll(":scope > :not(:has(button))")) earlier.remove();
  messages.append(message);
}

/** @param {unknown} error */
export const showError = (error) => showMessage(getErrorMessage(error), true);
