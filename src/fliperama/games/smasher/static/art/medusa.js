// Medusa Modem: a sly chrome jellyfish with a screen for a face and cables for tentacles.

import { drop, ease, fraction, groove, lerp, span } from "./motion.js";
import { box, cachedPaints, mix, Neon, repeat, shade, through } from "./neon.js";

/** @import { Character, Pose } from "./cast.js" */
/** @import { Groove } from "./motion.js" */
/** @typedef {(neon: Neon, move: Pose & Groove, paints: ReturnType<typeof paintsOf>) => void} Part */

const BELL = "M-290 110C-330-130-180-250 0-250C180-250 330-130 290 110Q0 170-290 110Z";
const SEAMS = "M70-244Q230-190 238 118M0-250V-160";
const GLINT = "M-276-20Q-262-196-70-228Q-226-170-276-20Z";
const RIM = "M-304 92Q0 136 304 92Q336 116 308 146Q0 196-308 146Q-336 116-304 92Z";
const FRILL =
  "M-310 130Q-380 230-290 206Q-270 186-250 190Q-220 262-160 210Q-100 280-50 222" +
  "Q0 276 50 222Q100 280 160 210Q220 262 250 190Q270 186 290 206Q380 230 310 130Z";
const BEZEL =
  "M-168-142Q0-166 168-142Q196-138 200-108Q212-20 200 62Q196 92 168 94" +
  "Q0 112-168 94Q-196 92-200 62Q-212-20-200-108Q-196-138-168-142Z";
const SCAN = repeat(13, (i) => `M-194 ${-122 + i * 16}H194`);
const EYE = "M-52 16Q-16-34 70-26Q52 34-6 30Q-34 28-52 16Z";
const LASH = "M-56 16Q-16-36 66-28L88-46";
const SMIRK = "M-76 0Q0 26 92-22Q64 48 0 46Q-50 42-76 0Z";
const FANGS = "M-50 6L-38 34L-24 11ZM34 4L50 28L60-6Z";
const JACK = "M-22 0H22L26 56H-26Z";
const PLUG = "M-16-6H16L36 24V64H-36V24Z";
const CRACKS = [
  "M198-112L150-92L140-118M150-92L158-50L128-30",
  "M-110-230L-84-186L-108-160L-66-110L-82-84M-84-186L-40-190",
  "M-294 40L-230 20L-196 52L-150 30L-112 68M-230 20L-238-30",
];
const LAMP = box(-17, -8, 34, 16, 7);
const LINKS = 20;
const PLUG_LENGTH = 110;

const paintsOf = cachedPaints((pen, { night, dusk, cyan, magenta, ink }) => ({
  chrome: shade(pen, -250, 140, [
    mix(cyan, ink, 0.75),
    mix(cyan, dusk, 0.25),
    mix(cyan, dusk, 0.7),
    night,
    mix(magenta, dusk, 0.45),
    mix(cyan, dusk, 0.5),
    mix(cyan, ink, 0.4),
  ]),
  screen: shade(pen, -160, 110, [night, mix(night, cyan, 0.24)]),
  veil: shade(pen, 130, 260, [night, mix(dusk, magenta, 0.6)]),
  rubber: mix(night, cyan, 0.16),
}));

