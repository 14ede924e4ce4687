// Replaces the page's content when the sheet or a picture changes. Unlike a reload, this does not flicker.

const POLL_INTERVAL_MILLISECONDS = 50;
const RETRY_INTERVAL_MILLISECONDS = 1000;

const main = getElement(document, "main");
const diagnostics = getElement(document, "#diagnostics");
let validatedVersion = "";
let isValidating = false;

/** @param {Document} page @param {string} selector */
function getElement(page, selector) {
  return /** @type {HTMLElement} */ (page.querySelector(selector));
}

/** @param {string} path */
async function fetchText(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} has the status ${response.status}`);
  return response.text();
}

async function updateContent() {
  const page = new DOMParser().parseFromString(await fetchText("./"), "text/html");
  const content = getElement(page, "main");
  // An invalid sheet has no content. Keeping the last one also keeps the scroll position.
  main.classList.toggle("outdated", !content.hasChildNodes());
  if (content.hasChildNodes()) main.replaceChildren(...content.childNodes);
  main.dataset.version = content.dataset.version;
  diagnostics.replaceChildren(...getElement(page, "#diagnostics").childNodes);
  document.title = page.title;
  validatedVersion = "";
}

/** Validation may take seconds, so edits are shown meanwhile, and only one runs at a time. */
async function updateDiagnostics() {
  const version = main.dataset.version ?? "";
  if (isValidating || version === validatedVersion) return;
  isValidating = true;
  validatedVersion = version;
  const html = await fetchText("diagnostics").catch(() => "<p>The validation failed. See the server's output.</p>");
  if (version === main.dataset.version) diagnostics.innerHTML = html;
  isValidating = false;
}

async function pollVersion() {
  let isConnected = true;
  try {
    if ((await fetchText("version")) !== main.dataset.version) await updateContent();
    void updateDiagnostics();
  } catch {
    isConnected = false;
    validatedVersion = "";
  }
  getElement(document, "#disconnected").hidden = isConnected;
  setTimeout(pollVersion, isConnected ? POLL_INTERVAL_MILLISECONDS : RETRY_INTERVAL_MILLISECONDS);
}

void pollVersion();
