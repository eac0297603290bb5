// Madame Eclipse: a moon-faced lounge singer, whose shadow creeps over her as she angers.

import { drop, ease, fraction, groove, lerp, scatter, span, TURN } from "./motion.js";
import { bend, box, cachedPaints, circle, mix, Neon, RED, repeat, shade } from "./neon.js";

/** @import { Character, Pose } from "./cast.js" */
/** @import { Groove } from "./motion.js" */
/** @typedef {Pose & Groove & { fall: number, lean: number }} Move */
/** @typedef {(neon: Neon, move: Move, paints: ReturnType<typeof paintsOf>) => void} Part */

const MOON = circle(0, 0, 186);
const CRATERS =
  circle(-160, 26, 13) +
  circle(-60, 152, 15) +
  circle(-6, -112, 11) +
  circle(-70, -138, 26) +
  circle(-128, -104, 12);
const SHADOW = "M-70-200Q-30-96 78-92Q160-84 138 10Q122 80 160 130L260 100V-220Z";
const WAVES = "M0-172Q50-124 120-128M150-92Q186-50 166 20";
const RAYS = 16;
const RAY = "M-30-180Q-26-226 6-274Q4-226 30-180Z";
const EYE = "M-46 6Q-4-42 52-8Q14 40-46 6Z";
const EYESHADOW = "M-48 6Q-30-62 30-52Q56-46 78-34L52-8Z";
const LID = "M-70-70H80V0H-70Z";
const LASHES = "M-48 4Q0-6 52-6Q68-10 78-26M44-6L56-28M28-5L36-26";
const SHUT = "M-46 0Q4 30 56-2M-16 16L-22 32M10 18V36M36 12L46 28";
const UPPER_LIP = "M-62 0Q-34-8-20-26Q-8-30 0-18Q8-30 20-26Q36-10 66-10Q30 8 0 4Q-30 8-62 0Z";
const STAR = "M0-30Q4-4 30 0Q4 4 0 30Q-4 4-30 0Q-4-4 0-30Z";
const GOWN =
  "M-92-450Q-50-486 0-440Q50-486 92-450Q92-396 54-352Q140-290 104-200Q84-150 74-122" +
  "Q120-36 290-8Q230 14 170 0Q110 22 50 4Q-10 24-70 4Q-130 18-200-4Q-70-50-40-128" +
  "Q-50-180-78-230Q-104-300-54-352Q-92-396-92-450Z";
const FOLDS = "M-14-110Q-30-50-70 0M20-110Q24-50 50 0M52-110Q90-40 170-4";
const SEQUINS = repeat(34, (i) =>
  circle(-90 + 200 * scatter(i), -440 + 310 * scatter(i + 0.5), 2 + 3 * scatter(i + 0.2)),
);
const BELT = "M-70-362Q-150-340-120-318Q-60-300 50-338Q160-384 76-384";
const CHEST = "M-26-60H26Q26-10 112 4L86 90H-86L-112 4Q-26-10-26-60Z";
const PEARLS = repeat(7, (i) => circle(-48 + 16 * i, 26 - 3 * (i - 3) ** 2, 8));
const PUFF = `M46 0${repeat(9, (i) => {
  const angle = ((i + 1) * TURN) / 9;
  return `A19 19 0 0 1 ${38 * Math.cos(angle) + (i === 8 ? 8 : 0)} ${38 * Math.sin(angle)}`;
})}Z`;
/** The middle of each puff of the boa, from its end up to the shoulder. */
const BOA = [
  [226, 290],
  [212, 238],
  [216, 184],
  [204, 130],
  [184, 78],
  [156, 32],
  [112, 4],
];
const HAND = "M-20 10Q-34-30-14-62L-4-34L4-76L14-36L32-64L30-22L52-30Q40 10 14 20Z";
const FIST = box(-30, -26, 60, 52, 22);
const MICROPHONE = box(-44, -130, 88, 130, 40);
const GRILLE = `${repeat(4, (i) => `M-40 ${-98 + i * 22}H40`)}M0-128V-2`;
const CRACKS = [
  "M-160 94L-126 98L-112 126L-88 124M-126 98L-116 76",
  "M-30-184L-40-146L-14-122L-26-92M-40-146L-66-150",
  "M70 172L64 136L92 112L84 84M92 112L120 116",
];

