// Particle effects for hits: sparks, rings and a short screen shake. Units are the caller's own.

const MAX_SPARKS = 400;

/**
 * @typedef {{ x: number, y: number, colour: string, age: number, life: number }} Fading
 * @typedef {Fading & { vx: number, vy: number }} Spark
 * @typedef {Fading & { radius: number }} Ring
 */

export class Sparks {
  /** The share of each burst that is made. Scenes set it from the surface's `detail`. */
  share = 1;
  /** @type {Spark[]} */ #sparks = [];
  /** @type {Ring[]} */ #rings = [];
  #shake = 0;

  /**
   * @param {{ x: number, y: number, colour: string }} at
   * @param {{ count: number, speed: number, toward?: number, spread?: number }} spray
   *   The speed is per second, and the angles are in radians.
   */
  burst({ x, y, colour }, { count, speed, toward = 0, spread = 2 * Math.PI }) {
    const wanted = Math.min(count * this.share, MAX_SPARKS - this.#sparks.length);
    for (let made = 0; made < wanted; made++) {
      const angle = toward + (Math.random() - 0.5) * spread;
      const pace = speed * (0.25 + 0.75 * Math.random());
      const [vx, vy] = [Math.cos(angle) * pace, Math.sin(angle) * pace];
      this.#sparks.push({ x, y, colour, vx, vy, age: 0, life: 0.25 + 0.45 * Math.random() });
    }
  }

  /** @type {(at: { x: number, y: number, colour: string }, radius: number) => void} */
  ring({ x, y, colour }, radius) {
    this.#rings.push({ x, y, colour, radius, age: 0, life: 0.45 });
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
    growOlder(this.#sparks, seconds);
    growOlder(this.#rings, seconds);
    this.#shake *= Math.exp(-14 * seconds);
  }

  /**
   * Rings carry information, so they are drawn even when sparks are turned off.
   * @type {(pen: CanvasRenderingContext2D, lineWidth: number, ringsOnly?: boolean) => void}
   */
  draw(pen, lineWidth, ringsOnly = false) {
    if (this.#sparks.length + this.#rings.length === 0) return;
    pen.lineWidth = lineWidth;
    pen.lineCap = "round";
    let colour = "";
    for (const spark of ringsOnly ? [] : this.#sparks) {
      if (spark.colour !== colour) pen.strokeStyle = colour = spark.colour;
      pen.globalAlpha = 1 - spark.age / spark.life;
      pen.beginPath();
      pen.moveTo(spark.x, spark.y);
      pen.lineTo(spark.x - spark.vx * 0.03, spark.y - spark.vy * 0.03);
      pen.stroke();
    }
    for (const ring of this.#rings) {
      const left = 1 - ring.age / ring.life;
      pen.globalAlpha = left;
      pen.strokeStyle = ring.colour;
      pen.beginPath();
      pen.arc(ring.x, ring.y, ring.radius * (1 - left ** 3), 0, 2 * Math.PI);
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }
}

/**
 * Drops those whose life is over. It works in place, since it runs on every frame.
 * @type {(fadings: Fading[], seconds: number) => void}
 */
function growOlder(fadings, seconds) {
  let kept = 0;
  for (const fading of fadings) {
    fading.age += seconds;
    if (fading.age < fading.life) fadings[kept++] = fading;
  }
  fadings.length = kept;
}
