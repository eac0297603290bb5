// The words that announce the bosses' own attacks.

import { gettext } from "#arcade/i18n.js";

/** @type {(name: string) => string} */
export function warningOf(name) {
  /** @type {Record<string, string>} */
  const warnings = {
    volley: gettext("Volley! Parry every row of spikes"),
    gaze: gettext("Stone gaze! Hold Defence down"),
    feint: gettext("Feint! Let the crossed spikes pass"),
    eclipse: gettext("Eclipse! Remember the notes"),
    crawl: gettext("Slow march! The notes bunch up"),
  };
  return warnings[name];
}