const paintsOf = cachedPaints((pen, { night, dusk, amber, magenta, cyan, ink }) => ({
  pearl: shade(pen, -186, 186, [
    ink,
    mix(ink, amber, 0.22),
    mix(mix(ink, magenta, 0.3), dusk, 0.2),
  ]),
  flame: shade(pen, -274, -180, [magenta, amber]),
  satin: shade(pen, -470, 20, [mix(dusk, magenta, 0.7), dusk, night, mix(dusk, magenta, 0.6)]),
  hair: shade(pen, -190, 140, [mix(dusk, magenta, 0.2), night]),
  feather: mix(dusk, cyan, 0.35),
  skin: mix(mix(ink, magenta, 0.22), dusk, 0.2),
  umbra: mix(dusk, cyan, 0.45),
  crater: mix(dusk, magenta, 0.3),
}));

/** @type {Character} */
export function drawEclipse(pen, pose, palette) {
  const [neon, paints] = [new Neon(pen, pose.isFlat), paintsOf(pen, palette)];
  const steps = groove(pose);
  const fall = drop(pose.defeated, 0.25, 0.85);
  const lean = Math.sin((Math.PI * pose.beat) / 2) * steps.life;
  const move = { ...pose, ...steps, fall, lean };
  const { recoil, windup, shudder, kick } = move;
  const shoulders = { x: 50 + 16 * lean + 26 * recoil + 10 * shudder, y: lerp(-14, 400, fall) };
  const head = {
    x: shoulders.x + 12 * lean + 20 * recoil + 10 * windup,
    y: lerp(-208 + 6 * kick, 250, fall),
    turn: -0.06 + 0.07 * lean + 0.14 * recoil + 0.2 * windup + 0.45 * fall,
  };
  neon.at({}, () => {
    neon.at({ y: 462, tall: 0.1 }, () => neon.light(40, 0, 400, paints.magenta, 0.6));
    neon.smoke(150, 140, pose, paints.ink);
    neon.at(head, () => drawCorona(neon, move, paints));
    neon.at({ ...shoulders, alpha: 1 - 2 * fall }, () => {
      neon.fill(CHEST, paints.skin);
      neon.inlay(PEARLS, paints.ink, paints.dusk, 2);
    });
    const skirt = { x: 50, y: 460, wide: 1 + 0.3 * fall, tall: 0.91 - 0.72 * fall };
    neon.at({ ...skirt, turn: (shoulders.x - 50) / 470 }, () => drawGown(neon, move, paints));
    drawArms(neon, move, paints, shoulders);
    neon.at(shoulders, () => drawBoa(neon, move, paints));
    neon.at(head, () => drawHead(neon, move, paints));
    drawMicrophone(neon, move, paints);
  });
}

/** @type {Part} */
function drawCorona(neon, { alive, beat, calm, rage, windup, life }, paints) {
  neon.light(0, 0, 330, paints.amber, alive);
  for (let ray = 0; ray < RAYS; ray++) {
    const flicker = 0.03 * life * Math.sin(Math.PI * beat + ray * 2);
    const length = (ray % 2 ? 0.86 : 0.96) + 0.06 * Math.max(rage, windup) + flicker;
    const turn = (TURN * ray) / RAYS + (calm ? 0 : beat * 0.05);
    neon.at({ turn, tall: lerp(0.6, length, alive) }, () => neon.fill(RAY, paints.flame));
  }
}

