// Overclock: a horned reactor skull with a clock for a halo and two floating fists.

import { drop, ease, fraction, groove, lerp, span, TURN } from "./motion.js";
import { box, cachedPaints, circle, mix, Neon, RED, repeat, shade } from "./neon.js";

/** @import { Character, Pose } from "./cast.js" */
/** @import { Groove } from "./motion.js" */
/** @typedef {(neon: Neon, move: Pose & Groove, paints: ReturnType<typeof paintsOf>) => void} Part */

// The skull's parts are right halves, to be mirrored.
const SKULL = "M0-240L104-224L182-160L206-50L188 4L218 50L140 104L116 150H0";
const TEMPLE = "M104-224L182-160L206-50L188 4L168-100L96-140Z";
const CHEEK = "M64 52L186 12L214 50L138 102L116 146L100 90Z";
const BROW = "M0-34L34-70L196-140L180-80L34-10L0 4Z";
const SOCKET = "M30-14L178-84L166-6L122 28L58 24Z";
const EYE = "M52-8L160-58L148-14L116 8L70 8Z";
const NOSE = "M0 30L32 88L14 98L0 86Z";
const TEETH =
  "M3 122H32V160L18 178L3 160ZM38 120H66V158L52 174L38 158ZM72 116L108 110L104 160L88 214L72 160Z";
const JAW = "M0 206H96L134 120L176 84L160 200L84 280L0 300";
const LOWER_TEETH = "M4 208L18 178L32 208ZM38 208L52 176L68 208Z";
const THROAT = "M-140 0H140L110 114H-110Z";
const VENTS = "M14 232V268M44 230V260M74 228V248";
const HORN = "M130-196Q250-206 262-280Q268-330 236-388Q350-320 342-226Q330-120 196-90Z";
const HORN_RINGS = "M186-206Q222-170 238-106M236-234Q280-206 304-150M262-282Q306-272 342-236";
const CORE = circle(0, -146, 50);
const VANES = "M0 0L-17-34H17ZM0 0L38 2L21 32ZM0 0L-21 32L-38 2Z";
const DIAL = circle(0, 0, 350);
const INNER_DIAL = circle(0, 0, 296);
const HOURS = repeat(12, (hour) => wedge(hour / 12, 0.05, 340, hour % 3 ? 384 : 412));
const MINUTES = repeat(60, (minute) => wedge(minute / 60, 0.012, 332, 306));
const HAND = "M-9 0L-12-280L-30-286L0-372L30-286L12-280L9 0Z";
const CUFF = "M-78-70L-92-150L-46-128L0-168L46-128L92-150L78-70Z";
const PALM = "M-84-84H84L112-30V60H-112V-30Z";
const FINGERS = repeat(4, (i) => box(-114 + i * 57, -18, 57, i % 3 ? 132 : 118, 16));
const STUDS = repeat(4, (i) => `M${-104 + i * 57} 22l18-34l18 34l-18 16Z`);
const THUMB = "M-104-46L-144-6V70L-104 128H-30L-22 86H-84L-104 52Z";
const CRACKS = [
  "M92-224L72-180L98-156L82-112M72-180L52-196",
  "M-204-50L-168 20L-138 34L-142 72L-104 92",
  "M-66-230L-88-186L-66-160L-104-122M-88-186L-138-180M184 16L146 52L156 88",
];

/**
 * A spike on the dial, at `turns` around it.
 * @type {(turns: number, half: number, base: number, tip: number) => string}
 */
function wedge(turns, half, base, tip) {
  const corners = [
    [-half, base],
    [0, tip],
    [half, base],
  ].map(([aside, radius]) => {
    const angle = turns * TURN + aside;
    return `${(radius * Math.sin(angle)).toFixed(1)} ${(radius * Math.cos(angle)).toFixed(1)}`;
  });
  return `M${corners.join("L")}Z`;
}

const paintsOf = cachedPaints((pen, { night, dusk, magenta, amber, ink }) => ({
  armour: shade(pen, -240, 300, [
    mix(mix(ink, magenta, 0.4), dusk, 0.2),
    mix(dusk, magenta, 0.25),
    night,
    dusk,
  ]),
  iron: shade(pen, -120, 130, [mix(dusk, ink, 0.3), mix(dusk, magenta, 0.4), dusk]),
  horn: shade(pen, -390, -90, [amber, RED, mix(night, RED, 0.4), night]),
  fire: shade(pen, 10, 130, [night, RED, amber]),
  cuff: shade(pen, -170, -70, [RED, mix(night, RED, 0.4), night]),
  bone: mix(ink, magenta, 0.2),
}));

/** @type {Character} */
export function drawOverclock(pen, pose, palette) {
  const [neon, paints] = [new Neon(pen, pose.isFlat), paintsOf(pen, palette)];
  const move = { ...pose, ...groove(pose) };
  const { kick, sway, recoil, windup, shudder } = move;
  const fall = drop(pose.defeated, 0.35, 0.9);
  const head = {
    x: 28 * recoil + 14 * shudder,
    y: lerp(-66 + 18 * kick - 14 * windup, 235, fall),
    turn: 0.025 * sway + 0.08 * recoil + 0.26 * fall,
    wide: 1 - 0.08 * recoil - 0.1 * fall,
    tall: 1 + 0.03 * recoil - 0.1 * fall,
  };
  neon.at({}, () => {
    neon.at({ y: 462, tall: 0.1 }, () => neon.light(0, 0, 380, RED, 0.6));
    drawHalo(neon, move, paints);
    neon.smoke(50, 60, pose, paints.magenta);
    neon.at(head, () => drawHead(neon, move, paints));
    const dropped = drop(pose.defeated, 0.15, 0.6);
    neon.mirrored((side) => {
      const fist = {
        x: 325 + 12 * recoil * side + 24 * windup + 8 * dropped,
        y: lerp(295 + 34 * sway * side * (1 - windup) - 320 * windup, 360, dropped),
        turn: 0.16 - 3.2 * windup + (side > 0 ? -1.6 : 1.2) * dropped,
        wide: 1.08 - 0.14 * windup - 0.22 * dropped,
      };
      neon.at(fist, () => drawFist(neon, move, paints));
    });
  });
}

