// Shows only the settings that apply, and the start time on the GM's own clock.

import { find, setText } from "../dom.js";
import { gettext } from "../i18n.js";

const MINUTE_MS = 60_000;

const form = find("#plan", HTMLFormElement);
const start = find("[name=starts_at]", HTMLInputElement);
const offset = find("[name=offset_minutes]", HTMLInputElement);

function update() {
  const chosen = new FormData(form);
  for (const field of form.querySelectorAll("[data-when]")) {
    const [name, ...values] = (field.getAttribute("data-when") ?? "").split(" ");
    field.toggleAttribute("hidden", !values.includes(String(chosen.get(name))));
  }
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
form.querySelector("[aria-invalid=true]")?.scrollIntoView({ block: "center" });
