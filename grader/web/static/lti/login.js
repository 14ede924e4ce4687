// Continues a login in a frame once the browser can be recognized again. Otherwise it offers a new window,
// which must happen here, because Moodle answers each login only once.

import { sendStorageRequest } from "./platform-storage.js";

function acceptsCookies() {
  const attributes = "SameSite=None; Secure; Partitioned; Max-Age=10";
  // biome-ignore lint/suspicious/noDocumentCookie: the browsers that need this test lack the Cookie Store API.
  document.cookie = `lti-probe=1; ${attributes}`;
  return document.cookie.includes("lti-probe=1");
}

const login = /** @type {HTMLElement} */ (document.getElementById("login"));
if (acceptsCookies() || (await sendStorageRequest(login.dataset, "lti.put_data", login.dataset.secret)))
  location.replace(login.dataset.authUrl ?? "");
else login.hidden = false;
