// The hero: visor, headphones, jacket and scarf, with a keytar that fires to the right.

import { drop, groove, lerp } from "./motion.js";
import { box, cachedPaints, circle, mix, Neon, repeat, shade, through } from "./neon.js";

/** @import { Character, Pose } from "./cast.js" */
/** @import { Groove } from "./motion.js" */
/** @typedef {(neon: Neon, move: Pose & Groove, paints: ReturnType<typeof paintsOf>) => void} Part */

const JACKET = "M-112-212Q-20-252 84-210Q106-110 62 18Q-10 40-88 14Q-132-100-112-212Z";
const SHIRT = "M-8-220H52Q62-100 40 20H4Q14-100-8-220Z";
const LAPELS = "M-60-238L-4-214L10-120L-50-176L-30-190ZM84-232L52-208L54-130L92-180Z";
const FACE = "M-78-120Q0-170 84-116L92-50L102-26L88-18Q84 22 52 34Q-10 30-56-8Q-92-50-78-120Z";
const HAIR =
  "M-64-6L-118-24L-98-50L-156-82L-108-100L-160-156L-92-152L-112-206L-38-182Q60-226 150-176" +
  "Q140-120 84-104Q20-120-20-92Z";
const VISOR = "M-24-98L112-104Q124-74 106-48L62-42L46-52L-18-52Z";
const CUP = circle(-44, -58, 44);
const WRAP = "M-74-252Q0-218 66-246Q84-220 60-198Q-10-172-84-208Q-92-232-74-252Z";
const BOOT = "M-38-78H36L42-30Q104-22 112 18H-46Z";
const SOLE = box(-50, 12, 168, 22, 9);
const KEYTAR = "M-190-44L90-54L130-22H330L352-44L400-30V30L340 22H150L110 70L-230 84L-172 24Z";
const KEYBED = "M-146-6H104L88 50L-158 58Z";
const KEY_GAPS = repeat(8, (i) => `M${-120 + i * 27}-4l-6 58`);
const SHARPS = repeat(8, (i) => (i % 4 === 2 ? "" : `M${-120 + i * 27} 0l-3 24`));
/** A hoverboard, so that the hero has something to stand on over the sea. */
const DECK = "M-390 450L-340 466H270L340 448L300 486H-360Z";
const HAND = box(-30, -28, 60, 56, 22);

const paintsOf = cachedPaints((pen, { night, dusk, cyan, magenta, amber, ink }) => ({
  jacket: shade(pen, -240, 30, [mix(dusk, cyan, 0.55), mix(night, cyan, 0.14)]),
  sleeve: mix(dusk, cyan, 0.3),
  hair: shade(pen, -210, 0, [ink, mix(ink, cyan, 0.6), mix(dusk, cyan, 0.5)]),
  skin: mix(mix(amber, magenta, 0.3), dusk, 0.3),
  glass: shade(pen, -104, -42, [magenta, magenta, amber]),
  lacquer: shade(pen, -54, 84, [magenta, mix(dusk, magenta, 0.35)]),
  scarf: mix(amber, magenta, 0.12),
}));

/** @type {Character} */
export function drawHero(pen, pose, palette) {
  const [neon, paints] = [new Neon(pen, pose.isFlat), paintsOf(pen, palette)];
  const move = { ...pose, ...groove(pose) };
  const { hop, recoil, life, alive, shudder, kick } = move;
  const shot = pose.attack * life;
  const fall = drop(pose.defeated, 0.15, 0.75);
  const hips = {
    x: -50 - 22 * shot - 30 * recoil + 6 * shudder - 40 * fall,
    y: lerp(84 - 20 * hop, 330, fall),
    turn: -0.05 - 0.04 * shot - 0.17 * recoil + 0.42 * fall,
  };
  neon.at({}, () => {
    neon.plate(DECK, paints.magenta, paints.magenta, 4);
    neon.tube("M-290 490H-150M90 490H230", paints.cyan, 10);
    drawLegs(neon, paints, hips, fall);
    neon.at(hips, () => {
      drawScarf(neon, move, paints);
      const reach = [
        [70, -180],
        [lerp(170, 130, fall), -70],
        [lerp(292, 210, fall), lerp(-100, 0, fall)],
      ];
      neon.limb(through(reach), paints.sleeve, paints.cyan, 52);
      neon.plate(JACKET, paints.jacket, paints.cyan);
      neon.fill(SHIRT, paints.night);
      neon.inlay(LAPELS, paints.ink, paints.night, 4);
      neon.line("M70-206L-84-10", paints.magenta, 14, alive);
      const nod = 0.1 * kick - 0.35 * recoil + 0.35 * fall;
      neon.at({ x: 4, y: -272 + 8 * kick + 20 * fall, turn: nod }, () =>
        drawHead(neon, move, paints),
      );
      neon.inlay(WRAP, paints.scarf, paints.night);
    });
    // The muzzle stays near (420, -60) while the body bobs, since shots start there.
    const keytar = {
      x: lerp(34 - 44 * shot - 34 * recoil, 70, fall),
      y: lerp(36 - 8 * hop, 392, fall),
      turn: lerp(-0.24 + 0.02 * hop - 0.03 * shot - 0.1 * recoil, 0.06, fall),
    };
    neon.at(keytar, () => drawKeytar(neon, move, paints));
    neon.at(hips, () => {
      const hand = { x: 30 + 26 * move.sway + 40 * fall, y: -56 + 16 * shot + 50 * fall };
      const arm = through([
        [-84, -180],
        [lerp(-150, -50, fall), -76],
        [hand.x - 30, hand.y],
      ]);
      neon.limb(arm, paints.sleeve, paints.cyan, 54);
      neon.line("M-112-184L-70-160M-122-162L-82-138", paints.magenta, 10, alive);
      neon.at(hand, () => neon.inlay(HAND, paints.skin, paints.night));
    });
  });
}

