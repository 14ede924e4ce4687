// Which variant a practice page shows.

import { browserStorage } from "../storage.js";
import { formatPageUrl } from "../token.js";

export const drawRandomVariant = () => String(1 + Math.floor(Math.random() * 999999));
export const getUrlVariant = () => new URLSearchParams(location.search).get("variant")?.match(/^\d{1,9}$/)?.[0];

/**
 * The URL names the variant, so that Back returns to the previous one. A new visit resumes the last.
 * @param {string} sheet
 */
export function selectVariant(sheet) {
  const variant = getUrlVariant() ?? browserStorage.get(`variant of ${sheet}`) ?? drawRandomVariant();
  browserStorage.set(`variant of ${sheet}`, variant);
  history.replaceState(null, "", formatPageUrl({ sheet, variant }));
  return variant;
}
