// Boombox Baron: a pompous boombox who struts with a top hat and a cane.

import { drop, ease, groove, lerp, span, TURN } from "./motion.js";
import { bend, box, cachedPaints, circle, mix, Neon, RED, repeat, shade } from "./neon.js";

/** @import { Character, Pose } from "./cast.js" */
/** @import { Groove } from "./motion.js" */
/** @typedef {Pose & Groove} Move */
/** @typedef {(neon: Neon, move: Move, paints: ReturnType<typeof paintsOf>) => void} Part */

const CASE = box(-285, -190, 570, 380, 50);
const PANEL = box(-262, -167, 524, 334, 34);
const HANDLE = "M-232-190V-226Q-232-252-206-252H196Q222-252 222-226V-190";
const KEYS = repeat(2, (i) => box(118 + i * 44, -218, 34, 40, 8));
const GRILLE = repeat(4, (i) => `M${178 + i * 20} ${112 - i * 8}V146`);
const SPEAKER = circle(0, 0, 96);
const CONE = circle(0, 0, 78);
const RIBS = circle(0, 0, 62) + circle(0, 0, 48);
const LID = "M-130-130H130V0H-130Z";
const BROW = "M-96 6Q-20-44 60-22Q96-14 122-44Q116 14 56 12Q-20 0-92 28Z";
const MOUSTACHE = "M0 22C40-14 78 32 128 42Q176 50 186 10C212 74 130 98 70 80Q20 66 0 46Z";
const GRIN = "M-140-40H140Q132 56 80 56H-80Q-132 56-140-40Z";
const TEETH = repeat(5, (i) => `M${-72 + i * 36} 32v24`);
const WINDOW = box(-92, -18, 184, 48, 24);
const REEL = "M-13 0H13M-7-11L7 11M7-11L-7 11";
const BOW = "M0 0L78-34Q94 0 78 38ZM0 0L-78-34Q-94 0-78 38Z";
const CROWN = "M-88 0Q-84-100-112-178Q0-208 112-178Q84-100 88 0Z";
const BAND = "M-88-10L-89-58Q0-44 89-58L88-10Z";
const BRIM = "M-168-34Q-120-8 0-10Q120-8 168-34Q166 26 0 26Q-166 26-168-34Z";
const SHOE = "M-30-34H28Q44-8 84-12Q128-14 134 30H14L2 18L0 30H-38Z";
const SPAT = "M-30-34H28Q38-16 54-12L40 12H-34Z";
const GLOVE = "M-34-34Q0-54 34-34Q52 0 34 34Q0 52-34 34Q-52 0-34-34Z";
const GEM = "M0-50L38-22L28 16L0 38L-28 16L-38-22Z";
const CAPE =
  "M-250-120Q-350 120-330 300L-215 262L-110 320L0 270L120 322L235 262L372 296Q350 80 250-120Z";
const CRACKS = [
  "M284 40L238 58L246 88L204 104M246 88L262 124",
  "M-60-190L-30-146L-48-120L-8-84M-30-146L8-136",
  "M-284 96L-236 84L-214 122L-170 130L-158 188M-236 84L-240 48",
];
const TAPE =
  "M-40 360C-120 470-250 370-190 380S-260 490-340 440S-300 400-420 462M30 380" +
  "C90 500 200 400 150 410S220 490 290 460";

const paintsOf = cachedPaints((pen, { night, dusk, amber, magenta, ink }) => ({
  brass: shade(pen, -190, 190, [
    mix(amber, ink, 0.3),
    mix(amber, magenta, 0.3),
    mix(dusk, magenta, 0.5),
  ]),
  panel: shade(pen, -170, 170, [mix(dusk, magenta, 0.22), dusk, night]),
  felt: shade(pen, -200, 20, [mix(dusk, magenta, 0.15), night]),
  velvet: shade(pen, 100, 320, [night, mix(dusk, magenta, 0.55)]),
  gold: shade(pen, 0, 90, [mix(amber, ink, 0.6), amber, mix(amber, RED, 0.5)]),
}));

