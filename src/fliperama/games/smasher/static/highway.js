// Draws the preview window: lanes, danger zones, notes, attacks and the activation area.

/** @import { Surface } from "#arcade/surface.js" */
/** @import { Layout } from "./layout.js" */
/** @import { View } from "./view-model.js" */

import { glow } from "#arcade/surface.js";
import { msOfBeat } from "./beats.js";
import { onHighway } from "./layout.js";
import { preferences } from "./preferences.js";
import { DEFEND, PLAYING, reach, windowOf } from "./rules.js";

/** In a box 100 wide: an arrow to the left, a dart upward, and a drop to the right. */
const SHAPES = [
  new Path2D("M-44 0L2-30V-14H38V14H2V30Z"),
  new Path2D("M0-36L42 26L0 12L-42 26Z"),
  new Path2D("M46 0L-6-28A29 29 0 1 0-6 28Z"),
];
const SPIKES = new Path2D(`M-150-10${"l15 26l15-26".repeat(10)}v-8h-300Z`);
const NEAREST = -0.3;

export class Highway {
  /** How brightly each lane and the defence line still glow from a press. */
  #pressed = [0, 0, 0, 0];
  #glows;
  #pen;
  #palette;
  #plain;

  /** @param {Surface} surface */
  constructor({ pen, palette, plain }) {
    this.#plain = plain;
    this.#pen = pen;
    this.#palette = palette;
    this.colours = [palette.cyan, palette.amber, palette.magenta];
    this.#glows = this.colours.map(glow);
  }

  /** @param {number} key */
  press(key) {
    this.#pressed[key] = 1;
  }

  /**
   * @param {Layout} layout
   * @param {View} view
   * @param {() => void} drawUnderNotes
   */
  draw(layout, view, drawUnderNotes) {
    const { state, run, time, speed, seconds } = view;
    const travelMs = state.chart.show.travelMs / speed / (preferences.scrollPercent / 100);
    /** @param {number} ms */
    const distanceOf = (ms) => (ms - time) / travelMs;
    this.#pressed = this.#pressed.map((light) => light * Math.exp(-9 * seconds));

    this.#drawRoad(layout, view, distanceOf);
    this.#drawActivationArea(layout, [reach(state) / travelMs, windowOf(state, 0) / travelMs]);
    drawUnderNotes();
    if (run.fate !== PLAYING) return;
    const attack = distanceOf(state.chart.attacks[run.attack]?.[0] ?? Infinity);
    if (attack < 1) this.#drawAttack(layout, attack);
    let end = run.note;
    while (end < state.notes.length && distanceOf(state.notes[end][0]) < 1) end++;
    for (let index = end - 1; index >= run.note; index--) {
      if (run.ahead.includes(index)) continue;
      const [ms, lane] = state.notes[index];
      const partner = index + 1 < end && !run.ahead.includes(index + 1) && state.notes[index + 1];
      if (partner && partner[0] === ms) this.#drawTie(layout, lane, partner[1], distanceOf(ms));
      this.#drawNote(layout, lane, distanceOf(ms));
    }
  }

  /** @type {(layout: Layout, view: View, distanceOf: (ms: number) => number) => void} */
  #drawRoad(layout, { state, beat, speed }, distanceOf) {
    const [pen, palette] = [this.#pen, this.#palette];
    const fade = pen.createLinearGradient(0, layout.top, 0, layout.line);
    fade.addColorStop(0, `${palette.night}90`);
    fade.addColorStop(0.3, `${palette.night}f0`);
    this.#fill(layout, [-1.5, 1.5], [NEAREST, 1], this.#plain ? palette.night : fade);

    for (const [from, until] of state.chart.dangers) {
      const [near, far] = [Math.max(NEAREST, distanceOf(from)), Math.min(1, distanceOf(until))];
      if (near >= far) continue;
      this.#fill(layout, [-1.5, 1.5], [near, far], `${palette.magenta}26`);
      // Hazard stripes along both edges, so that the zone does not depend on its colour.
      const period = distanceOf(from + 120) - distanceOf(from);
      const first = near - ((near - distanceOf(from)) % period);
      for (let stripe = first; stripe < far; stripe += period) {
        const along = [Math.max(near, stripe), Math.max(near, Math.min(far, stripe + period / 2))];
        this.#fill(layout, [-1.66, -1.5], along, palette.amber);
        this.#fill(layout, [1.5, 1.66], along, palette.amber);
      }
    }
    for (let next = Math.floor(beat); ; next++) {
      const distance = distanceOf(msOfBeat(state.chart.show, next));
      if (distance > 1) break;
      const colour = `${palette.ink}${next % 4 ? "14" : "30"}`;
      this.#fill(layout, [-1.5, 1.5], [distance, distance + 0.004], colour);
    }
    const divider = `${palette.ink}${this.#plain ? "90" : "40"}`;
    for (const edge of [-1.5, -0.5, 0.5, 1.5]) {
      const rail = speed > 1.2 ? palette.magenta : palette.cyan;
      const [half, colour] = Math.abs(edge) > 1 ? [0.014, rail] : [0.005, divider];
      this.#fill(layout, [edge - half, edge + half], [NEAREST, 1], colour);
    }
  }

