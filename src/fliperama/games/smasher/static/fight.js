// Draws the two fighters, the shots between them, and the damage that each does.

/** @import { Sparks } from "#arcade/sparks.js" */
/** @import { Surface } from "#arcade/surface.js" */
/** @import { Character } from "./art/cast.js" */
/** @import { Layout, Spot } from "./layout.js" */
/** @import { View } from "./view-model.js" */

import { BOSSES, drawHero } from "./art/cast.js";
import { stillCharacter } from "./art/still-character.js";
import { write } from "./lettering.js";
import { heroIn } from "./looks.js";
import { BOSS_DOWN, OUT_OF_LIVES, SONG_OVER } from "./rules.js";

const FLIGHT_S = 0.16;
const NUMBER_S = 0.8;
/** How many damage numbers show at once at full detail. */
const MAX_NUMBERS = 16;
const WIND_UP_MS = 1500;
const ENTRANCE_MS = 1400;

export class Fight {
  /** @type {{ damage: number, colour: string, age: number, dx: number, dy: number }[]} */
  #shots = [];
  /** @type {{ boss: Character, hero: Character } | null} */ #stills = null;
  /** @type {Character | null} */ #ghost = null;
  #bossHurt = 0;
  #bossAttack = 0;
  #heroHurt = 0;
  #heroAttack = 0;
  #surface;
  #sparks;
  #hero;

  /**
   * @param {Surface} surface
   * @param {Sparks} sparks
   * @param {string} look
   */
  constructor(surface, sparks, look) {
    this.#hero = heroIn(look);
    this.#surface = surface;
    this.#sparks = sparks;
  }

  /** @type {(damage: number, colour: string) => void} */
  shoot(damage, colour) {
    const [dx, dy] = [0.45 * (Math.random() - 0.5), 0.4 * (Math.random() - 0.5)];
    this.#shots.push({ damage, colour, age: 0, dx, dy });
    this.#heroAttack = 1;
  }

  hurtHero() {
    this.#heroHurt = 1;
  }

  /** Forgets what was pre-rendered for another size or palette. */
  fit() {
    this.#stills = this.#ghost = null;
  }

  /** @type {(layout: Layout, view: View, shake: number[]) => void} */
  drawFighters(layout, { state, run, time, pulseBeat: beat, seconds, overForMs, ghost }, [dx, dy]) {
    const { hero, boss, width } = layout;
    const { calm, palette, pen, detail } = this.#surface;
    const cast = this.#cast(layout, BOSSES[state.chart.show.boss]);
    const fade = Math.exp(-12 * seconds);
    [this.#bossHurt, this.#heroHurt] = [this.#bossHurt * fade, this.#heroHurt * fade ** 0.5];
    const comesInMs = (state.chart.attacks[run.attack]?.[0] ?? Infinity) - time;
    const windUp = overForMs ? 0 : Math.min(1, 1 - comesInMs / WIND_UP_MS);
    [this.#bossAttack, this.#heroAttack] = [
      Math.max(windUp, this.#bossAttack * fade),
      this.#heroAttack * fade,
    ];
    const ending = Math.min(1, overForMs / 2000);
    const hasLost = run.fate === OUT_OF_LIVES || (run.fate === SONG_OVER && state.health > 0);
    const away = calm ? 0 : (1 - Math.max(0, Math.min(1, time / ENTRANCE_MS))) ** 3;
    const rage = Math.min(1, run.damage / (state.health || state.perfect));
    const isFlat = !detail.hasGlow;

    this.#place({ x: boss.x + dx + (away * width) / 2, y: boss.y + dy, size: boss.size }, () => {
      const defeated = run.fate === BOSS_DOWN ? ending : 0;
      const [hurt, attack] = [this.#bossHurt, this.#bossAttack];
      cast.boss(pen, { beat, calm, isFlat, rage, defeated, hurt, attack }, palette);
    });
    if (ghost) {
      this.#place(
        { x: hero.x - 0.2 * hero.size, y: hero.y - 0.4 * hero.size, size: 0.6 * hero.size },
        () => {
          this.#ghost ??= stillCharacter(drawHero, 0.6 * hero.size * this.#surface.density, 1);
          pen.globalAlpha = 0.4;
          this.#ghost(pen, { beat, calm, rage: 0, defeated: 0, hurt: 0, attack: 0 }, palette);
        },
      );
    }
    this.#place({ x: hero.x + dx, y: hero.y + dy, size: hero.size }, () => {
      const [rage, defeated] = [1 - run.lives / state.chart.lives, hasLost ? ending : 0];
      const [hurt, attack] = [this.#heroHurt, detail.hasAnimation ? this.#heroAttack : 0];
      cast.hero(pen, { beat, calm, isFlat, rage, defeated, hurt, attack }, palette);
      if (time >= run.shieldUntil || time < 0) return;
      pen.beginPath();
      pen.arc(0, 0, 560, 0, 2 * Math.PI);
      [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [`${palette.cyan}22`, palette.cyan, 12];
      pen.fill();
      pen.stroke();
    });
  }