/** @type {Character} */
export function drawBaron(pen, pose, palette) {
  const [neon, paints] = [new Neon(pen, pose.isFlat), paintsOf(pen, palette)];
  const move = { ...pose, ...groove(pose) };
  const { hop, sway, kick, recoil, windup, shudder } = move;
  const fall = drop(pose.defeated, 0.3, 0.8);
  const body = {
    x: 20 + 12 * sway + 36 * recoil + 12 * shudder,
    y: lerp(30 - 24 * hop + 14 * windup, 236, fall),
    turn: 0.04 * sway + 0.06 * recoil + 0.08 * windup + 0.1 * fall,
    wide: 1 + 0.025 * kick - 0.1 * recoil,
    tall: 1 - 0.03 * kick + 0.05 * recoil,
  };
  neon.at({}, () => {
    neon.at({ y: 462, tall: 0.1 }, () => neon.light(20, 0, 380, paints.amber, 0.6));
    neon.at({ ...body, turn: -0.04 * sway, alpha: 1 - fall * 2 }, () => {
      neon.plate(CAPE, paints.velvet, paints.magenta, 6);
    });
    for (const side of [-1, 1]) {
      const lift = Math.max(0, side * Math.sin(Math.PI * pose.beat)) * move.life;
      const [x, y] = [20 + side * lerp(105 + 30 * lift, 350, fall), 440 - 62 * lift - 10 * fall];
      const knee = [20 + side * (150 + 80 * lift + 120 * fall), 320 + 60 * fall];
      const leg = bend(body.x + side * 90, body.y + 160, knee[0], knee[1], x, y - 20);
      neon.limb(leg, paints.night, paints.amber, 30);
      neon.at({ x, y, wide: side, turn: -side * (0.4 * lift + 1.1 * fall) }, () => {
        neon.plate(SHOE, paints.dusk, paints.amber);
        neon.fill(SPAT, paints.ink);
      });
    }
    drawArms(neon, move, paints, body);
    neon.smoke(130, 70, pose, paints.ink);
    neon.at(body, () => drawCase(neon, move, paints));
    neon.at({ alpha: span(pose.defeated, 0.7, 1) }, () => neon.tube(TAPE, paints.magenta, 7));
    const tossed = ease(pose.defeated, 0.2, 0.95);
    const hat = {
      x: lerp(body.x - 26 + 16 * sway + 30 * recoil, -190, tossed),
      y:
        lerp(-178 - 44 * hop - 34 * recoil + 14 * windup, 22, tossed) -
        130 * Math.sin(Math.PI * tossed),
      turn: lerp(-0.1 + 0.07 * sway + 0.2 * recoil + 0.16 * windup, -0.3, tossed),
      tall: 1 - 0.3 * tossed,
    };
    neon.at(hat, () => {
      neon.plate(CROWN, paints.felt, paints.amber);
      neon.fill(BAND, paints.magenta);
      neon.line("M-72-160Q-60-120-58-78", paints.ink, 10, 0.4);
      neon.plate(BRIM, paints.night, paints.amber);
    });
  });
}

/** @type {(...part: [...Parameters<Part>, { x: number, y: number }]) => void} */
function drawArms(neon, { sway, hop, windup, defeated }, paints, body) {
  const fall = drop(defeated, 0.25, 0.75);
  const x = lerp(-385 + 30 * windup, -360, fall);
  const y = lerp(130 - 30 * hop - 290 * windup, 448, fall * fall);
  neon.limb(
    bend(body.x - 270, body.y, -370, lerp(20, 300, fall), x, y),
    paints.night,
    paints.amber,
    26,
  );
  neon.at({ x, y, turn: lerp(0.1 * sway - 0.15 * windup, -1.55, fall) }, () => {
    neon.at({ y: 20 * fall }, () => {
      neon.limb("M0-70V310", paints.night, paints.amber, 10);
      neon.line("M0 280V312", paints.ink, 24);
      neon.at({ y: -104 }, () => {
        neon.plate(GEM, paints.magenta, paints.ink, 5);
        neon.line("M-38-22H38M-14-22L0 38L14-22", paints.ink, 3, 0.7);
        neon.orb(windup * 0.8, paints.amber, paints.ink);
      });
    });
    drawGlove(neon, paints);
  });
  const hip = { x: body.x + 305, y: body.y + 150 };
  const elbow = bend(
    body.x + 270,
    body.y - 20,
    body.x + 470,
    body.y + 40 + 20 * sway,
    hip.x,
    hip.y,
  );
  neon.limb(elbow, paints.night, paints.amber, 26);
  neon.at({ ...hip, turn: 0.8 }, () => drawGlove(neon, paints));
}

