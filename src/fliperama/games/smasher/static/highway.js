// Draws the preview window: lanes, danger zones, notes, attacks and the activation area.

/** @import { Surface } from "#arcade/surface.js" */
/** @import { Layout } from "./layout.js" */
/** @import { View } from "./view-model.js" */

import { glow } from "#arcade/surface.js";
import { msOfBeat } from "./beats.js";
import { across, onHighway } from "./layout.js";
import { preferences } from "./preferences.js";
import { DEFEND, LANE_KEYS, PLAYING, reach, windowOf } from "./rules.js";

/** In a box 100 wide: an arrow to the left, a dart upward, and a drop to the right. */
const SHAPES = [
  new Path2D("M-44 0L2-30V-14H38V14H2V30Z"),
  new Path2D("M0-36L42 26L0 12L-42 26Z"),
  new Path2D("M46 0L-6-28A29 29 0 1 0-6 28Z"),
];
/** With four lanes, the second has a dart downward. */
const WIDE_SHAPES = SHAPES.toSpliced(1, 0, new Path2D("M0 36L42-26L0-12L-42-26Z"));
const CROSS = new Path2D("M-22-20L22 24M22-20L-22 24");
/** Hidden notes fade out between these distances. */
const [FADE_FROM, FADE_TO] = [0.6, 0.38];
const SPIKES = new Path2D(`M-150-10${"l15 26l15-26".repeat(10)}v-8h-300Z`);
const NEAREST = -0.3;
/** A lane that is lit less than this looks unlit. */
const FAINTEST_LIGHT = 0.02;

/** @typedef {(layout: Layout, view: View, distanceOf: (ms: number) => number) => void} Part */

