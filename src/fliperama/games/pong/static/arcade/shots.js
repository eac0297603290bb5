// What a return does under Arcade rules: the twin of `arcade/shots.py`, which explains it.

/** @import { Input } from "#arcade/match/game.js" */
/** @import { Ball } from "../motion.js" */

import { ballY, crossingTick, HEIGHT, launch, nextRandom, PADDLE_SPEED, WIDTH } from "../motion.js";
import { pickupsOf, turnsOf } from "./flight.js";

export const SWING_TICKS = 3;
const MIN_SWING = 2 * PADDLE_SPEED;
const MAX_ANSWER_TICKS = 30;
const MAX_POWER_UPS = 2;
const POWER_UP_OFF_CENTRE = 18_000;
const POWER_UP_MARGIN = 7_000;

/**
 * @typedef {{ id: string, bumpers: number[], gap: number, mouth: number }} Court
 * @typedef {{ power: string, x: number, y: number }} PowerUp
 * @typedef {{ courts: Court[], powers: string[], options: Record<string, number>, rival: string }
 *   & Record<"bendPercent" | "meter" | "smashPercent" | "maxSmashPercent" | "windUpTicks"
 *   | "counterTicks" | "powerEvery" | "powerRadius" | "bigPercent" | "bigReturns" | "foggyShots"
 *   | "counterPercent" | "mouthStep", number>} Terms
 * @typedef {{ presses: number[], hasShield: boolean, hasDouble: boolean } & Record<"meter"
 *   | "bigReturns" | "foggyShots" | "slices" | "smashes" | "counters" | "powerUps", number>} Kit
 * @typedef {{ shot: string, seat: number, tick: number, speed: number, legs: Ball[],
 *   turns: string[], spin: number, isFoggy: boolean, pickups: [number, PowerUp][],
 *   kit: Kit | null }} Flight
 * @typedef {{ terms: Terms, court: Court, random: number, kits: Kit[], flight: Flight,
 *   lastFlight: Flight, powerUps: PowerUp[], returns: number }} Arcade
 */

const { abs, floor, max, min, sign } = Math;
const STRAIGHT = { turns: [], spin: 0, isFoggy: false, pickups: [], kit: null };

/** @param {{ shot: string }} flight */
export const isSmash = ({ shot }) => shot === "smash" || shot === "counter";

/** @type {(terms: Terms, seats: number, seed: number, ball: Ball) => Arcade} */
export function start(terms, seats, seed, ball) {
  const [flight, random] = [served(ball), nextRandom(seed)];
  const court = terms.courts[floor(random / 16) % terms.courts.length];
  const powers = { bigReturns: 0, foggyShots: 0, hasShield: false, hasDouble: false };
  const kit = { meter: 0, presses: [], ...powers, slices: 0, smashes: 0, counters: 0, powerUps: 0 };
  const kits = Array(seats).fill(kit);
  return { terms, court, random, kits, flight, lastFlight: flight, powerUps: [], returns: 0 };
}

/** @type {(ball: Ball) => Flight} */
function served(ball) {
  return { ...STRAIGHT, shot: "serve", seat: 0, tick: ball.tick, speed: ball.speed, legs: [ball] };
}

/** @type {(arcade: Arcade, presses: Input[]) => Arcade} */
export function withPresses(arcade, presses) {
  const kits = arcade.kits.map((kit, seat) => {
    const own = presses.filter((input) => input[0] === seat).map((input) => input[1]);
    return { ...kit, presses: kit.presses.concat(own) };
  });
  return { ...arcade, kits };
}

/** @type {(arcade: Arcade, seat: number, tick: number) => boolean} */
export function isCountered(arcade, seat, tick) {
  if (!isSmash(arcade.flight)) return false;
  const answer = answerToSmash(arcade, seat, tick);
  return answer !== undefined && tick - arcade.terms.counterTicks <= answer && answer < tick;
}