  /** @type {(layout: Layout, view: View) => void} */
  drawShots({ hero, boss }, { seconds }) {
    const { pen, detail } = this.#surface;
    const landed = this.#shots.filter(({ age }) => age + seconds >= FLIGHT_S).length;
    let hidden = landed - MAX_NUMBERS * detail.particles;
    const from = { x: hero.x + 0.42 * hero.size, y: hero.y - 0.06 * hero.size };
    for (const shot of this.#shots) {
      const { colour, damage } = shot;
      const to = { x: boss.x + shot.dx * boss.size, y: boss.y + shot.dy * boss.size };
      if (shot.age < FLIGHT_S && shot.age + seconds >= FLIGHT_S) {
        this.#bossHurt = 1;
        this.#sparks.burst({ ...to, colour }, { count: 8, speed: 1.2 * boss.size });
      }
      shot.age += seconds;
      if (shot.age >= FLIGHT_S) {
        if (hidden-- > 0) continue;
        const risen = (shot.age - FLIGHT_S) / NUMBER_S;
        // Letters at one size come from the browser's cache, which matters on a slow device.
        const weight = detail.hasAnimation ? Math.min(damage, 150) : 40;
        const size = boss.size * (0.06 + 0.011 * Math.sqrt(weight));
        const y = to.y - boss.size * (0.1 + 0.3 * Math.sqrt(risen));
        write(this.#surface, String(damage), { x: to.x, y, size, colour, alpha: 3 * (1 - risen) });
        continue;
      }
      pen.beginPath();
      for (const part of [Math.max(0, shot.age / FLIGHT_S - 0.2), shot.age / FLIGHT_S]) {
        pen.lineTo(from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part);
      }
      [pen.strokeStyle, pen.lineWidth, pen.lineCap] = [colour, 0.035 * hero.size, "round"];
      pen.stroke();
    }
    while (this.#shots[0]?.age >= FLIGHT_S + NUMBER_S) this.#shots.shift();
  }

  /** @type {(layout: Layout, drawBoss: Character) => { boss: Character, hero: Character }} */
  #cast({ hero, boss }, drawBoss) {
    const { detail, density } = this.#surface;
    if (detail.hasAnimation) return { boss: drawBoss, hero: this.#hero };
    this.#stills ??= {
      boss: stillCharacter(drawBoss, boss.size * density, -1),
      hero: stillCharacter(this.#hero, hero.size * density, 1),
    };
    return this.#stills;
  }

  /** @type {(spot: Spot, draw: () => void) => void} */
  #place({ x, y, size }, draw) {
    const { pen } = this.#surface;
    pen.save();
    pen.transform(size / 1000, 0, 0, size / 1000, x, y);
    draw();
    pen.restore();
  }
}
