// Runs matches through a game's rules.js, and prints all that can be observed after each step.

import { json } from "node:stream/consumers";

const { rules: url, matches } = await json(process.stdin);
const rules = await import(url);

const played = matches.map(({ setup, seed, steps }) => {
  let state = rules.start(setup, seed);
  return steps.map(([inputs, frontiers]) => {
    const [next, decisions] = rules.advance(state, inputs, frontiers);
    state = next;
    const wakes = frontiers.map((_, seat) => rules.nextWake(state, seat));
    return [state, decisions, wakes, rules.ranks(state)];
  });
});
console.log(JSON.stringify(played));
