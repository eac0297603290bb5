import assert from "node:assert/strict";
import test from "node:test";
import { Predictor } from "#arcade/match/predictor.js";
import * as rules from "../../../src/fliperama/games/pong/static/rules.js";
import { ViewModel } from "../../../src/fliperama/games/pong/static/view-model.js";

/** Seat 0 returns `returns` balls and then stands still. All verdicts come `lateness` ticks late. */
function* watch({ lateness, returns, step }) {
  const setup = { mode: "duel", options: { points: 1, speed: 2 }, delaysMs: [125, 125] };
  const predictor = new Predictor(rules, [0], rules.start(setup, 3), [0, 0]);
  const viewModel = new ViewModel([0]);
  let answered = null;
  for (let time = 0; time < 3000; time += step) {
    const { ball, tallies } = predictor.predicted;
    if (ball.tick !== answered && !rules.ranks(predictor.predicted)) {
      answered = ball.tick;
      const [seat, y] = [
        rules.defender(predictor.predicted),
        rules.ballY(ball, rules.crossingTick(ball)),
      ];
      const misses = seat === 0 && tallies[0].returns === returns;
      predictor.apply([seat, ball.tick, misses ? (y + 27_000) % 54_000 : y]);
    }
    predictor.frontiers = [0, 1].map(() => Math.floor(time - lateness));
    const news = predictor.advance(Math.floor(time));
    const { confirmed, predicted } = predictor;
    const frame = { ...news, time, confirmed, predicted, lateness, playing: true, fresh: !time };
    yield { frame, view: viewModel.update(frame) };
  }
}

for (const [lateness, step] of [
  [0, 1],
  [16, 1],
  [24, 60 / 144],
  [24, 2],
]) {
  const play = () => [...watch({ lateness, returns: 8, step })];
  const when = `${lateness} ticks late, ${step.toFixed(1)} a frame`;

  test(`our own returns are seen on time (${when})`, () => {
    const seen = play().filter(({ view }) => view.cues.some((c) => c.kind === "return" && !c.seat));
    assert.equal(seen.length, 8);
    for (const { frame } of seen) assert.ok(frame.time - frame.predicted.ball.tick < step + 1e-9);
  });

  test(`the ball neither jumps nor passes the far paddle (${when})`, () => {
    const frames = play();
    const top = frames[0].frame.predicted.topSpeed;
    const xs = frames.flatMap(({ view }) => view.trail[0]?.x ?? []);
    assert.ok(xs.length > 100 && Math.max(...xs) <= rules.LINES[1]);
    for (let i = 1; i < xs.length; i++) assert.ok(Math.abs(xs[i] - xs[i - 1]) <= 2.5 * top * step);
  });

  test(`a point is shown once, and only when confirmed (${when})`, () => {
    const frames = play();
    const points = frames.filter(({ view }) => view.cues.some(({ kind }) => kind === "point"));
    assert.equal(points.length, 1);
    for (const { frame, view } of frames) {
      assert.ok(view.score[1] <= frame.confirmed.tallies[1].points);
    }
    assert.deepEqual(frames.at(-1).view.score, [0, 1]);
  });
}
