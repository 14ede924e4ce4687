// Chooses what to show: the list of sheets, one sheet, or the staff's console.

import { requestJson } from "./api.js";
import { createElement, renderInlineCode, renderTitle } from "./dom.js";
import { showSheet } from "./sheet.js";
import { copyTokenFromOtherTabs, formatPageUrl, getToken } from "./token.js";
import { translate } from "./translate.js";

/** @import { Home } from "./types.js" */

const main = document.getElementsByTagName("main")[0];

async function showPage() {
  const home = await requestJson("home").catch(async (error) => {
    if (error.status === 401 && !getToken()) await copyTokenFromOtherTabs();
    return requestJson("home");
  });
  if (home.role === "instructor" || home.role === "tutor")
    return (await import("./console/main.js")).showConsole(main, home);
  const name = new URLSearchParams(location.search).get("sheet");
  const sheet = home.sheets.find((sheet) => sheet.name === name || (!name && home.sheets.length === 1));
  if (!sheet) return showSheetList(home, name);
  document.title = sheet.title;
  if (home.sheets.length > 1) {
    const link = createElement("a", { href: formatPageUrl({}) }, translate("All sheets"));
    main.before(createElement("nav", { class: "top" }, link));
  }
  await showSheet(main, home, sheet);
}

/** @param {Home} home @param {string | null} name */
function showSheetList(home, name) {
  const items = home.sheets.map((sheet) =>
    createElement("li", {}, createElement("a", { href: formatPageUrl({ sheet: sheet.name }) }, ...renderTitle(sheet))),
  );
  main.replaceChildren(
    createElement("p", { class: "eyebrow" }, home.who),
    createElement("h1", {}, translate("Exercise sheets")),
    name ? createElement("p", { class: "notice" }, translate("There is no sheet “{name}”.", { name })) : "",
    createElement("ul", { class: "sheets" }, ...items),
  );
}

showPage().catch((error) => {
  main.replaceChildren(
    createElement("h1", {}, translate("This page cannot be shown")),
    createElement("p", { class: "notice", role: "alert" }, ...renderInlineCode(error.message)),
  );
});
