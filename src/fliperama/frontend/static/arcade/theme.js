// Puts the player's palette and motion on the root element, for stylesheets and canvases to read.

import { accessibility } from "./accessibility.js";

const moreContrast = matchMedia("(prefers-contrast: more)");
const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");

export function applyTheme() {
  const { dataset } = document.documentElement;
  const palette = moreContrast.matches ? "contrast" : "usual";
  const motion = lessMotion.matches ? "reduced" : "full";
  dataset.palette = accessibility.palette === "system" ? palette : accessibility.palette;
  dataset.motion = accessibility.motion === "system" ? motion : accessibility.motion;
}

moreContrast.onchange = lessMotion.onchange = applyTheme;
applyTheme();