/** @type {(arcade: Arcade, seat: number, arrival: number) => number | undefined} */
export function answerToSmash({ kits, flight }, seat, arrival) {
  const since = max(flight.legs[0].tick, arrival - MAX_ANSWER_TICKS);
  return kits[seat].presses.find((press) => press > since);
}

/** @type {(arcade: Arcade, seat: number, tick: number, swing: number) => string} */
function shotOf(arcade, seat, tick, swing) {
  const [{ terms }, kit] = [arcade, arcade.kits[seat]];
  if (isCountered(arcade, seat, tick)) return "counter";
  if (kit.presses[0] < tick && terms.meter > 0 && kit.meter >= terms.meter) return "smash";
  return terms.bendPercent && abs(swing) >= MIN_SWING ? "slice" : "return";
}

/** @type {(arcade: Arcade, seat: number, ball: Ball, swing: number, topSpeed: number) => Arcade} */
export function strike(arcade, seat, ball, swing, topSpeed) {
  const [{ terms }, shot] = [arcade, shotOf(arcade, seat, ball.tick, swing)];
  let kit = arcade.kits[seat];
  let flight = isSmash({ shot })
    ? smashed(arcade, shot, seat, ball, topSpeed)
    : flown(arcade, shot, seat, ball, shot === "return" ? 0 : sign(swing), kit.foggyShots > 0);
  kit = {
    ...kit,
    meter: shot === "smash" ? 0 : min(terms.meter, kit.meter + 1),
    presses: laterPresses(kit, ball.tick),
    bigReturns: max(0, kit.bigReturns - 1),
    foggyShots: kit.foggyShots - Number(flight.isFoggy),
    slices: kit.slices + Number(shot === "slice"),
    smashes: kit.smashes + Number(shot === "smash"),
    counters: kit.counters + Number(shot === "counter"),
  };
  let { powerUps } = arcade;
  const pickups = pickupsOf(flight.legs, powerUps, terms.powerRadius);
  if (pickups.length > 0) flight = { ...flight, pickups, kit: { ...kit, presses: [] } };
  for (const [, taken] of pickups) {
    kit = collect(kit, taken.power, terms);
    powerUps = powerUps.filter((other) => other !== taken);
  }
  return stocked(following(arcade, flight, kit), powerUps);
}

/** @type {(arcade: Arcade, shot: string, seat: number, ball: Ball, topSpeed: number) => Flight} */
function smashed({ terms, flight: coming }, shot, seat, ball, topSpeed) {
  const isCounter = shot === "counter";
  const wanted = isCounter ? (coming.speed * 9) / 8 : (ball.speed * terms.smashPercent) / 100;
  const speed = floor(min(wanted, (topSpeed * terms.maxSmashPercent) / 100));
  const tick = ball.tick + floor(terms.windUpTicks / (isCounter ? 2 : 1));
  const [vx, vy] = [ball.vx, ball.vy].map((v) => floor((abs(v) * speed) / ball.speed) * sign(v));
  return { ...STRAIGHT, shot, seat, tick: ball.tick, speed, legs: [{ ...ball, tick, vx, vy }] };
}

/** @type {(arcade: Arcade, shot: string, seat: number, ball: Ball, spin: number, isFoggy: boolean) => Flight} */
function flown({ court, terms, kits, random }, shot, seat, ball, spin, isFoggy) {
  const after = turnsOf(ball, court, spin * terms.bendPercent);
  if (kits.length === 1) after.push(["wall", offTheFarWall(after.at(-1)?.[1] ?? ball, random)]);
  const [legs, turns] = [[ball, ...after.map(([, leg]) => leg)], after.map(([kind]) => kind)];
  return {
    ...STRAIGHT,
    shot,
    seat,
    tick: ball.tick,
    speed: ball.speed,
    legs,
    turns,
    spin,
    isFoggy,
  };
}

/** @type {(ball: Ball, random: number) => Ball} */
function offTheFarWall(ball, random) {
  const tick = crossingTick(ball);
  return launch(tick, 1, ballY(ball, tick), (floor(random / 16) % 161) - 80, 100, ball.speed);
}

