// Null Pointer: a glitching spider of flat facets, whose legs end in mouse cursors.

import { drop, fraction, groove, lerp, scatter, span } from "./motion.js";
import { cachedPaints, circle, mix, Neon, RED, repeat, shade, through } from "./neon.js";

/** @import { Character, Pose } from "./cast.js" */
/** @import { Groove } from "./motion.js" */
/** @typedef {Pose & Groove & { fall: number, glitch: number, seed: number }} Move */
/** @typedef {(neon: Neon, move: Move, paints: ReturnType<typeof paintsOf>) => void} Part */

const LIME = "#8dff5a";
const ABDOMEN = "M0-400L130-350L196-220L150-70L0-10L-150-70L-196-220L-130-350Z";
const FACETS = "M0-400L84-310L130-350M84-310L196-220L104-160L150-70M84-310L104-160L0-110";
const LIT_FACETS = "M0-400L-84-310L-130-350ZM-84-310L-196-220L-104-160Z";
const NULL_SIGN = `${circle(0, -246, 56)}M-62-178L62-314`;
const HEAD = "M0-124L110-140L190-186L204-30L150 96L60 150H-60L-150 96L-204-30L-190-186L-110-140Z";
const CHEEK = "M204-30L122 20L60 150L150 96Z";
const EYE = "M-104 0L-52-62H52L104 0L52 62H-52Z";
const LID = "M-120-110H120V-24L0 0L-120-24Z";
const SIDE_EYE = "M-30 14L34-24L26 16L-8 26Z";
const IRIS = circle(0, 0, 46);
const PUPIL = "M0-42L15 0L0 42L-15 0Z";
const FANG = "M-26-10L34-22L50 54L-14 142L4 56Z";
const TEETH = `M-70 92${repeat(8, (i) => `L${-52.5 + 17.5 * i} ${i % 2 ? 92 : 116}`)}`;
/** A mouse cursor that points down, with its tip at the origin. */
const CURSOR = "M0 0L-44-104L-12-88V-124H12V-88L44-104Z";
const CRACKS = [
  "M196-220L150-236L156-270L120-284",
  "M-150-70L-128-124L-150-160L-124-200",
  "M-130-350L-90-340L-70-366L-30-344",
];
/** The hip, knee and foot of each leg on the right, at rest and then in the wreck. */
const LEGS = [
  { rest: [130, -90, 262, -410, 476, -290], wreck: [260, 0, 110, -120] },
  { rest: [170, -30, 380, -170, 456, 190], wreck: [390, 120, 330, -70] },
  { rest: [170, 40, 320, 30, 372, 430], wreck: [400, 330, 470, 150] },
  { rest: [120, 110, 250, 170, 190, 462], wreck: [300, 446, 480, 430] },
];
/** The strips of the body that a glitch pushes sideways. */
const SLICES = ["M-260-330H260V-290H-260Z", "M-260-190H260V-160H-260Z", "M-260 70H260V96H-260Z"];
const PIXEL = "M-12-12H12V12H-12Z";

const paintsOf = cachedPaints((pen, { night, dusk, cyan }) => ({
  shell: shade(pen, -400, -10, [mix(dusk, LIME, 0.4), mix(dusk, cyan, 0.12), night]),
  visor: shade(pen, -180, 150, [mix(dusk, cyan, 0.25), dusk, night]),
  strut: mix(night, LIME, 0.14),
}));

