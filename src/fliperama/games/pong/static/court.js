// Places the court on the canvas, and paints the parts of it that never move.

/** @import { Point } from "#arcade/devices.js" */
/** @import { Palette, Surface } from "#arcade/surface.js" */

import { drawGridRows, paintSky } from "#arcade/horizon.js";
import { HEIGHT, WIDTH } from "./rules.js";

const MARGIN = 1_600;
const CORNER = 900;

export class Court {
  /** The transform from court units to canvas pixels. */
  matrix = new DOMMatrix();
  /** Canvas pixels per court unit. */
  scale = 1;
  /** An Arcade court's own floor, painted in court units in place of the sky.
   * @type {((pen: CanvasRenderingContext2D, palette: Palette) => void) | undefined} */
  paintFloor;
  #inverse = new DOMMatrix();
  #box = { x: 0, y: 0, width: 0, height: 0 };
  /** @type {HTMLCanvasElement | null} */ #floor = null;
  #surface;
  #seats;

  /**
   * @param {Surface} surface
   * @param {number[]} seats This browser's.
   */
  constructor(surface, seats) {
    this.#surface = surface;
    this.#seats = seats;
  }

  /** Converts CSS pixels on the canvas to court units. @type {(point: Point) => Point} */
  locate({ x, y }) {
    if (!this.#floor) this.#fit(); // A finger may be down before the first frame is drawn.
    const { density } = this.#surface;
    return this.#inverse.transformPoint({ x: x * density, y: y * density });
  }

  /** @param {number} travelled How many rows of the grid have gone by. */
  draw(travelled) {
    const { pen, canvas, palette, plain, detail } = this.#surface;
    const floor = this.#fit();
    pen.resetTransform();
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(floor, 0, 0);
    if (plain || this.paintFloor || !detail.hasAnimation) return;
    drawGridRows(pen, this.#box, travelled, palette);
  }

  /**
   * Draws text upright, however the court is turned.
   * @param {string} text
   * @param {Point} anchor
   * @param {number} below How far under the anchor, on the screen.
   * @param {number} size
   * @param {string} colour
   */
  write(text, anchor, below, size, colour) {
    const { pen, font } = this.#surface;
    this.standAt(anchor, below, size / 100);
    pen.font = `100px ${font}`;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.fillStyle = colour;
    pen.fillText(text, 0, 0);
  }

  /** Has the pen draw upright at a place. @type {(anchor: Point, below: number, unit: number) => void} */
  standAt(anchor, below, unit) {
    const [{ x, y }, zoom] = [this.matrix.transformPoint(anchor), unit * this.scale];
    this.#surface.pen.setTransform(zoom, 0, 0, zoom, x, y + below * this.scale);
  }

  /** Follows the canvas's size, and returns the picture of the floor. */
  #fit() {
    if (this.#surface.fit() || !this.#floor) {
      this.#layOut();
      this.#floor = this.#surface.prerenderBackdrop(this.#floor, (floor) => this.#paint(floor));
    }
    return this.#floor;
  }

  /**
   * On an upright touch screen the court stands on end, with the player's paddle at the bottom.
   * The court's top is then on the left for both players, as the audio guide and the reports
   * assume.
   */
  #layOut() {
    const { width, height } = this.#surface.canvas;
    const upright = height > width && matchMedia("(pointer: coarse)").matches;
    const [across, down] = upright ? [HEIGHT, WIDTH] : [WIDTH, HEIGHT];
    this.scale = Math.min(width / (across + 2 * MARGIN), height / (down + 2 * MARGIN));
    this.matrix = new DOMMatrix()
      .translate(width / 2, height / 2)
      .rotate(upright ? -90 : 0)
      .scale(upright && this.#seats[0] % 2 === 1 ? -this.scale : this.scale, this.scale)
      .translate(-WIDTH / 2, -HEIGHT / 2);
    this.#inverse = this.matrix.inverse();
    const size = { width: across * this.scale, height: down * this.scale };
    this.#box = { x: (width - size.width) / 2, y: (height - size.height) / 2, ...size };
  }

  /** @param {CanvasRenderingContext2D} pen */
  #paint(pen) {
    const { palette, plain } = this.#surface;
    const outline = new Path2D();
    outline.roundRect(0, 0, WIDTH, HEIGHT, CORNER);

    pen.save();
    pen.setTransform(this.matrix);
    pen.clip(outline);
    if (!plain) this.paintFloor?.(pen, palette);
    pen.setTransform(1, 0, 0, 1, this.#box.x, this.#box.y);
    if (!plain && !this.paintFloor) paintSky(pen, this.#box.width, this.#box.height, palette);
    pen.restore();

    pen.setTransform(this.matrix);
    pen.strokeStyle = `${palette.ink}${plain ? "80" : "38"}`;
    pen.lineWidth = 220;
    pen.setLineDash([1_350, 1_350]);
    pen.lineDashOffset = -675;
    pen.stroke(new Path2D(`M${WIDTH / 2} 0V${HEIGHT}`));
    pen.setLineDash([]);

    [palette.cyan, palette.magenta].forEach((colour, side) => {
      pen.save();
      pen.beginPath();
      pen.rect(side ? WIDTH / 2 : -WIDTH / 2, -HEIGHT, WIDTH, 3 * HEIGHT);
      pen.clip();
      pen.strokeStyle = pen.shadowColor = colour;
      pen.lineWidth = 260;
      for (const blur of [1_500, 500]) {
        pen.shadowBlur = blur * this.scale;
        pen.stroke(outline);
      }
      pen.restore();
    });
  }
}
