// The text of the pages. Templates are literals, so that Babel can extract them.

/** @typedef {Record<string, string | number>} Parameters */

/** The page holds the catalog of its language, unless that is English.
 * @type {{ forms: Record<string, string[] | undefined>, pluralIndexes: number[] } | null} */
const catalog = JSON.parse(document.getElementById("catalog")?.textContent ?? "null");
const numberFormat = new Intl.NumberFormat(document.documentElement.lang || "en", {
  useGrouping: false,
  maximumFractionDigits: 20,
});

/** @param {string} template @param {Parameters} parameters */
export function translate(template, parameters = {}) {
  return fillTemplate(catalog?.forms[template]?.[0] ?? template, parameters);
}

/** @param {string} singular @param {string} plural @param {Parameters & { count: number }} parameters */
export function translatePlural(singular, plural, parameters) {
  const { count } = parameters;
  const index = catalog?.pluralIndexes[Number.isInteger(count) ? Math.min(count, 100 + (count % 100)) : 2] ?? 0;
  return fillTemplate(catalog?.forms[singular]?.[index] ?? (count === 1 ? singular : plural), parameters);
}

/** Gives each number in the notation `text` the decimal separator of the page. @param {string} text */
export const localizeDecimals = (text) => text.replace(/(?<=\d)\.(?=\d)/g, numberFormat.format(0.5)[1]);

/** @param {string} template @param {Parameters} parameters */
function fillTemplate(template, parameters) {
  return template.replace(/\{(\w+)\}/g, (_, name) => {
    const value = parameters[name];
    return typeof value === "number" ? numberFormat.format(value) : value;
  });
}
