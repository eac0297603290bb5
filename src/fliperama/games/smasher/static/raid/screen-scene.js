// Draws a raid's screen: the boss, the crowd, and what passes between them.

/** @import { Surface } from "#arcade/surface.js" */
/** @import { Character } from "../art/cast.js" */
/** @import { Chart } from "../rules.js" */
/** @import { Frame } from "./frame.js" */

import { Sparks } from "#arcade/sparks.js";
import { BACKDROPS, BOSSES, NO_BACKDROP } from "../art/cast.js";
import { thump } from "../art/motion.js";
import { stillCharacter } from "../art/still-character.js";
import { beatAt, shortestBeatMs } from "../beats.js";
import { setUpLettering } from "../lettering.js";
import { Crowd } from "./crowd.js";

const MIN_PULSE_MS = 1000 / 3;
const WIND_UP_MS = 2500;
const BEAM_S = 0.7;
const DEFEAT_S = 2;

export class ScreenScene {
  #sparks = new Sparks();
  /** @type {HTMLCanvasElement | null} */ #still = null;
  /** @type {Character | null} */ #stillBoss = null;
  /** @type {{ age: number, colour: string } | null} */ #beam = null;
  #hurt = 0;
  #underFire = 0;
  #attack = 0;
  #defeated = 0;
  #health = 1000;
  #surface;
  #chart;
  #crowd;
  #beatsPerPulse;

  /** @param {Surface} surface @param {Chart} chart */
  constructor(surface, chart) {
    this.#surface = surface;
    this.#chart = chart;
    this.#crowd = new Crowd(surface);
    this.#beatsPerPulse = Math.ceil(MIN_PULSE_MS / shortestBeatMs(chart.show));
  }

  /** After a jump in time, a frame's events are not acted out. @type {(frame: Frame, isJump: boolean) => void} */
  take(frame, isJump) {
    this.#crowd.take(frame, !isJump);
    const hasFallen = frame.health === 0 && this.#health > 0;
    this.#health = frame.health;
    if (isJump) this.#defeated = Number(frame.health === 0);
    else if (hasFallen) this.#explode();
    for (const [kind, seat] of isJump ? [] : frame.events) this.#react(kind, seat);
  }

  /** @type {(time: number, seconds: number, names: string[]) => void} */
  draw(time, seconds, names) {
    const surface = this.#surface;
    const isStale = surface.fit();
    const { pen, canvas, palette, calm, plain, detail, density } = surface;
    const backdrop = plain ? NO_BACKDROP : BACKDROPS[this.#chart.show.boss];
    if (isStale || !this.#still) {
      this.#crowd.fit();
      this.#stillBoss = null;
      setUpLettering(surface);
      pen.lineJoin = "round";
      this.#still = surface.prerenderBackdrop(this.#still, (still) => {
        backdrop.paint(still, canvas.width, canvas.height, palette);
      });
    }
    const beat = beatAt(this.#chart.show, time) / this.#beatsPerPulse;
    this.#sparks.share = detail.particles;
    this.#sparks.advance(seconds);
    pen.resetTransform();
    pen.drawImage(this.#still, 0, 0);
    if (detail.hasAnimation) {
      backdrop.animate(pen, canvas.width, canvas.height, { beat, calm }, palette);
    }
    pen.setTransform(density, 0, 0, density, 0, 0);
    this.#drawBoss(time, beat, seconds);
    this.#crowd.drawHeroes(beat, seconds, names);
    if (this.#crowd.drawShots(this.#boss, seconds)) this.#underFire = 1;
    this.#drawBeam(seconds);
    this.#sparks.draw(pen, 0.005 * surface.height, calm || plain);
  }

  get #boss() {
    const { width, height } = this.#surface;
    return { x: 0.75 * width, y: 0.55 * height, size: Math.min(0.84 * height, 0.48 * width) };
  }

  /** @type {(time: number, beat: number, seconds: number) => void} */
  #drawBoss(time, beat, seconds) {
    const { pen, palette, calm, detail, density } = this.#surface;
    const [{ x, y, size }, { attacks, show }] = [this.#boss, this.#chart];
    const comesInMs = (attacks.find(([ms]) => ms >= time)?.[0] ?? Infinity) - time;
    const fade = Math.exp(-5 * seconds);
    this.#attack = Math.max(1 - comesInMs / WIND_UP_MS, this.#attack * fade ** 2);
    [this.#hurt, this.#underFire] = [this.#hurt * fade, this.#underFire * fade];
    this.#defeated = this.#health ? 0 : Math.min(1, this.#defeated + seconds / DEFEAT_S);
    // Hundreds of shots land each second, so the boss flinches on the beat and not at each.
    const hurt = Math.max(this.#hurt, 0.3 * this.#underFire * thump(beat));
    const [dx, dy] = calm ? [0, 0] : this.#sparks.shakeOffset;
    this.#stillBoss ??= stillCharacter(BOSSES[show.boss], size * density, -1);
    const draw = detail.hasAnimation ? BOSSES[show.boss] : this.#stillBoss;
    const pose = { beat, calm, hurt, attack: this.#attack, defeated: this.#defeated };
    pen.save();
    pen.transform(size / 1000, 0, 0, size / 1000, x + dx, y + dy);
    draw(pen, { ...pose, rage: 1 - this.#health / 1000, isFlat: !detail.hasGlow }, palette);
    pen.restore();
  }

  /** @param {number} seconds */
  #drawBeam(seconds) {
    const beam = this.#beam;
    if (!beam) return;
    beam.age += seconds;
    if (beam.age >= BEAM_S) this.#beam = null;
    const [{ pen, palette, height }, from, to] = [this.#surface, this.#crowd.centre, this.#boss];
    const left = Math.max(0, 1 - beam.age / BEAM_S);
    pen.beginPath();
    pen.moveTo(from.x, from.y);
    pen.lineTo(to.x, to.y);
    pen.lineCap = "round";
    for (const [colour, width] of /** @type {const} */ ([
      [beam.colour, 0.16],
      [palette.ink, 0.06],
    ])) {
      [pen.strokeStyle, pen.lineWidth, pen.globalAlpha] = [colour, width * height * left, left];
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }

  /** @type {(kind: string, seat: number) => void} */
  #react(kind, seat) {
    const [sparks, boss, { palette, height }] = [this.#sparks, this.#boss, this.#surface];
    const crowd = this.#crowd.centre;
    if (kind === "strike" || kind === "parry") {
      const colour = kind === "strike" ? palette.amber : palette.cyan;
      this.#beam = { age: 0, colour };
      this.#hurt = 1;
      sparks.burst({ ...boss, colour }, { count: 90, speed: 1.6 * height });
      sparks.ring({ ...(kind === "strike" ? boss : crowd), colour }, 0.55 * height);
      sparks.shake(0.04 * height);
    } else if (kind === "blow") {
      this.#beam = { age: 0, colour: palette.magenta };
      sparks.burst({ ...crowd, colour: palette.magenta }, { count: 90, speed: 1.6 * height });
    } else if (kind === "revival") {
      const hero = this.#crowd.spotOf(seat);
      sparks.ring({ ...hero, colour: palette.ink }, 0.8 * hero.size);
    }
  }

  #explode() {
    const [sparks, boss, { palette, height }] = [this.#sparks, this.#boss, this.#surface];
    for (const colour of [palette.cyan, palette.magenta, palette.amber]) {
      sparks.burst({ ...boss, colour }, { count: 100, speed: 3 * height });
    }
    sparks.ring({ ...boss, colour: palette.ink }, height);
    sparks.shake(0.08 * height);
  }
}