export class Highway {
  /** How brightly each lane and the defence line still glow from a press, by input value. */
  #pressed = Array(8).fill(0);
  #shapes = SHAPES;
  /** How far notes have faded, from 0 to 1, where hidden ones do. */
  #hiddenness = 0;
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
    const { cyan, amber, magenta, night, ink } = this.#palette;
    const half = layout.lanes / 2;
    this.colours = layout.lanes > 3 ? [cyan, ink, amber, magenta] : [cyan, amber, magenta];
    this.#shapes = layout.lanes > 3 ? WIDE_SHAPES : SHAPES;
    this.#glows = this.colours.map(glow);
    const fade = this.#pen.createLinearGradient(0, layout.top, 0, layout.line);
    fade.addColorStop(0, `${night}90`);
    fade.addColorStop(0.3, `${night}f0`);
    this.#tarmac = fade;
    const [road, dividers, rails] = [new Path2D(), new Path2D(), new Path2D()];
    trace(road, layout, [-half, half], [NEAREST, 1]);
    for (let edge = -half; edge <= half; edge++) {
      const [path, width] = Math.abs(edge) === half ? [rails, 0.014] : [dividers, 0.005];
      trace(path, layout, [edge - width, edge + width], [NEAREST, 1]);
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
    const { state, played: run, time, speed, seconds, trick } = view;
    const travelMs = state.chart.show.travelMs / speed / (preferences.scrollPercent / 100);
    /** @param {number} ms */
    const distanceOf = (ms) => (ms - time) / travelMs;
    this.#pressed = this.#pressed.map((light) => light * Math.exp(-9 * seconds));
    for (const [key] of run.fate === PLAYING ? run.holding : []) this.#pressed[key] = 1;
    const isHidden = state.chart.show.isHidden || (trick?.isOn && trick.name === "eclipse");
    this.#hiddenness += (Number(isHidden ?? 0) - this.#hiddenness) * Math.min(1, 6 * seconds);

    this.#drawRoad(layout, view, distanceOf);
    this.#drawActivationArea(layout, [reach(state) / travelMs, windowOf(state, 0) / travelMs]);
    drawUnderNotes();
    if (run.fate !== PLAYING) return;
    this.#drawAttacks(layout, view, distanceOf);
    this.#drawTails(layout, view, distanceOf);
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

  /** @type {Part} */
  #drawRoad(layout, { state, beat, speed }, distanceOf) {
    const half = layout.lanes / 2;
    const [pen, palette] = [this.#pen, this.#palette];
    const { plain, detail } = this.#surface;
    pen.fillStyle = plain || !detail.hasAnimation ? palette.night : this.#tarmac;
    pen.fill(this.#paths.road);

    for (const [from, until] of state.chart.dangers) {
      const [near, far] = [Math.max(NEAREST, distanceOf(from)), Math.min(1, distanceOf(until))];
      if (near >= far) continue;
      this.#fill(layout, [-half, half], [near, far], `${palette.magenta}26`);
      // Hazard stripes along both edges, so that the zone does not depend on its colour.
      const period = distanceOf(from + 120) - distanceOf(from);
      const first = near - ((near - distanceOf(from)) % period);
      pen.beginPath();
      for (let stripe = first; stripe < far; stripe += period) {
        const along = [Math.max(near, stripe), Math.max(near, Math.min(far, stripe + period / 2))];
        trace(pen, layout, [-half - 0.16, -half], along);
        trace(pen, layout, [half, half + 0.16], along);
      }
      pen.fillStyle = palette.amber;
      pen.fill();
    }
    for (let next = Math.floor(beat); ; next++) {
      const distance = distanceOf(msOfBeat(state.chart.show, next));
      if (distance > 1) break;
      if (next % 4 && detail.level === 0) continue;
      const colour = `${palette.ink}${next % 4 ? "14" : "30"}`;
      this.#fill(layout, [-half, half], [distance, distance + 0.004], colour);
    }
    pen.fillStyle = `${palette.ink}${plain ? "90" : "40"}`;
    pen.fill(this.#paths.dividers);
    pen.fillStyle = speed > 1.2 ? palette.magenta : palette.cyan;
    pen.fill(this.#paths.rails);
  }

  /** Draws the timing windows: a band for any hit, and a brighter core for a Great. */
  #drawActivationArea(/** @type {Layout} */ layout, /** @type {number[]} */ depths) {
    const [pen, { ink }, half] = [this.#pen, this.#palette, layout.lanes / 2];
    for (const depth of depths) this.#fill(layout, [-half, half], [-depth, depth], `${ink}16`);
    const thickness = 0.003 + 0.012 * this.#pressed[DEFEND];
    this.#fill(layout, [-half - 0.06, half + 0.06], [-thickness, thickness], ink);
    this.colours.forEach((colour, lane) => {
      const light = this.#pressed[LANE_KEYS[lane]];
      if (light > FAINTEST_LIGHT) {
        pen.globalAlpha = 0.16 * light;
        this.#fill(layout, [lane - half, lane - half + 1], [0, 0.5], colour);
        pen.globalAlpha = 1;
      }
      this.#at(onHighway(layout, across(layout, lane), 0), 1 + 0.12 * light, () => {
        pen.fillStyle = this.#palette.night;
        pen.fill(this.#shapes[lane]);
        pen.strokeStyle = colour;
        pen.lineWidth = 3 + 5 * light;
        pen.stroke(this.#shapes[lane]);
      });
    });
  }

  /** @type {(layout: Layout, lane: number, distance: number) => void} */
  #drawNote(layout, lane, distance) {
    const pen = this.#pen;
    this.#at(onHighway(layout, across(layout, lane), distance), 1, () => {
      pen.globalAlpha = Math.min(1, 12 * (1 - distance)) * this.#visibility(distance);
      if (this.#surface.detail.hasGlow) pen.drawImage(this.#glows[lane], -80, -70, 160, 140);
      pen.fillStyle = this.colours[lane];
      pen.fill(this.#shapes[lane]);
      pen.strokeStyle = this.#palette.ink;
      pen.lineWidth = 4;
      pen.stroke(this.#shapes[lane]);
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
    const [left, right] = [Math.min(lane, other), Math.max(lane, other)];
    const span = [across(layout, left) + 0.38, across(layout, right) - 0.38];
    this.#pen.globalAlpha = this.#visibility(distance);
    this.#fill(layout, span, [distance - 0.008, distance + 0.008], this.#palette.ink);
    this.#pen.globalAlpha = 1;
  }

  /** @param {number} distance */
  #visibility(distance) {
    const faded = Math.max(0, Math.min(1, (FADE_FROM - distance) / (FADE_FROM - FADE_TO)));
    return 1 - faded * this.#hiddenness;
  }

  /** The tails of the holds that are coming, and of those being held. @type {Part} */
  #drawTails(layout, { state: { chart, notes }, played }, distanceOf) {
    /** @type {(lane: number, near: number, far: number, alpha: string) => void} */
    const drawTail = (lane, near, far, alpha) => {
      const [middle, end] = [across(layout, lane), Math.min(1, far)];
      this.#fill(layout, [middle - 0.13, middle + 0.13], [near, end], this.colours[lane] + alpha);
      if (far < 1)
        this.#fill(layout, [middle - 0.24, middle + 0.24], [end - 0.012, end], this.#palette.ink);
    };
    for (const [index, lengthMs] of chart.holds) {
      if (index < played.note || played.ahead.includes(index)) continue;
      const [ms, lane] = notes[index];
      if (distanceOf(ms) >= 1) break;
      drawTail(lane, distanceOf(ms), distanceOf(ms + lengthMs), "99");
    }
    for (const [key, untilMs] of played.holding) {
      if (key !== DEFEND) drawTail(LANE_KEYS.indexOf(key), 0, Math.max(0, distanceOf(untilMs)), "");
    }
  }

  /** Spikes, false spikes, and the veil through which Defence must be held. @type {Part} */
  #drawAttacks(layout, { state: { chart }, played }, distanceOf) {
    /** @type {(near: number, far: number) => void} */
    const drawVeil = (near, far) => {
      const [half, along] = [layout.lanes / 2, [near, Math.max(near, Math.min(1, far))]];
      this.#fill(layout, [-half, half], along, `${this.#palette.ink}38`);
    };
    for (const [key, untilMs] of played.holding)
      if (key === DEFEND) drawVeil(0, distanceOf(untilMs));
    for (let index = played.attack; index < chart.attacks.length; index++) {
      const [ms] = chart.attacks[index];
      if (distanceOf(ms) >= 1) break;
      const guard = chart.guards.find(([other]) => other === index);
      if (guard) drawVeil(distanceOf(ms), distanceOf(ms + guard[1]));
      this.#drawSpikes(layout, distanceOf(ms), false);
    }
    for (const distance of (chart.show.feintsMs ?? []).map(distanceOf)) {
      if (NEAREST < distance && distance < 1) this.#drawSpikes(layout, distance, true);
    }
  }

  /** @type {(layout: Layout, distance: number, isFalse: boolean) => void} */
  #drawSpikes(layout, distance, isFalse) {
    const [pen, { ink, magenta, night }] = [this.#pen, this.#palette];
    this.#at(onHighway(layout, 0, distance), layout.lanes / 3, () => {
      if (this.#surface.detail.hasGlow && !isFalse) {
        pen.drawImage(this.#glows[layout.lanes - 1], -220, -60, 440, 120);
      }
      pen.fillStyle = isFalse ? night : ink;
      pen.fill(SPIKES);
      [pen.strokeStyle, pen.lineWidth] = [magenta, 4];
      pen.stroke(SPIKES);
      [pen.strokeStyle, pen.lineWidth] = [ink, 9];
      if (isFalse) pen.stroke(CROSS);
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

  /** @type {(layout: Layout, sides: number[], along: number[], fill: string) => void} */
  #fill(layout, sides, along, fill) {
    const pen = this.#pen;
    pen.beginPath();
    trace(pen, layout, sides, along);
    pen.fillStyle = fill;
    pen.fill();
  }
}

/**
 * Adds a patch of the highway to a path.
 * @type {(path: CanvasPath, layout: Layout, sides: number[], along: number[]) => void}
 */
function trace(path, layout, sides, along) {
  const near = onHighway(layout, 0, along[0]);
  const far = onHighway(layout, 0, along[1]);
  path.moveTo(near.x + sides[0] * near.size, near.y);
  path.lineTo(near.x + sides[1] * near.size, near.y);
  path.lineTo(far.x + sides[1] * far.size, far.y);
  path.lineTo(far.x + sides[0] * far.size, far.y);
}