/** @type {Part} */
function drawGown(neon, { beat, life, alive }, paints) {
  neon.plate(GOWN, paints.satin, paints.magenta);
  neon.line(FOLDS, paints.magenta, 5, 0.6);
  neon.inside(GOWN, () => neon.fill(SEQUINS, paints.ink, 0.7));
  for (const [index, y] of [-410, -270, -200, -50].entries()) {
    const wide = 0.7 + 0.3 * life * Math.sin((Math.PI * beat) / 2 + index * 2);
    neon.at({ x: [-44, 50, -10, 90][index], y, wide }, () => neon.fill(STAR, paints.ink, alive));
  }
  neon.tube(BELT, paints.amber, 9);
}

/** @type {(...part: [...Parameters<Part>, { x: number, y: number }]) => void} */
function drawArms(neon, { lean, windup, fall }, paints, { x, y }) {
  const grip = [lerp(-252 + 10 * lean, -330, fall), lerp(70, 440, fall)];
  neon.limb(
    bend(x - 110, y + 24, -150, lerp(220, 440, fall), ...grip),
    paints.dusk,
    paints.magenta,
    28,
  );
  neon.dot(grip[0], grip[1], 32, paints.magenta, 8 * fall);
  neon.dot(grip[0], grip[1], 25, paints.dusk, 8 * fall);
  const hand = {
    x: 384 + 10 * lean - 24 * windup,
    y: lerp(-10 - 24 * lean - 170 * windup, 436, fall),
    turn: 0.5 + 0.25 * lean - 0.5 * windup + 1.1 * fall,
  };
  const arm = bend(x + 110, y + 24, 340, lerp(190 - 170 * windup, 450, fall), hand.x, hand.y);
  neon.limb(arm, paints.dusk, paints.magenta, 26);
  neon.at(hand, () => {
    neon.plate(HAND, paints.dusk, paints.magenta, 7);
    neon.line("M-22 22L18 30", paints.amber, 12);
    neon.at({ y: -120 }, () => neon.orb(windup * 0.8, paints.magenta, paints.ink));
  });
}

/** @type {Part} */
function drawBoa(neon, { beat, life, fall }, paints) {
  neon.mirrored((side) => {
    for (const [index, [x, y]] of BOA.entries()) {
      const swing = side * life * (y / 16) * Math.sin((Math.PI * beat) / 2 - y / 150);
      const puff = { x: 0.86 * x + swing + 0.6 * y * fall, y: lerp(y, 26, fall), turn: index };
      neon.at(puff, () => {
        neon.inlay(PUFF, paints.feather, paints.cyan, 6);
        neon.line("M-14 8Q0 22 16 6", paints.cyan, 4, 0.7);
      });
    }
  });
}

/** @type {Part} */
function drawHead(neon, move, paints) {
  const { alive, rage, lean } = move;
  neon.mirrored((side) => {
    neon.at({ x: 160, y: 96, turn: -0.25 * lean * side }, () => {
      neon.line("M0 0V44", paints.amber);
      neon.at({ y: 64, wide: 1.1 }, () => neon.inlay(STAR, paints.amber, paints.amber, 4));
    });
  });
  neon.fill(MOON, paints.pearl);
  neon.fill(CRATERS, paints.crater, 0.22);
  neon.inside(MOON, () => {
    neon.dot(lerp(400, 150, rage), -10, 210, paints.umbra, 0.6);
    neon.inlay(SHADOW, paints.hair, paints.magenta, 6);
    neon.line(WAVES, paints.magenta, 5, 0.7);
  });
  neon.at({ x: -22 }, () => drawFace(neon, move, paints));
  for (const [index, crack] of CRACKS.entries()) {
    const shown = span(Math.max(rage, 1 - alive), 0.2 + 0.25 * index, 0.25 + 0.25 * index);
    neon.line(crack, paints.night, 7, shown);
  }
  neon.fill(MOON, paints.umbra, 0.25 * (1 - alive));
  neon.tube(MOON, paints.amber, 7);
  neon.at({ x: 104, y: -136, turn: 0.3, wide: 1.5 }, () => neon.fill(STAR, paints.cyan));
}