  /** Draws the timing windows: a band for any hit, and a brighter core for a Great. */
  #drawActivationArea(/** @type {Layout} */ layout, /** @type {number[]} */ depths) {
    const [pen, { ink }] = [this.#pen, this.#palette];
    for (const depth of depths) this.#fill(layout, [-1.5, 1.5], [-depth, depth], `${ink}16`);
    const thickness = 0.003 + 0.012 * this.#pressed[DEFEND];
    this.#fill(layout, [-1.56, 1.56], [-thickness, thickness], ink);
    this.colours.forEach((colour, lane) => {
      const light = this.#pressed[lane];
      pen.globalAlpha = 0.16 * light;
      this.#fill(layout, [lane - 1.5, lane - 0.5], [0, 0.5], colour);
      pen.globalAlpha = 1;
      this.#at(onHighway(layout, lane - 1, 0), 1 + 0.12 * light, () => {
        pen.fillStyle = this.#palette.night;
        pen.fill(SHAPES[lane]);
        pen.strokeStyle = colour;
        pen.lineWidth = 3 + 5 * light;
        pen.stroke(SHAPES[lane]);
      });
    });
  }

  /** @type {(layout: Layout, lane: number, distance: number) => void} */
  #drawNote(layout, lane, distance) {
    const pen = this.#pen;
    this.#at(onHighway(layout, lane - 1, distance), 1, () => {
      pen.globalAlpha = Math.min(1, 12 * (1 - distance));
      pen.drawImage(this.#glows[lane], -80, -70, 160, 140);
      pen.fillStyle = this.colours[lane];
      pen.fill(SHAPES[lane]);
      pen.strokeStyle = this.#palette.ink;
      pen.lineWidth = 4;
      pen.stroke(SHAPES[lane]);
    });
  }

  /** Draws the bar that joins two simultaneous notes. */
  #drawTie(
    /** @type {Layout} */ layout,
    /** @type {number} */ lane,
    /** @type {number} */ other,
    /** @type {number} */ distance,
  ) {
    const across = [Math.min(lane, other) - 0.62, Math.max(lane, other) - 1.38];
    this.#fill(layout, across, [distance - 0.008, distance + 0.008], this.#palette.ink);
  }

  /** @type {(layout: Layout, distance: number) => void} */
  #drawAttack(layout, distance) {
    const pen = this.#pen;
    this.#at(onHighway(layout, 0, distance), 1, () => {
      pen.drawImage(this.#glows[2], -220, -60, 440, 120);
      pen.fillStyle = this.#palette.ink;
      pen.fill(SPIKES);
      pen.strokeStyle = this.#palette.magenta;
      pen.lineWidth = 4;
      pen.stroke(SPIKES);
    });
  }

  /** @type {(spot: { x: number, y: number, size: number }, zoom: number, draw: () => void) => void} */
  #at({ x, y, size }, zoom, draw) {
    const pen = this.#pen;
    pen.save();
    pen.translate(x, y);
    pen.scale((zoom * size) / 118, (zoom * size) / 118);
    pen.lineJoin = "round";
    draw();
    pen.restore();
  }

  /** @type {(layout: Layout, across: number[], along: number[], fill: string | CanvasGradient) => void} */
  #fill(layout, [left, right], [near, far], fill) {
    const pen = this.#pen;
    pen.beginPath();
    for (const [across, distance] of [
      [left, near],
      [right, near],
      [right, far],
      [left, far],
    ]) {
      const { x, y } = onHighway(layout, across, distance);
      pen.lineTo(x, y);
    }
    pen.fillStyle = fill;
    pen.fill();
  }
}
