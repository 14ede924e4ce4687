// Requests to the server, in order.

import { getToken } from "./token.js";
import { translate } from "./translate.js";

/** @import { Query, Responses } from "./types.js" */

// The server stops a plugin after 30 s.
const TIMEOUT_MS = 35_000;
const MAX_QUEUE_WAIT_MS = 2000;

export class RequestError extends Error {
  /** @param {string} message @param {number} status 0 if there was no response. */
  constructor(message, status) {
    super(message);
    this.status = status;
    this.isRetryable = !status || status === 429 || status >= 500;
  }
}

/** Returns a function that starts each task when the previous one has ended, or has stalled. */
export function createQueue() {
  /** @type {Promise<unknown>} */
  let previous = Promise.resolve();
  return /** @template T @param {() => Promise<T>} task */ (task) => {
    const result = previous.then(task);
    const timeout = previous.then(() => new Promise((resolve) => setTimeout(resolve, MAX_QUEUE_WAIT_MS)));
    previous = Promise.race([result.catch(() => {}), timeout]);
    return result;
  };
}

const enqueue = createQueue();

/**
 * Sends a GET, or a POST if `body` (a file or JSON) is given. Rejects with a `RequestError`.
 * @template {keyof Responses} E
 * @param {E} endpoint @param {Query} query @param {unknown} [body]
 * @returns {Promise<Responses[E]>}
 */
export function requestJson(endpoint, query = {}, body = undefined) {
  return enqueue(() => fetchJson(`api/${endpoint}?${new URLSearchParams(query)}`, body));
}

/** @param {string} url @param {unknown} body */
async function fetchJson(url, body) {
  const token = getToken();
  const headers = new Headers(token ? { Authorization: `Bearer ${encodeURIComponent(token)}` } : {});
  const controller = new AbortController();
  setTimeout(() => controller.abort(), TIMEOUT_MS);
  /** @type {RequestInit} */
  const request = { headers, signal: controller.signal };
  if (body !== undefined) {
    const isFile = body instanceof Blob;
    headers.set("Content-Type", isFile ? "application/octet-stream" : "application/json");
    request.method = "POST";
    request.body = isFile ? body : JSON.stringify(body);
  }
  const response = await fetch(url, request).catch(() => {
    throw new RequestError(translate("The server cannot be reached. What you typed is still here: try again."), 0);
  });
  const json = await response.json().catch(() => null);
  if (response.ok && json) return json;
  const message =
    response.status === 413
      ? translate("This is past the limit of 4 MiB.")
      : translate("The server failed. Try again.");
  throw new RequestError(json?.error ?? message, response.ok ? 0 : response.status);
}

/** @param {unknown} error */
export const getErrorMessage = (error) => (error instanceof Error ? error.message : String(error));