/**
 * @param {Neon} neon
 * @param {ReturnType<typeof paintsOf>} paints
 * @param {{ x: number, y: number }} hips
 * @param {number} fall
 */
function drawLegs(neon, paints, { x, y }, fall) {
  const legs = [
    {
      hip: -44,
      knee: [lerp(x - 84, -170, fall), lerp(y + 170, 430, fall)],
      foot: lerp(-220, -340, fall),
      turn: 1.2 * fall,
    },
    { hip: 26, knee: [lerp(x + 150, 90, fall), lerp(y + 130, 270, fall)], foot: 110, turn: 0 },
  ];
  for (const { hip, knee, foot, turn } of legs) {
    const leg = through([[x + hip, y + 10], knee, [foot + 50 * turn, 376 + 36 * turn]]);
    neon.limb(leg, paints.dusk, paints.cyan, 68);
    neon.line(leg, paints.magenta, 7, 0.8);
    neon.at({ x: foot, y: 438 - 60 * turn, turn }, () => {
      neon.plate(BOOT, paints.ink, paints.cyan, 5);
      neon.line("M-34-52H34M10-24L36-26", paints.magenta, 13);
      neon.inlay(SOLE, paints.magenta, paints.night, 3);
    });
  }
}

/** @type {Part} */
function drawScarf(neon, { beat, calm, alive }, paints) {
  for (const [length, droop, colour] of /** @type {const} */ ([
    [230, 90, paints.magenta],
    [290, -20, paints.scarf],
  ])) {
    const [top, bottom] = /** @type {number[][][]} */ ([[], []]);
    for (let step = 0; step <= 16; step++) {
      const along = step / 16;
      const wave =
        Math.sin(along * 7 - Math.PI * beat * (calm ? 0.05 : 1) + droop) * 34 * along * alive;
      const x = -60 - length * lerp(0.55 * Math.sqrt(along), along, alive);
      const y = -226 + wave + lerp(length * along * along, droop * along, alive);
      top.push([x, y - 16 - 14 * along]);
      bottom.unshift([x + 10, y + 16 + 14 * along]);
    }
    const notch = [top[16][0] + 44, top[16][1] + 30];
    neon.plate(through([...top, notch, ...bottom]), colour, colour, 3);
  }
}

/** @type {Part} */
function drawHead(neon, { alive, rage, recoil }, paints) {
  neon.inlay(FACE, paints.skin, paints.night);
  neon.plate(HAIR, paints.hair, paints.cyan, 5);
  neon.line("M-10-150Q60-186 120-166", paints.cyan, 5);
  neon.light(70, -74, 120, paints.magenta, 0.7 * alive);
  neon.inlay(VISOR, paints.night, paints.ink);
  neon.fill(VISOR, paints.glass, 0.2 + 0.8 * alive);
  neon.line("M70-94L52-62M92-94L80-72", paints.ink, 7, 0.8);
  neon.line("M30-100L42-80L26-70L36-52", paints.night, 5, rage * 3 - 1.5);
  neon.line(
    alive > 0.5 && rage < 0.6 && recoil < 0.2 ? "M40-10Q56 4 78 0" : "M44 6Q60-4 78 2",
    paints.night,
    6,
  );
  neon.line("M-44-90Q-48-150-22-186", paints.night, 28);
  neon.line("M-44-90Q-48-150-22-186", paints.magenta, 14);
  neon.plate(CUP, paints.night, paints.magenta, 10);
  neon.dot(-44, -58, 18, paints.cyan, 0.3 + 0.7 * alive);
}

/** @type {Part} */
function drawKeytar(neon, { attack, alive, life }, paints) {
  neon.plate(KEYTAR, paints.lacquer, paints.magenta);
  neon.line("M-176-36L86-45L126-13H326", paints.ink, 4, 0.6);
  neon.inlay(KEYBED, paints.ink, paints.night);
  neon.line(KEY_GAPS, paints.night, 3);
  neon.line(SHARPS, paints.night, 13);
  neon.line("M-130-24h40M-66-25h20M-22-26h80", paints.amber, 8);
  neon.line("M150 2H350", paints.cyan, 9, 0.3 + 0.7 * alive);
  neon.tube("M398-36V36M372-30V24", paints.cyan, 12);
  neon.at({ x: 222, y: 6, alpha: alive }, () => neon.inlay(HAND, paints.skin, paints.night));
  // Shots come faster than anything may flash, so the muzzle swells instead of lighting up.
  neon.at({ x: 408, alpha: alive }, () =>
    neon.orb(0.28 + 0.2 * attack * life, paints.cyan, paints.ink),
  );
}
