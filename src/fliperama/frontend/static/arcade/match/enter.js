// Turns the open page into a match's page, without loading a new document.
//
// A round starts many matches at once. This way each phone keeps its scripts, its live socket and
// its chat, which the server would otherwise have to set up again for all of them.

import { announce } from "../announce.js";
import { pushPage } from "../back-forward-cache.js";
import { find } from "../dom.js";
import { followParts } from "../live.js";

const STYLESHEETS = 'head link[rel=stylesheet]:not([media="not all"])';

/**
 * Anything but a running match, such as a result or an error, is opened the usual way.
 * @param {string} address
 */
export async function enterMatch(address) {
  try {
    const next = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
    const config = find("#match-config", HTMLScriptElement, next);
    if (surroundings(next) !== surroundings(document)) return location.assign(address);
    const scripts = [...next.scripts].filter(({ src }) => src && !hasScript(src));
    const unused = await addStylesheets(next);
    pushPage(address);
    for (const link of unused) link.remove();
    replaceContent(next);
    document.head.append(config, ...scripts.map(runnableCopy));
  } catch {
    location.assign(address);
  }
}

/**
 * What a document cannot change once it has loaded. The import map differs after an upgrade.
 * @param {Document} page
 */
function surroundings(page) {
  const importMap = page.querySelector("script[type=importmap]")?.textContent;
  return String([importMap, page.documentElement.lang, page.body.dataset.login]);
}

/** @param {string} src */
function hasScript(src) {
  return [...document.scripts].some((script) => script.src === src);
}

/**
 * Resolves, once the new ones have loaded, with those that the next page does not have.
 * @param {Document} next
 */
async function addStylesheets(next) {
  const [present, wanted] = [document, next].map(
    (page) =>
      new Map([...page.querySelectorAll(STYLESHEETS)].map((l) => [l.getAttribute("href"), l])),
  );
  const added = [...wanted].filter(([href]) => !present.has(href)).map(([, link]) => link);
  const loads = added.map(
    (link) => new Promise((onload, onerror) => Object.assign(link, { onload, onerror })),
  );
  find("link[media=print]", HTMLLinkElement).before(...added);
  await Promise.all(loads);
  return [...present].filter(([href]) => !wanted.has(href)).map(([, link]) => link);
}

/**
 * In `base.html`, a page's own content is all that comes before `#act`.
 * @param {Document} next
 */
function replaceContent(next) {
  const [leaving, coming] = [document, next].map((page) => {
    const range = page.createRange();
    range.setStart(page.body, 0);
    range.setEndBefore(find("#act", HTMLElement, page));
    return range;
  });
  leaving.deleteContents();
  document.body.prepend(coming.extractContents());
  document.body.className = next.body.className;
  document.title = next.title;
  scrollTo(0, 0);
  Reflect.get(window, "htmx").process(document.body);
  document.body.dispatchEvent(new Event("match:entered"));
  followParts();
  announce(next.title);
}

/**
 * A script that was parsed in another document never runs.
 * @param {HTMLScriptElement} parsed
 */
function runnableCopy({ type, src }) {
  const onerror = () => location.reload();
  return Object.assign(document.createElement("script"), { type, src, async: false, onerror });
}
