// Shows only the settings that apply. In `data-when="format single double, entry open"`, each
// condition names a field and its values. A condition on a field that the form lacks is met.

import { find } from "../dom.js";

const form = find("#plan", HTMLFormElement);

function update() {
  const chosen = new FormData(form);
  for (const field of form.querySelectorAll("[data-when]")) {
    const applies = (field.getAttribute("data-when") ?? "").split(", ").every((condition) => {
      const [name, ...values] = condition.split(" ");
      return !chosen.has(name) || values.includes(String(chosen.get(name)));
    });
    field.toggleAttribute("hidden", !applies);
  }
}

form.addEventListener("change", update);
form.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement) || !target.dataset.ratedWith) return;
  if (target.value !== target.dataset.ratedWith) {
    find("[name=is_rated]", HTMLInputElement, form).checked = false;
  }
});
update();
form.querySelector("[aria-invalid=true]")?.scrollIntoView({ block: "center" });
