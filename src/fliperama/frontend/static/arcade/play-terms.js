// Says under a cabinet's Play button what `page.js` has recalled from the game's own page.

import { find, setText } from "./dom.js";

for (const form of document.querySelectorAll(".cabinet form:has(.terms [data-recalled])")) {
  const terms = [...form.querySelectorAll("select")].flatMap((select) => {
    const [chosen] = select.selectedOptions;
    if (select.name === "play") return [chosen.text];
    const [other, needed] = select.dataset.when?.split(" ") ?? [];
    if (other && find(`[name=${other}]`, HTMLSelectElement, form).value !== needed) return [];
    return chosen.defaultSelected ? [] : [`${select.dataset.label}: ${chosen.text}`];
  });
  setText(find("[data-recalled]", HTMLElement, form), terms.join(" · "));
}
