// Particle effects for hits: sparks, rings and a short screen shake. Units are the caller's own.

const MAX_SPARKS = 400;

/**
 * @typedef {{ x: number, y: number, colour: string, age: number, life: number }} Fading
 * @typedef {Fading & { vx: number, vy: number }} Spark
 * @typedef {Fading & { radius: number }} Ring
 */

export class Sparks {
  /** @type {Spark[]} */ #sparks = [];
  /** @type {Ring[]} */ #rings = [];
  #shake = 0;

  /**
   * @param {{ x: number, y: number, colour: string }} at
   * @param {{ count: number, speed: number, toward?: number, spread?: number }} spray
   *   The speed is per second, and the angles are in radians.
   */
  burst(at, { count, speed, toward = 0, spread = 2 * Math.PI }) {
    for (let made = 0; made < count && this.#sparks.length < MAX_SPARKS; made++) {
      const angle = toward + (Math.random() - 0.5) * spread;
      const pace = speed * (0.25 + 0.75 * Math.random());
      const [vx, vy] = [Math.cos(angle) * pace, Math.sin(angle) * pace];
      this.#sparks.push({ ...at, vx, vy, age: 0, life: 0.25 + 0.45 * Math.random() });
    }
  }

  /** @type {(at: { x: number, y: number, colour: string }, radius: number) => void} */
  ring(at, radius) {
    this.#rings.push({ ...at, radius, age: 0, life: 0.45 });
  }

  /** @param {number} distance */
  shake(distance) {
    this.#shake = Math.max(this.#shake, distance);
  }

  /** The screen shake's offset for this frame. */
  get shakeOffset() {
    return [(Math.random() - 0.5) * this.#shake, (Math.random() - 0.5) * this.#shake];
  }

  /** @param {number} seconds */
  advance(seconds) {
    const drag = Math.exp(-4 * seconds);
    for (const spark of this.#sparks) {
      spark.x += spark.vx * seconds;
      spark.y += spark.vy * seconds;
      spark.vx *= drag;
      spark.vy *= drag;
    }
    for (const fading of [...this.#sparks, ...this.#rings]) fading.age += seconds;
    this.#sparks = this.#sparks.filter(({ age, life }) => age < life);
    this.#rings = this.#rings.filter(({ age, life }) => age < life);
    this.#shake *= Math.exp(-14 * seconds);
  }

  /**
   * Rings carry information, so they are drawn even when sparks are turned off.
   * @type {(pen: CanvasRenderingContext2D, lineWidth: number, ringsOnly?: boolean) => void}
   */
  draw(pen, lineWidth, ringsOnly = false) {
    pen.lineWidth = lineWidth;
    pen.lineCap = "round";
    for (const fading of ringsOnly ? this.#rings : [...this.#sparks, ...this.#rings]) {
      const left = 1 - fading.age / fading.life;
      pen.globalAlpha = left;
      pen.strokeStyle = fading.colour;
      pen.beginPath();
      if ("radius" in fading) {
        pen.arc(fading.x, fading.y, fading.radius * (1 - left ** 3), 0, 2 * Math.PI);
      } else {
        pen.moveTo(fading.x, fading.y);
        pen.lineTo(fading.x - fading.vx * 0.03, fading.y - fading.vy * 0.03);
      }
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }
}
