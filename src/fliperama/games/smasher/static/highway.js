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
/** A lane that is lit less than this looks unlit. */
const FAINTEST_LIGHT = 0.02;

export class Highway {
  /** How brightly each lane and the defence line still glow from a press. */
  #pressed = [0, 0, 0, 0];
  /** Each lane's. @type {string[]} */
  colours = [];
  /** @type {HTMLCanvasElement[]} */ #glows = [];
  /** The parts that never move. */
  #paths = { road: new Path2D(), dividers: new Path2D(), rails: new Path2D() };
  /** @type {string | CanvasGradient} */ #tarmac = "";
  #surface;
  #pen;
  #palette;

  /** @param {Surface} surface */
  constructor(surface) {
    this.#surface = surface;
    this.#pen = surface.pen;
    this.#palette = surface.palette;
  }

  /** Prepares what changes only with the size or the palette. @param {Layout} layout */
  fit(layout) {
    const { cyan, amber, magenta, night } = this.#palette;
    this.colours = [cyan, amber, magenta];
    this.#glows = this.colours.map(glow);
    const fade = this.#pen.createLinearGradient(0, layout.top, 0, layout.line);
    fade.addColorStop(0, `${night}90`);
    fade.addColorStop(0.3, `${night}f0`);
    this.#tarmac = fade;
    const [road, dividers, rails] = [new Path2D(), new Path2D(), new Path2D()];
    trace(road, layout, [-1.5, 1.5], [NEAREST, 1]);
    for (const side of [-1, 1]) {
      trace(dividers, layout, [0.495 * side, 0.505 * side], [NEAREST, 1]);
      trace(rails, layout, [1.486 * side, 1.514 * side], [NEAREST, 1]);
    }
    this.#paths = { road, dividers, rails };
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
    const { plain, detail } = this.#surface;
    pen.fillStyle = plain || !detail.hasAnimation ? palette.night : this.#tarmac;
    pen.fill(this.#paths.road);

    for (const [from, until] of state.chart.dangers) {
      const [near, far] = [Math.max(NEAREST, distanceOf(from)), Math.min(1, distanceOf(until))];
      if (near >= far) continue;
      this.#fill(layout, [-1.5, 1.5], [near, far], `${palette.magenta}26`);
      // Hazard stripes along both edges, so that the zone does not depend on its colour.
      const period = distanceOf(from + 120) - distanceOf(from);
      const first = near - ((near - distanceOf(from)) % period);
      pen.beginPath();
      for (let stripe = first; stripe < far; stripe += period) {
        const along = [Math.max(near, stripe), Math.max(near, Math.min(far, stripe + period / 2))];
        trace(pen, layout, [-1.66, -1.5], along);
        trace(pen, layout, [1.5, 1.66], along);
      }
      pen.fillStyle = palette.amber;
      pen.fill();
    }
    for (let next = Math.floor(beat); ; next++) {
      const distance = distanceOf(msOfBeat(state.chart.show, next));
      if (distance > 1) break;
      if (next % 4 && detail.level === 0) continue;
      const colour = `${palette.ink}${next % 4 ? "14" : "30"}`;
      this.#fill(layout, [-1.5, 1.5], [distance, distance + 0.004], colour);
    }
    pen.fillStyle = `${palette.ink}${plain ? "90" : "40"}`;
    pen.fill(this.#paths.dividers);
    pen.fillStyle = speed > 1.2 ? palette.magenta : palette.cyan;
    pen.fill(this.#paths.rails);
  }

  /** Draws the timing windows: a band for any hit, and a brighter core for a Great. */
  #drawActivationArea(/** @type {Layout} */ layout, /** @type {number[]} */ depths) {
    const [pen, { ink }] = [this.#pen, this.#palette];
    for (const depth of depths) this.#fill(layout, [-1.5, 1.5], [-depth, depth], `${ink}16`);
    const thickness = 0.003 + 0.012 * this.#pressed[DEFEND];
    this.#fill(layout, [-1.56, 1.56], [-thickness, thickness], ink);
    this.colours.forEach((colour, lane) => {
      const light = this.#pressed[lane];
      if (light > FAINTEST_LIGHT) {
        pen.globalAlpha = 0.16 * light;
        this.#fill(layout, [lane - 1.5, lane - 0.5], [0, 0.5], colour);
        pen.globalAlpha = 1;
      }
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
      if (this.#surface.detail.hasGlow) pen.drawImage(this.#glows[lane], -80, -70, 160, 140);
      pen.fillStyle = this.colours[lane];
      pen.fill(SHAPES[lane]);
      pen.strokeStyle = this.#palette.ink;
      pen.lineWidth = 4;
      pen.stroke(SHAPES[lane]);
      pen.globalAlpha = 1;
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
      if (this.#surface.detail.hasGlow) pen.drawImage(this.#glows[2], -220, -60, 440, 120);
      pen.fillStyle = this.#palette.ink;
      pen.fill(SPIKES);
      pen.strokeStyle = this.#palette.magenta;
      pen.lineWidth = 4;
      pen.stroke(SPIKES);
    });
  }

  /** @type {(spot: { x: number, y: number, size: number }, zoom: number, draw: () => void) => void} */
  #at({ x, y, size }, zoom, draw) {
    // It runs for every note, and saving the pen's whole state would cost more than drawing one.
    const { pen, density } = this.#surface;
    const scale = (density * zoom * size) / 118;
    pen.setTransform(scale, 0, 0, scale, density * x, density * y);
    draw();
    pen.setTransform(density, 0, 0, density, 0, 0);
  }

  /** @type {(layout: Layout, across: number[], along: number[], fill: string) => void} */
  #fill(layout, across, along, fill) {
    const pen = this.#pen;
    pen.beginPath();
    trace(pen, layout, across, along);
    pen.fillStyle = fill;
    pen.fill();
  }
}

/**
 * Adds a patch of the highway to a path.
 * @type {(path: CanvasPath, layout: Layout, across: number[], along: number[]) => void}
 */
function trace(path, layout, across, along) {
  const near = onHighway(layout, 0, along[0]);
  const far = onHighway(layout, 0, along[1]);
  path.moveTo(near.x + across[0] * near.size, near.y);
  path.lineTo(near.x + across[1] * near.size, near.y);
  path.lineTo(far.x + across[1] * far.size, far.y);
  path.lineTo(far.x + across[0] * far.size, far.y);
}
