// The words that a raid's phones and its screen share.

import { gettext } from "#arcade/i18n.js";

const percents = new Intl.NumberFormat(document.documentElement.lang, {
  style: "percent",
  minimumFractionDigits: 1,
});

/** @param {number} permille */
export const percent = (permille) => percents.format(permille / 1000);

/** A chart's own name stays as its author wrote it. @param {string} name */
export function levelName(name) {
  /** @type {[string, string][]} */
  const levels = [
    ["Easy", gettext("Easy")],
    ["Medium", gettext("Medium")],
    ["Hard", gettext("Hard")],
    ["Expert", gettext("Expert")],
  ];
  return new Map(levels).get(name) ?? name;
}

/** The sign tells the teams apart where their colours do not. @param {number} team */
export function teamName(team) {
  return ["", `▲ ${gettext("Cyan")}`, `■ ${gettext("Magenta")}`][team];
}