/** @type {Character} */
export function drawMedusa(pen, pose, palette) {
  const [neon, paints] = [new Neon(pen, pose.isFlat), paintsOf(pen, palette)];
  const move = { ...pose, ...groove(pose) };
  const { life, recoil, windup, kick, shudder } = move;
  const fall = drop(pose.defeated, 0.25, 0.85);
  const drift = Math.sin((Math.PI * pose.beat) / 2) * life;
  const bell = {
    x: 16 * drift + 34 * recoil + 12 * shudder,
    y: lerp(-130 + 16 * move.sway - 10 * windup, 190, fall),
    turn: 0.05 * drift + 0.08 * recoil - 0.06 * windup - 0.16 * fall,
    wide: 1 + 0.04 * kick - 0.09 * recoil,
    tall: 1 - 0.04 * kick + 0.05 * recoil - 0.1 * fall,
  };
  neon.at({}, () => {
    neon.at({ y: 462, tall: 0.1 }, () => neon.light(0, 0, 380, paints.cyan, 0.5));
    for (const cable of [-0.5, 0.5, -1.5, 1.5, 0, -1, 1, -2, 2]) {
      drawCable(neon, move, paints, { cable, bell, fall });
    }
    neon.smoke(-40, 40, pose, paints.cyan);
    neon.at(bell, () => drawBell(neon, move, paints));
    neon.at({ y: 210 }, () => neon.orb(windup * 0.9, paints.cyan, paints.ink));
  });
}

/**
 * Whole-numbered cables hang in front and end in plugs; the others are thin wires behind.
 * @type {(...part: [...Parameters<Part>,
 *   { cable: number, bell: { x: number, y: number }, fall: number }]) => void}
 */
function drawCable(neon, { beat, calm, life, windup, recoil }, paints, { cable, bell, fall }) {
  const thick = fraction(cable) === 0;
  const outer = Math.abs(cable) === 2;
  const phase = Math.PI * beat * (calm ? 0.04 : 0.5);
  const slump = ease(fall, 0, 1);
  let [x, y, heading] = [bell.x + cable * 112, bell.y + 150 - 22 * cable * fall, 0];
  const points = [[x, y]];
  for (let link = 1; link <= LINKS; link++) {
    const along = link / LINKS;
    const swim =
      0.55 * Math.sin(along * 6.5 - phase + cable * 1.9) + 0.15 * life * Math.sin(Math.PI * beat);
    const hanging = swim + cable * (outer ? 0.45 * along * along : 0.05) - 0.3 * recoil * along;
    const raised = outer
      ? cable * (0.4 + 1.35 * along ** 0.6)
      : cable * (0.9 - 0.7 * along) + swim * 0.4;
    const lying = (cable > 0 ? 1 : -1) * (1.1 + 0.8 * Math.sin(along * 9 + cable * 3));
    heading = lerp(lerp(hanging, raised, windup), lying, slump);
    const length = (outer ? 19 + 4 * windup : 25 - Math.abs(cable)) * (1 - 0.35 * slump);
    x += 0.7 * length * Math.sin(heading);
    y = Math.min(452, y + 0.7 * length * Math.cos(heading));
    points.push([x, y]);
  }
  // A plug that would leave the box draws its whole cable in.
  const overhang = Math.max(0, Math.abs(x + PLUG_LENGTH * Math.sin(heading)) - 485) * Math.sign(x);
  const sag = Math.max(0, y + PLUG_LENGTH * Math.cos(heading) - 485);
  for (const [link, point] of points.entries()) {
    point[0] -= (overhang * link) / LINKS;
    point[1] -= (sag * link) / LINKS;
  }
  [x, y] = points[LINKS];
  const path = through(points);
  if (!thick) {
    neon.tube(path, paints.magenta, 8);
    neon.dot(x, y, 14, paints.magenta);
    return;
  }
  neon.limb(path, paints.rubber, paints.cyan, 22);
  const pulse = Math.floor(fraction(beat / 2 + cable * 0.3) * (LINKS - 1));
  if (!calm) neon.line(through(points.slice(pulse, pulse + 3)), paints.ink, 8, life);
  neon.at({ x, y, turn: -heading }, () => {
    neon.light(0, 90, 90, paints.cyan, windup);
    const jack = Math.abs(cable) === 1;
    neon.line(jack ? "M0 56V104" : "M-17 64V96M17 64V96", paints.amber, jack ? 16 : 13);
    neon.plate(jack ? JACK : PLUG, paints.dusk, paints.cyan, 7);
    neon.line("M-14 38H14", paints.ink, 7);
  });
}

