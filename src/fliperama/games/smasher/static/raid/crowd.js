// Draws a raid's heroes, and their shots on the way to the boss.

/** @import { Palette, Surface } from "#arcade/surface.js" */
/** @import { Spot } from "../layout.js" */
/** @import { Frame } from "./frame.js" */

import { prerender } from "#arcade/surface.js";
import { drawHero } from "../art/cast.js";
import { scatter } from "../art/motion.js";
import { write } from "../lettering.js";
import { AWAY, DOWN, IDLE, IN_COMBO, LOOKS } from "./frame.js";

/** The part of the screen where the crowd stands. */
const FLOOR = { left: 0.015, right: 0.57, top: 0.6, bottom: 0.985 };
const MAX_NAMED = 12;
const MAX_SHOTS = 260;
const FLIGHT_S = 0.3;
/** Shots arrive ten times a second, and are let off over that time. */
const SPREAD_S = 0.1;
const REACH = 560;

/**
 * @typedef {{ x: number, y: number, toX: number, toY: number, grown: number, kick: number,
 *   look: number, outfit: number }} Hero
 * @typedef {{ hero: Hero, age: number, dx: number, dy: number }} Shot
 */

export class Crowd {
  /** @type {Hero[]} By seat. */ #heroes = [];
  /** @type {number[]} The seats that are shown, from the back row to the front. */ #order = [];
  /** @type {Shot[]} */ #shots = [];
  /** @type {Map<number, HTMLCanvasElement>} By outfit and pose. */ #pictures = new Map();
  #size = 1;
  #pictureSize = 0;
  #hasTeams = false;
  #surface;

  /** @param {Surface} surface */
  constructor(surface) {
    this.#surface = surface;
  }

  /** Forgets what was laid out and painted for another size or palette. */
  fit() {
    this.#pictures.clear();
    this.#order = []; // Nobody walks to their new place.
    this.#layOut();
  }

