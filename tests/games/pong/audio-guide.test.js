import assert from "node:assert/strict";
import test from "node:test";
import { tonesOf } from "../../../src/fliperama/games/pong/static/audio-guide.js";
import { Controls } from "../../../src/fliperama/games/pong/static/controls.js";
import * as rules from "../../../src/fliperama/games/pong/static/rules.js";

const REACTION_TICKS = 12;
const RETURNS_PER_RALLY = 5;
const start = (seed, assists) =>
  rules.start({ options: { points: 21, speed: 1, ...assists }, delaysMs: [0, 0] }, seed);

/**
 * A simulated player who hears the tones 200 ms late, and holds a key for as long as the interval
 * suggests.
 */
function listener() {
  const heard = [];
  let [key, heldFor, waitFor] = [null, 0, 0];
  return (tones) => {
    heard.push(tones);
    const [paddle, ball, fifth] = heard.at(-1 - REACTION_TICKS) ?? [];
    if (--waitFor <= 0 && ball?.gain > 2 * paddle?.gain && ball.hz !== paddle.hz && !fifth.gain) {
      const semitones = Math.round(12 * Math.log2(ball.hz / paddle.hz));
      [key, heldFor] = [semitones > 0 ? "KeyW" : "KeyS", 3 * Math.abs(semitones) - 6];
      waitFor = heldFor + REACTION_TICKS;
    }
    return heldFor-- > 0 ? [key] : [];
  };
}

/** The share of balls returned in short rallies against a wall that sends them anywhere. */
function shareReturned(seat, assists, hear = tonesOf) {
  let [returns, misses] = [0, 0];
  for (let seed = 0; seed < 40; seed++) {
    const [controls, listen] = [new Controls([seat], (point) => point), listener()];
    let state = start(seed * 7919, assists);
    for (let tick = 0; state.tallies[seat].returns < RETURNS_PER_RALLY; tick++) {
      const keys = new Set(listen(hear(state, seat, tick)));
      const moves = controls.steer({ keys, pointers: [], gamepads: [] }, state, tick);
      const y = rules.ballY(state.ball, rules.crossingTick(state.ball)) + 4_500 * Math.sin(tick);
      const wall = { tick, y: Math.round(y), target: Math.round(y), moves: [] };
      state = { ...state, paddles: state.paddles.with(1 - seat, wall) };
      const inputs = moves.map(([, target]) => [seat, tick, target]);
      [state] = rules.advance(state, inputs, [tick, tick]);
      if (state.tallies[seat].misses > 0) break;
    }
    returns += state.tallies[seat].returns;
    misses += state.tallies[seat].misses;
  }
  return returns / (returns + misses);
}

test("a listener who reacts in 200 ms returns the ball from either side", (t) => {
  const shares = [0, 1].map((seat) => shareReturned(seat, {}));
  t.diagnostic(`returned: ${shares}`);
  assert.ok(shares.every((share) => share > 0.95));
});

test("the same listener misses most balls in silence", (t) => {
  const share = shareReturned(0, {}, () => []);
  t.diagnostic(`returned: ${share}`);
  assert.ok(share < 0.4);
});

test("the ball's tone crosses from ear to ear, and pulses faster as it nears", () => {
  const ball = { tick: 0, x: rules.LINES[1], y: 9_000, vx: -800, vy: 0, speed: 800 };
  const tones = [0, 50, 100].map((tick) => tonesOf({ ...start(1), ball }, 0, tick)[1]);
  assert.ok(tones[0].pan > 0.8 && Math.abs(tones[1].pan) < 0.1 && tones[2].pan < -0.7);
  assert.ok(tones[0].pulseHz < tones[1].pulseHz && tones[1].pulseHz < tones[2].pulseHz);
});

test("the chord sounds only where the paddle would return the ball", () => {
  let chords = 0;
  for (let y = rules.BALL_RADIUS; y < rules.HEIGHT; y += 250) {
    const ball = { tick: 0, x: rules.LINES[1], y, vx: -800, vy: 300, speed: 800 };
    const state = { ...start(1), ball };
    if (tonesOf(state, 0, 0)[2].gain === 0) continue;
    chords++;
    assert.equal(rules.advance(state, [], [108, 108])[1][0].kind, "return");
  }
  assert.ok(chords > 20);
});
