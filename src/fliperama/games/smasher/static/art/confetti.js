// King Confetti: a masked carnival drum in a crown and plumes, who beats time on his own head.

import { drop, ease, fraction, groove, lerp, scatter, span } from "./motion.js";
import { bend, box, cachedPaints, circle, mix, Neon, RED, repeat, shade } from "./neon.js";

/** @import { Character, Pose } from "./cast.js" */
/** @import { Groove } from "./motion.js" */
/** @typedef {Pose & Groove & { fall: number }} Move */
/** @typedef {(neon: Neon, move: Move, paints: ReturnType<typeof paintsOf>) => void} Part */

const SHELL = "M-214-190Q-282 10-196 210Q0 270 196 210Q282 10 214-190Z";
const SKIN = "M-222-196A222 48 0 1 1 222-196A222 48 0 1 1-222-196Z";
const TOP_HOOP = "M-226-196Q-200-150 0-146Q200-150 226-196L232-160Q200-114 0-110Q-200-114-232-160Z";
const LOW_HOOP = "M-208 190Q0 256 208 190L202 226Q0 292-202 226Z";
const STUDS = repeat(7, (i) => circle(-180 + 60 * i, -128 - 2.4 * (i - 3) ** 2, 8));
const LACING = repeat(10, (i) => `L${-200 + i * 44.5} ${(i % 2 ? 150 : 226) - (i - 4.5) ** 2}`);
const ROPES = `M-236 90${LACING}L236 90`;
const MASK = "M0-66Q70-118 160-96Q230-88 284-140Q270-20 170 14Q80 40 30-2Q14-14 0-14Z";
const MASK_BEADS = circle(206, -66, 9) + circle(232, -84, 7) + circle(190, -34, 6);
const EYE = "M-58 12Q-40-50 20-42Q56-36 66-18Q58 42-6 38Q-42 36-58 12Z";
const LID = "M-90-90H90V0H-90Z";
const GRIN = "M-160-10Q0 44 160-10Q132 124 0 128Q-132 124-160-10Z";
const TEETH = "M-160-10Q0 44 160-10L150 24Q0 84-150 24Z";
const GAPS = repeat(6, (i) => `M${-105 + 42 * i} ${16 - 2 * (i - 2.5) ** 2}v36`);
const GOLD_TOOTH = "M21 16L63 12V49L21 53Z";
const CROWN = "M-96 0L-132-132L-62-76L0-170L62-76L132-132L96 0Q0 24-96 0Z";
const CROWN_BAND = "M-104-30Q0-6 104-30L96 2Q0 26-96 2Z";
const BAUBLES = circle(-134, -140, 15) + circle(0, -180, 17) + circle(134, -140, 15);
const PLUMES = 11;
const PLUME = "M0-150Q-74-300-46-392Q-28-440 0-462Q28-440 46-392Q74-300 0-150Z";
const PLUME_EYE = "M0-424Q36-380 0-346Q-36-380 0-424Z";
const BARBS = "M0-340V-180M-32-334L0-296L32-334M-26-286L0-252L26-286";
const SLIPPER = "M-34-36H26Q50 2 100-12Q122-22 118-52Q160-4 104 26H-40Z";
const GLOVE = box(-36, -34, 72, 68, 28);
const MALLET_HEAD = circle(0, -150, 40);
const FLAKE = "M-12-7H12V7H-12Z";
const FLAKES = 26;
const TEAR =
  "M-150-198L-90-214L-70-232L-10-216L60-234L84-210L156-198L80-184L44-162L-20-180L-84-166Z";
const CRACKS = [
  "M242 30L204 44L212 74L184 92",
  "M-244 20L-204 36L-214 70L-182 96M-204 36L-180 26",
  "M60-112L40-92L56-70L30-48",
];

const paintsOf = cachedPaints((pen, { night, dusk, amber, magenta, cyan, ink }) => ({
  lacquer: shade(pen, -190, 250, [
    mix(magenta, amber, 0.3),
    magenta,
    mix(dusk, magenta, 0.4),
    night,
  ]),
  gold: shade(pen, -190, 20, [mix(amber, ink, 0.7), amber, mix(amber, RED, 0.45)]),
  silk: shade(pen, -130, 30, [mix(dusk, cyan, 0.5), night]),
  hide: mix(ink, amber, 0.3),
  party: [cyan, amber, magenta],
  plumes: [cyan, amber, magenta].map((tip) => shade(pen, -462, -170, [mix(tip, dusk, 0.3), night])),
}));

