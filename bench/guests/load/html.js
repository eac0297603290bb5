// Reads the arcade's own HTML with regular expressions. A DOM for each guest would cost too much.

/** @typedef {Record<string, string>} Attributes */

/** @param {string} tag @returns {Attributes} */
function attributesOf(tag) {
  const pairs = [...tag.matchAll(/\s([\w:-]+)(?:="([^"]*)"|='([^']*)')?/g)];
  return Object.fromEntries(
    pairs.map(([, name, value = "", plain]) => [
      name,
      plain ?? value.replaceAll("&quot;", '"').replaceAll("&amp;", "&"),
    ]),
  );
}

/**
 * The attributes of each tag that contains the text.
 * @type {(html: string, text: string) => Attributes[]}
 */
export function tagsWith(html, text) {
  const found = [];
  for (let at = html.indexOf(text); at >= 0; ) {
    const end = html.indexOf(">", at) + 1 || html.length;
    found.push(attributesOf(html.slice(html.lastIndexOf("<", at), end)));
    at = html.indexOf(text, end);
  }
  return found;
}

/** @type {(html: string, id: string) => Attributes | undefined} */
export function tagById(html, id) {
  return tagsWith(html, ` id="${id}"`)[0];
}

/**
 * Where an element's content starts and ends.
 * @type {(html: string, id: string) => number[] | null}
 */
export function contentRange(html, id) {
  const at = html.indexOf(` id="${id}"`);
  if (at < 0) return null;
  const [name] = html.slice(html.lastIndexOf("<", at) + 1, at + 1).split(/\s/);
  const tags = new RegExp(`<(/?)${name}[\\s>]`, "g");
  const start = html.indexOf(">", at) + 1;
  tags.lastIndex = start;
  let depth = 1;
  for (let tag = tags.exec(html); tag; tag = tags.exec(html)) {
    depth += tag[1] ? -1 : 1;
    if (depth === 0) return [start, tag.index];
  }
  return null;
}

/** @type {(html: string, id: string) => string} */
export function contentOf(html, id) {
  const range = contentRange(html, id);
  return range ? html.slice(...range) : "";
}