/** @type {(kit: Kit, power: string, terms: Terms) => Kit} */
export function collect(kit, power, terms) {
  return {
    ...kit,
    powerUps: kit.powerUps + 1,
    bigReturns: power === "big" ? terms.bigReturns : kit.bigReturns,
    hasShield: kit.hasShield || power === "shield",
    meter: power === "battery" ? terms.meter : kit.meter,
    foggyShots: power === "fog" ? terms.foggyShots : kit.foggyShots,
    hasDouble: kit.hasDouble || power === "double",
  };
}

/** @type {(arcade: Arcade, left: PowerUp[]) => Arcade} */
function stocked(arcade, left) {
  const [{ terms, returns }, powerUps] = [arcade, [...left]];
  let random = nextRandom(arcade.random);
  const isDue = returns % terms.powerEvery === 0 && left.length < MAX_POWER_UPS;
  if (isDue && terms.powers.length > 0) {
    const isRight = left.length > 0 ? left[0].x < WIDTH / 2 : random & 256;
    const x = WIDTH / 2 + (isRight ? POWER_UP_OFF_CENTRE : -POWER_UP_OFF_CENTRE);
    const y = POWER_UP_MARGIN + (floor(random / 512) % (HEIGHT - 2 * POWER_UP_MARGIN));
    random = nextRandom(random);
    powerUps.push({ power: terms.powers[floor(random / 16) % terms.powers.length], x, y });
  }
  return { ...arcade, random, powerUps, returns: returns + 1 };
}

/** @type {(arcade: Arcade, rally: number) => number} */
export function mouth({ court, terms }, rally) {
  return court.mouth ? min(HEIGHT, court.mouth + terms.mouthStep * rally) : HEIGHT;
}

/** @type {(arcade: Arcade, y: number, rally: number) => boolean} */
function isWalled(arcade, y, rally) {
  return !isSmash(arcade.flight) && 2 * abs(y - HEIGHT / 2) > mouth(arcade, rally);
}

/** @type {(arcade: Arcade, seat: number, y: number, rally: number) => boolean} */
export function isSaved(arcade, seat, y, rally) {
  return isWalled(arcade, y, rally) || arcade.kits[seat].hasShield;
}

/** @type {(arcade: Arcade, seat: number, ball: Ball, rally: number) => Arcade} */
export function rebound(arcade, seat, ball, rally) {
  const [kit, isWall] = [arcade.kits[seat], isWalled(arcade, ball.y, rally)];
  const [presses, hasShield] = [laterPresses(kit, ball.tick), kit.hasShield && isWall];
  const flight = flown(arcade, isWall ? "wall" : "shield", seat, ball, 0, false);
  return following(arcade, flight, { ...kit, presses, hasShield });
}

/** @type {(arcade: { kits: Kit[] }, end: number) => number} */
export function worth({ kits }, end) {
  return kits.some((kit, seat) => seat % 2 === end && kit.hasDouble) ? 2 : 1;
}

/** @type {(arcade: Arcade, seat: number, tick: number, ball: Ball) => Arcade} */
export function afterPoint(arcade, seat, tick, ball) {
  const kits = arcade.kits.map((kit) => ({ ...kit, hasDouble: false }));
  kits[seat].presses = laterPresses(kits[seat], tick);
  return { ...arcade, kits, flight: served(ball), lastFlight: arcade.flight };
}

/** @type {(arcade: Arcade, flight: Flight, kit: Kit) => Arcade} */
function following(arcade, flight, kit) {
  const kits = arcade.kits.map((other, seat) => (seat === flight.seat ? kit : other));
  return { ...arcade, kits, flight, lastFlight: arcade.flight };
}

/** @type {(kit: Kit, tick: number) => number[]} */
function laterPresses({ presses }, tick) {
  return presses.filter((press) => press >= tick);
}
