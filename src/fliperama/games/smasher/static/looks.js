// The looks that achievements unlock for the hero. `merits.py` has the achievements.

/** @import { Palette } from "#arcade/surface.js" */
/** @import { Character } from "./art/cast.js" */

import { drawHero } from "./art/cast.js";

const CROWN = new Path2D("M-130-455l-14-95 56 40 42-72 42 72 56-40-14 95Z");
const HALO = new Path2D("M-150-500a105 26 0 1 0 210 0a105 26 0 1 0-210 0Z");

/**
 * The hero's jacket takes the palette's cyan, and the keytar its magenta.
 * @type {Record<string, { colours: Partial<Palette>, hat?: Path2D }>}
 */
const LOOKS = {
  ember: { colours: { cyan: "#ff7a2e", magenta: "#ffd23e" } },
  mint: { colours: { cyan: "#4dffa6", magenta: "#2de2e6" } },
  frost: { colours: { cyan: "#d6f3ff", magenta: "#5aa2ff" } },
  violet: { colours: { cyan: "#b47cff", magenta: "#ff6ee0" } },
  halo: { colours: { cyan: "#fff3c4", magenta: "#ffc145" }, hat: HALO },
  shadow: { colours: { cyan: "#8d87ad", magenta: "#ff2e4d" } },
  crown: { colours: { cyan: "#ffc145", magenta: "#ff3ea5" }, hat: CROWN },
};

/** The hero in a look. Any other name gives the usual one. @type {(name: string) => Character} */
export function heroIn(name) {
  if (!Object.hasOwn(LOOKS, name)) return drawHero;
  const { colours, hat } = LOOKS[name];
  /** @type {Palette | undefined} */
  let dressed;
  return (pen, pose, palette) => {
    dressed ??= { ...palette, ...colours };
    drawHero(pen, pose, dressed);
    if (!hat || pose.defeated > 0) return;
    pen.save();
    pen.translate(0, 60 - (pose.calm ? 0 : 20 * Math.abs(Math.sin(Math.PI * pose.beat))));
    [pen.strokeStyle, pen.lineWidth, pen.lineJoin] = [palette.amber, 16, "round"];
    pen.stroke(hat);
    pen.restore();
  };
}
