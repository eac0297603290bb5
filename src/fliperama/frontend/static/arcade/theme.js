// Puts the player's palette and motion on the root element, for stylesheets and canvases to read.

import { needs } from "./accessibility.js";

const moreContrast = matchMedia("(prefers-contrast: more)");
const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");

export function applyLooks() {
  const { dataset } = document.documentElement;
  const palette = moreContrast.matches ? "contrast" : "usual";
  const motion = lessMotion.matches ? "reduced" : "full";
  dataset.palette = needs.palette === "system" ? palette : needs.palette;
  dataset.motion = needs.motion === "system" ? motion : needs.motion;
}

moreContrast.onchange = lessMotion.onchange = applyLooks;
applyLooks();