/** @param {Neon} neon @param {ReturnType<typeof paintsOf>} paints */
function drawGlove(neon, paints) {
  neon.plate(GLOVE, paints.ink, paints.ink, 2);
  neon.line("M-40-16H4M-42 4H6M-38 23H2", paints.dusk, 5);
}

/** @type {Part} */
function drawCase(neon, move, paints) {
  const { rage, windup, kick, sway, alive, beat, calm } = move;
  neon.at({ x: 250, y: -186, turn: 0.3 + 0.1 * sway + 0.6 * (1 - alive) }, () => {
    neon.tube("M0 0V-170", paints.amber, 7);
    neon.light(0, -178, 54, paints.magenta, alive);
    neon.dot(0, -178, 15, paints.magenta);
  });
  neon.limb(HANDLE, paints.dusk, paints.amber, 14);
  neon.inlay(KEYS, paints.magenta, paints.amber);
  neon.plate(CASE, paints.brass, paints.amber, 9);
  neon.inlay(PANEL, paints.panel, paints.night);
  neon.mirrored(() => neon.line(GRILLE, paints.amber, 7, 0.5));
  neon.mirrored((side) => drawEye(neon, move, paints, side));
  neon.at({ y: 104, tall: 1 + 0.3 * windup + 0.1 * kick, turn: -0.04 + 0.08 * (1 - alive) }, () => {
    neon.plate(GRIN, paints.ink, paints.amber, 6);
    neon.line(TEETH, paints.dusk, 5);
    neon.fill(WINDOW, paints.night);
    for (const x of [-62, 62]) {
      neon.dot(x, 6, 19, paints.magenta);
      neon.at({ x, y: 6, turn: calm || alive < 1 ? 0 : (beat * TURN) / 4 }, () =>
        neon.line(REEL, paints.night),
      );
    }
    neon.line("M-30 6H30", paints.amber, 12);
  });
  neon.mirrored(() => {
    neon.at({ y: 4, turn: -0.1 * kick - 0.12 * windup + 0.3 * (1 - alive) }, () => {
      neon.inlay(MOUSTACHE, paints.gold, paints.night, 6);
    });
  });
  for (const [index, crack] of CRACKS.entries()) {
    const shown = span(Math.max(rage, 1 - alive), 0.2 + 0.25 * index, 0.25 + 0.25 * index);
    neon.line(crack, paints.night, 16, shown);
    neon.line(crack, paints.ink, 6, shown);
  }
  neon.at({ y: 206, turn: 0.1 * sway, alpha: alive }, () => {
    neon.inlay(BOW, paints.magenta, paints.night, 6);
    neon.dot(0, 0, 19, paints.amber);
  });
}

/** @type {(...part: [...Parameters<Part>, number]) => void} */
function drawEye(neon, { rage, windup, kick, recoil, alive }, paints, side) {
  const anger = Math.max(rage, windup);
  const monocle = side > 0;
  const iris = mix(paints.amber, RED, anger);
  neon.at({ x: 142, y: -56, wide: 1 + 0.07 * kick + 0.08 * windup }, () => {
    neon.plate(SPEAKER, paints.night, paints.amber);
    neon.fill(CONE, paints.dusk);
    neon.line(RIBS, iris, 4, 0.7);
    neon.at({ x: -16 * side, y: 8, alpha: alive, wide: 1 - 0.3 * recoil }, () => {
      neon.light(0, 0, 80, paints.amber);
      neon.dot(0, 0, 40, iris);
      neon.dot(0, 0, 23 - 8 * anger, paints.night);
      neon.dot(-13 * side, -12, 9, paints.ink);
    });
    const slant = lerp(monocle ? 0.1 : -0.05, -0.42, anger) * alive + 0.3 * (1 - alive);
    const lid = lerp(monocle ? -66 : -20, -30, anger) + 16 * recoil - 60 * (1 - alive);
    neon.inside(SPEAKER, () => {
      neon.at({ y: lid, turn: slant }, () => neon.inlay(LID, paints.dusk, paints.amber, 7));
    });
    neon.line(SPEAKER, monocle ? paints.cyan : paints.amber, monocle ? 13 : 8);
    neon.line("M-40-40L40 40M40-40L-40 40", paints.ink, 18, 1 - alive);
    if (monocle) neon.line("M84 50Q96 150 136 110", paints.cyan, 5);
    neon.at({ y: lerp(monocle ? -116 : -84, -80, anger), turn: slant, wide: 0.9 }, () => {
      neon.inlay(BROW, paints.ink, paints.night, 6);
    });
  });
}
