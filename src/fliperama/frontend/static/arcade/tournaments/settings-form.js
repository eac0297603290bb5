// The settings that only a lone tournament has: its size, and its start on the GM's own clock.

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
find("[name=format]", HTMLSelectElement).addEventListener("change", ({ target }) => {
  // An arena has room for everyone, unless the GM has chosen a limit.
  const size = find("[name=size]", HTMLInputElement);
  const isArena = target instanceof HTMLSelectElement && target.value === "arena";
  if (isArena && size.value === size.defaultValue) size.value = size.max;
});
form.addEventListener("change", update);
form.addEventListener("submit", update);
update();