  /** @type {(frame: Frame, hasShots: boolean) => void} */
  take({ heroes, teams, shots }, hasShots) {
    this.#hasTeams = teams.length > 0;
    let hasMoved = heroes.length < this.#heroes.length;
    this.#heroes.length = Math.min(heroes.length, this.#heroes.length);
    for (let seat = 0; seat < heroes.length; seat++) {
      const digit = Number(heroes[seat]);
      const outfit = this.#hasTeams ? Math.floor(digit / LOOKS) : seat % 3;
      this.#heroes[seat] ??= { x: 0, y: 0, toX: 0, toY: 0, grown: 0, kick: 0, look: AWAY, outfit };
      const hero = this.#heroes[seat];
      hasMoved ||= (hero.look === AWAY) !== (digit % LOOKS === AWAY);
      hero.look = digit % LOOKS;
    }
    if (hasMoved) this.#layOut();
    const room = MAX_SHOTS * Math.max(0.15, this.#surface.detail.particles);
    for (const seat of hasShots ? shots : []) {
      const hero = this.#heroes[seat];
      hero.kick = 1;
      if (this.#shots.length >= room) continue;
      const [dx, dy] = [0.4 * (Math.random() - 0.5), 0.5 * (Math.random() - 0.5)];
      this.#shots.push({ hero, age: -SPREAD_S * Math.random(), dx, dy });
    }
  }

  /** @type {(beat: number, seconds: number, names: string[]) => void} */
  drawHeroes(beat, seconds, names) {
    const { pen, calm, palette, height, density } = this.#surface;
    const [size, ease] = [this.#size, calm ? 1 : 1 - Math.exp(-8 * seconds)];
    for (const seat of this.#order) {
      const hero = this.#heroes[seat];
      hero.x += (hero.toX - hero.x) * ease;
      hero.y += (hero.toY - hero.y) * ease;
      hero.grown += (1 - hero.grown) * ease;
      hero.kick *= Math.exp(-10 * seconds);
      const isStill = calm || hero.look === IDLE || hero.look === DOWN;
      const hop = isStill ? 0 : Math.abs(Math.sin(Math.PI * (beat + 0.04 * (seat % 5))));
      const lift = hop * size * (hero.look === IN_COMBO ? 0.14 : 0.04);
      const [x, picture] = [hero.x - (calm ? 0 : 0.08 * size * hero.kick), this.#picture(hero)];
      const side = (picture.width / density) * (hero.grown > 0.99 ? 1 : hero.grown);
      pen.globalAlpha = hero.look === IDLE ? 0.4 : 1;
      // Whole pixels at the picture's own size are a plain copy, which is quick with no graphics card.
      const [left, top] = [x, hero.y - lift].map((at) => Math.round((at - side / 2) * density));
      pen.drawImage(picture, left / density, top / density, side, side);
    }
    pen.globalAlpha = 1;
    if (this.#order.length > MAX_NAMED) return;
    for (const seat of this.#order) {
      const { x, y } = this.#heroes[seat];
      const at = { x, y: y + 0.56 * size, size: 0.028 * height, colour: palette.ink };
      write(this.#surface, this.#shortened(names[seat] ?? "", at.size, 1.25 * size), at);
    }
  }

  /** Returns how many shots have landed. @type {(boss: Spot, seconds: number) => number} */
  drawShots(boss, seconds) {
    const { pen } = this.#surface;
    const flying = this.#shots.filter((shot) => shot.age + seconds < FLIGHT_S);
    const landed = this.#shots.length - flying.length;
    this.#shots = flying;
    for (const shot of flying) shot.age += seconds;
    [pen.lineWidth, pen.lineCap] = [Math.max(3, 0.045 * this.#size), "butt"];
    this.#colours.forEach((colour, outfit) => {
      pen.beginPath();
      for (const { hero, age, dx, dy } of flying) {
        if (hero.outfit !== outfit || age <= 0) continue;
        const [fromX, part] = [hero.x + 0.4 * this.#size, age / FLIGHT_S];
        const [byX, byY] = [boss.x + dx * boss.size - fromX, boss.y + dy * boss.size - hero.y];
        const tail = Math.max(0, part - 0.1);
        pen.moveTo(fromX + byX * tail, hero.y + byY * tail);
        pen.lineTo(fromX + byX * part, hero.y + byY * part);
      }
      pen.strokeStyle = colour;
      pen.stroke();
    });
    return landed;
  }

  /** The middle of the crowd. */
  get centre() {
    const { width, height } = this.#surface;
    return {
      x: (width * (FLOOR.left + FLOOR.right)) / 2,
      y: (height * (FLOOR.top + FLOOR.bottom)) / 2,
    };
  }

  /** @param {number} seat */
  spotOf(seat) {
    const { x, y } = this.#heroes[seat] ?? this.centre;
    return { x, y, size: this.#size };
  }

  get #colours() {
    const { cyan, magenta, amber } = this.#surface.palette;
    return [cyan, magenta, amber];
  }

  /** Rows that fill the floor. Teams stand apart, one behind the other. */
  #layOut() {
    const heroes = this.#heroes;
    const seats = [...heroes.keys()].filter((seat) => heroes[seat].look !== AWAY);
    if (this.#hasTeams) seats.sort((a, b) => heroes[a].outfit - heroes[b].outfit);
    const { width, height } = this.#surface;
    const [across, down] = [
      width * (FLOOR.right - FLOOR.left),
      height * (FLOOR.bottom - FLOOR.top),
    ];
    const count = Math.max(1, seats.length);
    const rows = Math.max(1, Math.round(Math.sqrt((1.1 * count * down) / across)));
    const columns = Math.ceil(count / rows);
    const [pitchX, pitchY] = [across / (columns + (rows > 1 ? 0.5 : 0)), down / rows];
    // A crowd overlaps. A few stand clear of each other, with their names under them.
    this.#size = Math.min(pitchX, pitchY) * (count > MAX_NAMED ? 1.3 : 0.76);
    seats.forEach((seat, index) => {
      const [hero, row] = [heroes[seat], Math.floor(index / columns)];
      const [dx, dy] = [seat, seat + 0.5].map((n) => (count > MAX_NAMED ? scatter(n) - 0.5 : 0));
      hero.toX = width * FLOOR.left + pitchX * ((index % columns) + (1 + (row % 2) + dx) / 2);
      hero.toY = height * FLOOR.top + pitchY * (row + 0.4 + 0.4 * dy);
      if (!this.#order.includes(seat)) [hero.x, hero.y, hero.grown] = [hero.toX, hero.toY, 0];
    });
    this.#order = seats;
  }

  /** Each outfit and pose is painted once for each size of the crowd. @param {Hero} hero */
  #picture({ outfit, look }) {
    const { density, palette } = this.#surface;
    const pixels = Math.max(16, Math.round(1.12 * this.#size * density));
    if (pixels !== this.#pictureSize) this.#pictures.clear();
    this.#pictureSize = pixels;
    const key = 2 * outfit + Number(look === DOWN);
    const picture =
      this.#pictures.get(key) ?? paint(pixels, dressed(palette, outfit), look === DOWN);
    this.#pictures.set(key, picture);
    return picture;
  }

  /** @type {(name: string, size: number, maxWidth: number) => string} */
  #shortened(name, size, maxWidth) {
    const share = (100 * maxWidth) / (size * this.#surface.pen.measureText(name).width);
    const letters = [...name];
    return share >= 1
      ? name
      : `${letters.slice(0, Math.floor(share * letters.length) - 1).join("")}…`;
  }
}

/** The hero's jacket takes the palette's cyan. @type {(palette: Palette, outfit: number) => Palette} */
function dressed(palette, outfit) {
  const colour = [palette.cyan, palette.magenta, palette.amber][outfit];
  return { ...palette, cyan: colour, magenta: colour };
}

/** @type {(pixels: number, palette: Palette, isDown: boolean) => HTMLCanvasElement} */
function paint(pixels, palette, isDown) {
  const scale = pixels / (2 * REACH);
  return prerender(pixels, pixels, (pen) => {
    pen.setTransform(scale, 0, 0, scale, pixels / 2, pixels / 2);
    const pose = { beat: 0.5, hurt: 0, attack: 0, rage: 0, calm: true, defeated: Number(isDown) };
    drawHero(pen, pose, palette);
  });
}
