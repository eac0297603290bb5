// Binds the controls of `_accessibility.html` to the accessibility settings.

import { accessibility, setAccessibility } from "./accessibility.js";
import { applyTheme } from "./theme.js";

for (const [name, value] of Object.entries(accessibility)) {
  const control = document.getElementById(`accessibility-${name}`);
  if (control instanceof HTMLSelectElement) {
    control.value = String(value);
    control.onchange = () => {
      setAccessibility(name, control.value);
      applyTheme();
    };
  } else if (control instanceof HTMLInputElement) {
    control.checked = Boolean(value);
    control.onchange = () => setAccessibility(name, control.checked);
  }
}