/** @type {Character} */
export function drawNullPointer(pen, pose, palette) {
  const [neon, paints] = [new Neon(pen, pose.isFlat), paintsOf(pen, palette)];
  const steps = groove(pose);
  const fall = drop(pose.defeated, 0.25, 0.8);
  // It glitches once a bar, which is under once a second, and then slides back together.
  const fit = 1 - span(fraction(pose.beat / 4), 0, 0.3);
  const glitch = pose.calm ? 0 : steps.alive * fit * (0.5 + pose.rage);
  const move = { ...pose, ...steps, fall, glitch, seed: Math.floor(pose.beat / 4) };
  const { recoil, windup, shudder, life } = move;
  const swing = Math.sin((Math.PI * pose.beat) / 2) * life;
  const body = {
    x: 14 * swing + 32 * recoil + 14 * shudder,
    y: lerp(20 - 12 * move.hop - 34 * windup, 262, fall),
    turn: 0.03 * swing + 0.08 * recoil + 0.14 * fall,
  };
  neon.at({}, () => {
    neon.at({ y: 462, tall: 0.1 }, () => neon.light(0, 0, 400, LIME, 0.45));
    neon.line(
      through([
        [0, -496],
        [body.x, body.y - 380],
      ]),
      paints.ink,
      5,
      0.7 * move.alive,
    );
    neon.smoke(-60, 100, pose, LIME);
    neon.mirrored((side) => {
      for (const leg of LEGS.keys()) drawLeg(neon, move, paints, { leg, side, body });
    });
    neon.at(body, () => {
      drawBody(neon, move, paints);
      drawGlitch(neon, move, paints);
      neon.at({ y: 300 }, () => neon.orb(windup * 0.9, LIME, paints.ink));
    });
  });
}

/**
 * @type {(...part: [...Parameters<Part>,
 *   { leg: number, side: number, body: { x: number, y: number } }]) => void}
 */
function drawLeg(neon, { beat, life, windup, recoil, fall }, paints, { leg, side, body }) {
  const { rest, wreck } = LEGS[leg];
  const step = Math.max(0, side * Math.sin((Math.PI * beat) / 2 + leg * Math.PI)) * life;
  const rear = leg < 3 ? windup : 0;
  const hip = [rest[0] + side * body.x, rest[1] + body.y];
  const knee = [
    lerp(rest[2] - 30 * recoil + 30 * rear, wreck[0], fall),
    lerp(rest[3] - 26 * step - 30 * rear, wreck[1], fall),
  ];
  const foot = [
    lerp(rest[4] - 20 * step - 50 * recoil - (leg === 2 ? -50 : 10) * rear, wreck[2], fall),
    lerp(rest[5] - 54 * step - 110 * rear, wreck[3], fall),
  ];
  const turn = Math.atan2(knee[0] - foot[0], foot[1] - knee[1]);
  const ankle = [foot[0] + 90 * Math.sin(turn), foot[1] - 90 * Math.cos(turn)];
  neon.limb(through([knee, ankle]), paints.strut, LIME, 10);
  neon.limb(through([hip, knee]), paints.strut, LIME, 26);
  neon.at({ x: knee[0], y: knee[1], turn }, () => {
    neon.inlay("M0-46L30 0L0 34L-30 0Z", paints.night, paints.cyan, 7);
    neon.dot(0, -2, 9, paints.magenta, 1 - fall);
  });
  neon.at({ x: foot[0], y: foot[1], turn, wide: 0.9 }, () => {
    neon.light(0, -50, 100, LIME, windup);
    neon.inlay(CURSOR, paints.ink, paints.night, 7);
  });
}

/** @type {Part} */
function drawBody(neon, move, paints) {
  const { alive, rage, windup, kick, fall } = move;
  const signal = mix(LIME, RED, span(Math.max(rage, windup), 0.45, 0.75));
  neon.at({ wide: 1 + 0.02 * kick, tall: 1 - 0.25 * fall, turn: -0.4 * fall }, () => {
    neon.plate(ABDOMEN, paints.shell, LIME);
    neon.fill(LIT_FACETS, paints.ink, 0.2);
    neon.mirrored(() => neon.line(FACETS, LIME, 4, 0.5));
    neon.light(0, -246, 130, paints.magenta, alive);
    neon.line(NULL_SIGN, paints.night, 30);
    neon.line(NULL_SIGN, paints.magenta, 16, 0.35 + 0.65 * alive);
    for (const [index, crack] of CRACKS.entries()) {
      const shown = span(Math.max(rage, 1 - alive), 0.2 + 0.25 * index, 0.25 + 0.25 * index);
      neon.line(crack, paints.night, 15, shown);
      neon.line(crack, paints.ink, 5, shown);
    }
  });
  neon.at({ y: 40 }, () => {
    neon.mirrored(() => {
      const turn = -0.1 * kick - 0.55 * windup - 1.5 * fall;
      neon.at({ x: 66, y: 122, turn }, () => neon.plate(FANG, paints.ink, paints.magenta, 6));
    });
    neon.plate(HEAD, paints.visor, LIME, 9);
    neon.mirrored(() => neon.fill(CHEEK, LIME, 0.18));
    neon.line(TEETH, signal, 7, 0.4 + 0.6 * alive);
    drawEyes(neon, move, paints, signal);
  });
}

