// Translates the scripts' own text, from the catalogue that the page carries.

/** @type {Record<string, string>} */
const messages = JSON.parse(document.getElementById("script-messages")?.textContent ?? "{}");

/**
 * @param {string} text English, with `%(name)s` wherever a value goes.
 * @param {Record<string, string | number>} [values]
 */
export function gettext(text, values = {}) {
  return (messages[text] ?? text).replace(/%\((\w+)\)s/g, (_, name) => String(values[name]));
}
