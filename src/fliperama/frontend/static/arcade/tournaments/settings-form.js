// Shows the start time on the GM's own clock.

import "./conditional-fields.js";
import { find, setText } from "../dom.js";
import { gettext } from "../i18n.js";

const MINUTE_MS = 60_000;

const form = find("#plan", HTMLFormElement);
const start = find("[name=starts_at]", HTMLInputElement);
const offset = find("[name=offset_minutes]", HTMLInputElement);

function update() {
  // Use the UTC offset of the chosen day, which summer time may make different from today's.
  offset.value = String(-new Date(start.value).getTimezoneOffset() || 0);
}

if (start.value && !offset.value) {
  const instant = new Date(`${start.value}Z`);
  const shifted = new Date(instant.getTime() - instant.getTimezoneOffset() * MINUTE_MS);
  start.value = shifted.toISOString().slice(0, 16);
}
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
setText(find("#zone", HTMLElement), gettext("Times are in your time zone: %(zone)s.", { zone }));
form.addEventListener("change", update);
form.addEventListener("submit", update);
update();
