// Runs each list of inputs through a phone's own rules, and prints the run and its decisions.

import { json } from "node:stream/consumers";

const { module, material, seed, plays } = await json(process.stdin);
const { newRun, stateOf, take } = await import(module);
const states = material.charts.map((chart) => stateOf(chart, seed));

const played = plays.map((inputs) => {
  const run = newRun(states[0]);
  return [run, inputs.map(([time, value]) => take(run, states, material.downMs, time, value))];
});
console.log(JSON.stringify(played));