/** @type {Part} */
function drawBell(neon, move, paints) {
  const { alive, sway, rage, beat, life } = move;
  neon.mirrored((side) => {
    neon.at({ x: 130, y: -206, turn: 0.5 + 0.1 * sway * side + 0.9 * (1 - alive) }, () => {
      neon.limb("M0 0V-104", paints.dusk, paints.cyan, 8);
      neon.light(0, -114, 50, paints.magenta, alive);
      neon.dot(0, -114, 17, paints.magenta);
    });
  });
  neon.at({ wide: 1 + 0.04 * sway, tall: 1 }, () =>
    neon.plate(FRILL, paints.veil, paints.magenta, 6),
  );
  neon.plate(BELL, paints.chrome, paints.cyan, 9);
  neon.mirrored(() => neon.line(SEAMS, paints.night, 5, 0.6));
  neon.fill(GLINT, paints.ink, 0.75);
  neon.fill(BELL, paints.night, 0.5 * (1 - alive));
  neon.at({ x: -12 }, () => {
    neon.line(BEZEL, paints.night, 34);
    neon.plate(BEZEL, paints.screen, paints.cyan, 6);
    drawFace(neon, move, paints);
    neon.line(SCAN, paints.night, 3, 0.3);
    neon.fill("M-180-124Q-100-138-30-140Q-140-110-186-40Z", paints.ink, 0.12);
  });
  neon.plate(RIM, paints.night, paints.cyan, 7);
  for (let lamp = -4; lamp <= 4; lamp++) {
    const lit = 0.65 + 0.35 * life * Math.cos(Math.PI * beat - lamp);
    const colour = lamp + 5 <= rage * 9 ? paints.magenta : paints.amber;
    neon.at({ x: lamp * 62, y: 143 - 1.05 * lamp * lamp }, () =>
      neon.fill(LAMP, colour, 0.15 + lit * alive),
    );
  }
  for (const [index, crack] of CRACKS.entries()) {
    const shown = span(Math.max(rage, 1 - alive), 0.2 + 0.25 * index, 0.25 + 0.25 * index);
    neon.line(crack, paints.night, 15, shown);
    neon.line(crack, paints.ink, 5, shown);
  }
}

/** @type {Part} */
function drawFace(neon, { alive, rage, windup, recoil, kick }, paints) {
  const anger = Math.max(rage, windup);
  const phosphor = mix(paints.cyan, paints.magenta, ease(anger, 0.5, 0.8));
  neon.at({ x: -14 * recoil, alpha: alive }, () => {
    neon.mirrored((side) => {
      const open = (side > 0 ? 1.1 : 0.85) + 0.25 * windup - 0.3 * recoil;
      neon.at({ x: 84, y: -52, turn: -0.25 * anger, tall: open }, () => {
        neon.plate(EYE, phosphor, phosphor, 3);
        neon.at({ x: 8 - 16 * side, y: -2, wide: 0.55, tall: 1 }, () =>
          neon.dot(0, 0, 26, paints.night),
        );
        neon.line(LASH, paints.ink, 9);
      });
      neon.at({ x: 84, y: side > 0 ? -112 : -98, turn: -0.1 - 0.35 * anger }, () => {
        neon.line("M-48 6Q0-16 54-4", phosphor, 8);
      });
    });
    neon.at({ y: 22, tall: 0.85 + 0.15 * kick + 0.6 * anger }, () => {
      neon.plate(SMIRK, paints.night, paints.magenta);
      neon.fill(FANGS, paints.ink);
    });
  });
  neon.at({ alpha: 1 - alive }, () => {
    neon.mirrored(() => neon.tube("M56-86L116-30M116-86L56-30", paints.cyan, 13));
    neon.tube("M-120 44H-40L-22 18L0 66L16 44H120", paints.magenta);
  });
}
