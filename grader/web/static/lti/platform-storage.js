// LTI Platform Storage: the page around the frame keeps a value for a browser that refuses cookies there.

const TIMEOUT_MILLISECONDS = 3000;

/**
 * Returns the platform's response, or null if it sends an error or none.
 * @param {DOMStringMap} settings @param {"lti.put_data" | "lti.get_data"} subject @param {string} [value]
 * @returns {Promise<{ value?: string } | null>}
 */
export function sendStorageRequest({ storageKey, storageTarget, storageOrigin }, subject, value = undefined) {
  return new Promise((resolve) => {
    if (!storageTarget || !storageOrigin) return resolve(null);
    const messageId = crypto.randomUUID();
    addEventListener("message", ({ origin, data }) => {
      if (origin === storageOrigin && data?.subject === `${subject}.response` && data.message_id === messageId)
        resolve(data.error ? null : data);
    });
    setTimeout(resolve, TIMEOUT_MILLISECONDS, null);
    findFrame(storageTarget).postMessage({ subject, message_id: messageId, key: storageKey, value }, storageOrigin);
  });
}

/** @param {string} name @returns {Window} */
function findFrame(name) {
  try {
    return (name !== "_parent" && Reflect.get(parent, name)) || parent;
  } catch {
    // Another origin's window throws if it has no such frame.
    return parent;
  }
}