/** @type {(...part: [...Parameters<Part>, string]) => void} */
function drawEyes(neon, { alive, rage, windup, recoil, beat, life }, paints, signal) {
  const anger = Math.max(rage, windup);
  neon.mirrored(() => {
    for (const [x, y, wide] of [
      [152, -58, 1],
      [92, -104, 0.75],
      [160, -118, 0.55],
    ]) {
      neon.at({ x, y, wide, turn: -0.2 * anger }, () => {
        neon.inlay(SIDE_EYE, paints.night, paints.night, 12);
        neon.fill(SIDE_EYE, paints.magenta, 0.2 + 0.8 * alive);
      });
    }
  });
  neon.at({ y: -2, wide: 1.15, tall: 1.15 + 0.12 * recoil }, () => {
    neon.fill(EYE, paints.night);
    neon.inside(EYE, () => {
      const glance = -18 + 14 * life * Math.sin((Math.PI * beat) / 4);
      neon.at({ x: glance, y: 6, wide: 1.1 - 0.45 * recoil, alpha: alive }, () => {
        neon.light(0, 0, 120, LIME);
        neon.inlay(IRIS, signal, paints.ink, 4);
        neon.at({ wide: 1 - 0.45 * anger, tall: 1 }, () => neon.fill(PUPIL, paints.night));
        neon.dot(-20, -12, 8, paints.ink);
      });
      neon.at({ y: -34 + 22 * anger - 24 * recoil, alpha: alive }, () =>
        neon.inlay(LID, paints.dusk, paints.cyan, 6),
      );
    });
    neon.tube(EYE, paints.cyan, 7);
    neon.line("M-34-34L34 34M34-34L-34 34", paints.ink, 16, 1 - alive);
  });
}

/** @type {Part} */
function drawGlitch(neon, move, paints) {
  const { glitch, seed, recoil, rage, alive, isFlat } = move;
  const strength = Math.min(1.4, glitch + recoil);
  if (strength > 0.05 && !isFlat) {
    const slice = SLICES[Math.floor(scatter(seed) * SLICES.length)];
    const shift = (seed % 2 ? 44 : -44) * strength;
    neon.inside(slice, () => neon.at({ x: shift }, () => drawBody(neon, move, paints)));
  }
  // Hits do not light these ghosts, because hits can come more than three times a second.
  for (const [side, colour] of [paints.magenta, paints.cyan].entries()) {
    neon.at({ x: (side ? 26 : -26) * strength, y: 40 }, () =>
      neon.line(HEAD, colour, 5, 0.6 * Math.min(1, glitch)),
    );
  }
  // Pixels come loose as its health goes.
  for (let pixel = 0; pixel < 6 + 14 * rage; pixel++) {
    const x = (pixel % 2 ? 1 : -1) * (150 + 90 * scatter(pixel) + 30 * strength);
    const y = -420 + 280 * scatter(pixel + 0.5);
    neon.at({ x, y, wide: 0.5 + scatter(pixel + 0.2) * (1 + strength), tall: 0.7 }, () =>
      neon.fill(PIXEL, [LIME, paints.cyan, paints.magenta][pixel % 3], 0.8 * alive),
    );
  }
}