/** @type {Character} */
export function drawConfetti(pen, pose, palette) {
  const [neon, paints] = [new Neon(pen, pose.isFlat), paintsOf(pen, palette)];
  const fall = drop(pose.defeated, 0.3, 0.8);
  const move = { ...pose, ...groove(pose), fall };
  const { hop, sway, kick, recoil, windup, shudder } = move;
  const body = {
    x: 14 * sway + 30 * recoil + 12 * shudder,
    y: lerp(76 - 22 * hop + 16 * windup, 244, fall),
    turn: 0.06 * sway + 0.08 * recoil - 0.12 * fall,
    wide: 1 + 0.04 * kick - 0.09 * recoil + 0.08 * fall,
    tall: 1 - 0.04 * kick + 0.05 * recoil - 0.16 * fall,
  };
  neon.at({}, () => {
    neon.at({ y: 462, tall: 0.1 }, () => neon.light(0, 0, 380, paints.magenta, 0.6));
    neon.at({ x: body.x / 2, y: body.y - 50 }, () => drawPlumes(neon, move, paints));
    neon.mirrored((side) => drawLeg(neon, move, paints, side));
    neon.smoke(20, 70, pose, paints.ink);
    neon.at(body, () => {
      drawDrum(neon, move, paints);
      drawFace(neon, move, paints);
      neon.mirrored((side) => drawArm(neon, move, paints, side));
    });
    drawCrown(neon, move, paints, body);
    drawFlakes(neon, move, paints);
  });
}

/** @type {Part} */
function drawPlumes(neon, { beat, life, windup, recoil, fall, rage }, paints) {
  // The outer plumes come first, so that the middle ones lie on top.
  for (let rank = (PLUMES - 1) / 2; rank >= 0; rank--) {
    for (const side of rank ? [-1, 1] : [1]) {
      const wave = 0.04 * life * Math.sin(Math.PI * beat - side * rank * 0.6);
      const spread = rank * (0.3 + 0.03 * windup - 0.04 * recoil);
      const turn = side * lerp(spread, 1.45 + 0.09 * rank, fall) + wave;
      const colour = rank % 3;
      neon.at({ turn, wide: 1, tall: 1 + 0.03 * rage - 0.12 * fall }, () => {
        neon.inlay(PLUME, paints.plumes[colour], paints.party[colour], 6);
        neon.line(BARBS, paints.party[colour], 4, 0.6);
        neon.inlay(PLUME_EYE, paints.party[(colour + 1) % 3], paints.night);
      });
    }
  }
}

/** @type {(...part: [...Parameters<Part>, number]) => void} */
function drawLeg(neon, { beat, life, fall }, paints, side) {
  const lift = Math.max(0, side * Math.sin(Math.PI * beat)) * life;
  const [x, y] = [lerp(100 + 60 * lift, 330, fall), 436 - 50 * lift];
  neon.limb(
    bend(80, 290 + 120 * fall, x + 50, 360 + 60 * fall, x, y - 24),
    paints.night,
    paints.cyan,
    28,
  );
  neon.at({ x, y, turn: -0.5 * lift - fall }, () => {
    neon.plate(SLIPPER, paints.silk, paints.cyan, 7);
    neon.dot(116, -60, 14, paints.amber);
  });
}

/** @type {Part} */
function drawDrum(neon, { rage, alive }, paints) {
  neon.plate(SHELL, paints.lacquer, paints.amber);
  neon.line(ROPES, paints.amber, 7, 0.8);
  neon.plate(LOW_HOOP, paints.dusk, paints.amber, 7);
  neon.inlay(SKIN, paints.hide, paints.amber);
  neon.fill(TEAR, paints.night, 1 - alive);
  neon.plate(TOP_HOOP, paints.dusk, paints.amber, 7);
  neon.fill(STUDS, paints.cyan);
  for (const [index, crack] of CRACKS.entries()) {
    const shown = span(Math.max(rage, 1 - alive), 0.2 + 0.25 * index, 0.25 + 0.25 * index);
    neon.line(crack, paints.night, 15, shown);
    neon.line(crack, paints.ink, 5, shown);
  }
  neon.fill(SHELL, paints.night, 0.35 * (1 - alive));
}