/** @type {Part} */
function drawFace(neon, { alive, rage, windup, recoil, hop }, paints) {
  const anger = Math.max(rage, windup);
  neon.mirrored((side) => {
    neon.dot(98, 52, 27, paints.magenta, 0.25);
    neon.at({ x: 72, y: -16, turn: -0.06 - 0.2 * anger * alive }, () => {
      neon.fill(EYESHADOW, paints.cyan, 0.8);
      neon.line(SHUT, paints.night, 8, 1 - alive);
      neon.at({ alpha: alive }, () => {
        const lid = -2 - 10 * anger - 14 * recoil;
        neon.inlay(EYE, paints.ink, paints.night, 4);
        neon.inside(EYE, () => {
          neon.dot(2 - 12 * side, 0, 21 - 6 * recoil, mix(paints.magenta, RED, anger));
          neon.dot(2 - 12 * side, 0, 11 - 4 * anger, paints.night);
          neon.at({ y: lid }, () => neon.fill(LID, paints.cyan));
        });
        neon.at({ y: lid }, () => neon.line(LASHES, paints.night, 8));
      });
      neon.at({ y: (side > 0 ? -58 : -68) + 10 * anger - 12 * recoil, turn: -0.25 * anger }, () =>
        neon.line("M-42 6Q14-26 58 2", paints.night, 7),
      );
    });
  });
  neon.line("M-2 16Q-24 50 4 50", paints.crater, 5, 0.7);
  neon.dot(78, 84, 7, paints.night);
  const open = alive * (6 + 16 * hop + 44 * windup + 16 * recoil);
  neon.at({ y: 100 - open / 4, turn: -0.05, wide: 1 - open / 300, tall: 1 }, () => {
    neon.at({ tall: (30 + open) / 40 }, () => {
      neon.inlay("M-62 0Q-40 42 0 40Q44 40 66-6Z", paints.magenta, paints.crater, 3);
    });
    neon.at({ tall: (4 + open) / 40 }, () => neon.fill("M-52 0Q0 84 56-4Z", paints.night));
    neon.inlay(UPPER_LIP, paints.magenta, paints.crater, 3);
    neon.line(bend(-12, 17 + open, 0, 21 + open, 14, 16 + open), paints.ink, 5, 0.7);
  });
}

/** @type {Part} */
function drawMicrophone(neon, { lean, fall, beat, calm, life, windup, defeated }, paints) {
  const tipped = ease(defeated, 0.3, 0.8);
  neon.at({ x: -290, y: 456 - 30 * tipped, turn: 0.09 + 0.02 * lean + 1.47 * tipped }, () => {
    neon.limb("M0 0V-500", paints.night, paints.amber, 6);
    neon.at({ wide: 1 - 0.4 * tipped }, () =>
      neon.plate("M-70 6Q0-50 70 6Z", paints.dusk, paints.amber),
    );
    neon.at({ y: -388, alpha: 1 - 8 * fall }, () =>
      neon.plate(FIST, paints.dusk, paints.magenta, 7),
    );
    neon.at({ y: -490, turn: 0.25 * (1 - tipped) }, () => {
      neon.light(0, -66, 150, paints.cyan, windup);
      neon.plate(MICROPHONE, paints.night, paints.ink, 7);
      neon.line(GRILLE, paints.cyan, 6);
    });
  });
  for (let ring = 0; ring < 3; ring++) {
    const age = fraction((calm ? 0.15 : beat / 2) + ring / 3);
    const alpha = (life + windup) * 0.7 * Math.sin(Math.PI * age);
    neon.at({ x: -290 - 130 * age, y: -110, wide: 0.6 + age, alpha }, () =>
      neon.line("M0-60Q-40 0 0 60", paints.cyan, 7),
    );
  }
}