/** @type {Part} */
function drawHalo(neon, { beat, calm, alive, windup, defeated }, paints) {
  const fall = drop(defeated, 0.1, 0.7);
  const ticks = calm ? beat * 0.05 : Math.floor(beat) + ease(fraction(beat), 0, 0.25);
  /** The clock winds back to twelve as it dies. @param {number} period In ticks. */
  const angle = (period) => fraction(ticks / period) * TURN * alive;
  neon.at({ y: lerp(-70, 400, fall), wide: 1 + 0.15 * fall, tall: 1 - 0.8 * fall }, () => {
    neon.fill(DIAL, paints.night, 0.85);
    neon.tube(INNER_DIAL, paints.magenta, 4);
    neon.at({ turn: -angle(12) / 4 - (calm ? 0 : windup) }, () => {
      neon.tube(DIAL, RED, 10);
      neon.fill(HOURS, RED);
      neon.fill(MINUTES, paints.bone, 0.8);
    });
    for (const turn of [angle(12), angle(48) + 2]) {
      neon.at({ turn, alpha: alive }, () => neon.inlay(HAND, paints.amber, paints.night));
    }
  });
}

/** @type {Part} */
function drawHead(neon, { alive, rage, windup, kick, recoil, defeated, beat, calm }, paints) {
  const heat = Math.max(rage, windup);
  const gape = 12 * kick + 70 * windup + 22 * rage * alive + 14 * recoil;
  const snapped = drop(defeated, 0.3, 0.95);
  neon.mirrored((side) => {
    const loose = side < 0 ? snapped : 0;
    neon.at({ x: -10 * loose, y: 20 * loose, turn: 0.75 * loose }, () => {
      neon.plate(HORN, paints.horn, RED);
      neon.line(HORN_RINGS, paints.night, 7, 0.8);
    });
  });
  neon.at({ y: 100, tall: 1 + gape / 110, alpha: alive }, () => neon.fill(THROAT, paints.fire));
  neon.at({ x: 30 * snapped, y: gape - 44 * snapped, turn: -0.1 * snapped }, () => {
    neon.mirrored(() => {
      neon.plate(JAW, paints.armour, paints.magenta);
      neon.fill(LOWER_TEETH, paints.bone);
      neon.line(VENTS, RED, 10, 0.3 + alive);
    });
  });
  neon.mirrored(() => {
    neon.plate(SKULL, paints.armour, paints.magenta, 9);
    neon.fill(TEMPLE, paints.night, 0.55);
    neon.inlay(CHEEK, paints.iron, paints.magenta);
    neon.inlay(TEETH, paints.bone, paints.night, 4);
    neon.fill(NOSE, RED, 0.3 + 0.7 * alive);
    neon.inlay(SOCKET, paints.night, RED, 4);
    neon.at({ alpha: alive }, () => {
      neon.light(108, -16, 120 + 50 * heat, RED);
      neon.plate(EYE, mix(paints.amber, paints.ink, heat * 0.8), RED, 4);
      neon.line("M104-28V4", paints.night, 13 - 6 * heat);
    });
    neon.at({ y: 10 * heat + 8 * recoil, turn: -0.06 * heat }, () =>
      neon.inlay(BROW, paints.dusk, paints.magenta, 7),
    );
  });
  for (const [index, crack] of CRACKS.entries()) {
    const shown = span(Math.max(rage, 1 - alive), 0.2 + 0.25 * index, 0.25 + 0.25 * index);
    neon.at({ alpha: shown }, () => {
      neon.line(crack, RED, 18, 0.5 * alive);
      neon.line(crack, paints.amber, 6);
    });
  }
  neon.plate(CORE, paints.night, RED);
  neon.at(
    {
      y: -146,
      turn: calm ? 0 : (fraction(beat / 2) * TURN * alive) / 3,
      alpha: 0.25 + 0.75 * alive,
    },
    () => {
      neon.light(0, 0, 110 + 20 * kick, RED, alive);
      neon.fill(VANES, paints.amber);
    },
  );
  neon.at({ y: 226 }, () => neon.orb(windup * 0.75, RED, paints.ink));
}

/** @type {Part} */
function drawFist(neon, { windup, alive }, paints) {
  neon.light(0, 20, 160, RED, windup);
  neon.plate(CUFF, paints.cuff, RED, 7);
  neon.plate(PALM, paints.iron, paints.magenta);
  neon.line("M-52-52H52", paints.amber, 12, 0.2 + alive);
  neon.plate(FINGERS, paints.iron, paints.magenta, 7);
  neon.plate(THUMB, paints.iron, paints.magenta, 7);
  neon.inlay(STUDS, paints.bone, paints.night, 3);
}