/** @type {Part} */
function drawFace(neon, { rage, windup, recoil, kick, alive }, paints) {
  const anger = Math.max(rage, windup);
  const laugh = 0.85 + 0.12 * kick + 0.25 * windup - 0.4 * recoil;
  // The grin turns upside down in defeat.
  neon.at(
    { x: -8, y: lerp(150, 56, alive), wide: lerp(0.7, 1, alive), tall: lerp(-0.55, laugh, alive) },
    () => {
      neon.fill(GRIN, paints.night);
      neon.inside(GRIN, () => neon.dot(14, 150, 70, RED));
      neon.fill(TEETH, paints.ink);
      neon.fill(GOLD_TOOTH, paints.amber);
      neon.line(GAPS, paints.dusk, 4);
      neon.line(GRIN, paints.night, 10);
    },
  );
  neon.at({ x: -8, y: 8, turn: 0.12 * (1 - alive) + 0.06 * recoil }, () => {
    neon.mirrored((side) => {
      neon.plate(MASK, paints.silk, paints.cyan, 7);
      neon.fill(MASK_BEADS, paints.amber);
      neon.at({ x: 104, y: -38, tall: 1 + 0.2 * recoil }, () => {
        neon.fill(EYE, paints.ink, alive);
        neon.inside(EYE, () => {
          neon.dot(-14 * side, 4, 28 - 10 * recoil, mix(paints.amber, RED, anger), alive);
          neon.dot(-14 * side, 4, 16 - 6 * anger, paints.night, alive);
          neon.at({ y: lerp(-36, -14, anger) - 14 * recoil, turn: -0.1 - 0.35 * anger }, () =>
            neon.fill(LID, paints.night, alive),
          );
        });
        neon.line(EYE, paints.amber, 6, alive);
        neon.line("M-28-28L28 28M28-28L-28 28", paints.ink, 15, 1 - alive);
      });
    });
    neon.dot(0, 14, 33, paints.night);
    neon.dot(0, 14, 27, paints.amber);
    neon.dot(-9, 5, 8, paints.ink);
  });
}

/**
 * Each mallet lands on every other beat.
 * @type {(...part: [...Parameters<Part>, number]) => void}
 */
function drawArm(neon, { beat, life, windup, fall }, paints, side) {
  const swing = Math.abs(Math.sin((Math.PI * (beat + (side > 0 ? 1 : 0))) / 2));
  const raised = lerp(lerp(0.5, swing, life), 1, windup);
  const hand = {
    x: lerp(306 + 50 * raised, 300, fall),
    y: lerp(-200 + 50 * raised - 110 * windup, 150, fall),
    turn: lerp(-1.35 + 1.4 * raised - 0.2 * windup, 1.9, fall),
    wide: 1 - 0.3 * fall,
  };
  neon.limb(bend(246, 40, 420 - 90 * fall, 30, hand.x, hand.y), paints.night, paints.cyan, 26);
  neon.at(hand, () => {
    neon.limb("M0 56V-120", paints.dusk, paints.amber, 6);
    neon.plate(MALLET_HEAD, paints.magenta, paints.ink, 7);
    neon.line("M-30-162Q0-140 30-162", paints.ink, 6);
    neon.inlay(GLOVE, paints.ink, paints.night);
    neon.line("M-32-12H6M-32 10H6", paints.dusk, 5);
    neon.at({ y: -150 }, () => neon.orb(windup * 0.75, paints.amber, paints.ink));
  });
}

/** @type {(...part: [...Parameters<Part>, { x: number, y: number }]) => void} */
function drawCrown(neon, { defeated, sway, hop, recoil }, paints, body) {
  const tossed = ease(defeated, 0.2, 0.95);
  const crown = {
    x: lerp(body.x + 20 * sway + 24 * recoil, -240, tossed),
    y: lerp(body.y - 200 - 26 * hop - 44 * recoil, 440, tossed) - 300 * Math.sin(Math.PI * tossed),
    turn: lerp(0.1 * sway + 0.25 * recoil, -0.3, tossed),
    wide: 1 - 0.25 * tossed,
  };
  neon.at(crown, () => {
    neon.line(CROWN + BAUBLES, paints.night, 26);
    neon.plate(CROWN, paints.gold, paints.amber, 6);
    neon.inlay(CROWN_BAND, paints.magenta, paints.night);
    neon.fill(BAUBLES, paints.ink);
    neon.inlay("M0-104L24-68L0-34L-24-68Z", paints.cyan, paints.night);
  });
}

/** Confetti falls about him, and settles on the ground in defeat. @type {Part} */
function drawFlakes(neon, { beat, calm, fall }, paints) {
  const time = calm ? 0 : beat;
  for (let flake = 0; flake < FLAKES; flake++) {
    const age = fraction(scatter(flake + 0.4) + time / 8);
    const x =
      (flake % 2 ? 1 : -1) * (250 + 210 * scatter(flake)) + 20 * Math.sin(age * 9) * (1 - fall);
    const y = lerp(-470 + 930 * age, 456 + 22 * scatter(flake + 0.7), fall);
    const alpha = Math.max(fall, 3 * Math.sin(Math.PI * age));
    neon.at({ x, y, turn: flake + 12 * age * (1 - fall), alpha }, () =>
      neon.fill(FLAKE, paints.party[flake % 3]),
    );
  }
}
