// Makes the controls of `_needs.html` work.

import { need, needs } from "./accessibility.js";
import { applyLooks } from "./theme.js";

for (const [name, value] of Object.entries(needs)) {
  const control = document.getElementById(`need-${name}`);
  if (control instanceof HTMLSelectElement) {
    control.value = String(value);
    control.onchange = () => {
      need(name, control.value);
      applyLooks();
    };
  } else if (control instanceof HTMLInputElement) {
    control.checked = Boolean(value);
    control.onchange = () => need(name, control.checked);
  }
}
