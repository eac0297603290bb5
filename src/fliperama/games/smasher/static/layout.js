// The positions of the highway and the fighters, in CSS pixels, for a screen of any shape.

/** The highway's width at its far end, as a fraction of that at its near end. */
const TAPER = 0.5;

/**
 * @typedef {{ x: number, y: number, size: number }} Spot
 *
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {number} top Where the notes appear.
 * @property {number} line Where they are to be hit.
 * @property {number} lane A lane's width at that line.
 * @property {number} lanes How many there are.
 * @property {number} unit What a lane's width is with three, which text and effects are sized by.
 * @property {Spot} hero
 * @property {Spot} boss
 */

/** @typedef {{ lanes?: number, scrollsUp?: boolean, isLanesOnly?: boolean }} Style */

/** @type {(width: number, height: number, style?: Style) => Layout} */
export function layOut(width, height, { lanes = 3, scrollsUp = false, isLanesOnly = false } = {}) {
  const layout = isLanesOnly ? lanesAlone(width, height) : withFighters(width, height);
  const isTall = width < 1.05 * height;
  const upwards = { top: 0.9 * height, line: (isTall && !isLanesOnly ? 0.5 : 0.3) * height };
  const lane = (layout.lane * (lanes > 3 ? (isTall ? 3.1 : 3.3) : 3)) / lanes;
  return { ...layout, ...(scrollsUp ? upwards : {}), lanes, lane, unit: layout.lane };
}

/** @type {(width: number, height: number) => Omit<Layout, "lanes" | "unit">} */
function withFighters(width, height) {
  if (width < 1.05 * height) {
    const size = Math.min(0.27 * height, 0.56 * width);
    return {
      width,
      height,
      top: 0.36 * height,
      line: 0.8 * height,
      lane: Math.min(0.3 * width, 0.2 * height),
      hero: { x: 0.2 * width, y: 0.3 * height, size: 0.62 * size },
      boss: { x: 0.66 * width, y: 0.26 * height, size },
    };
  }
  const lane = Math.min(0.125 * width, 0.21 * height);
  const side = width / 2 - 1.25 * lane;
  const size = Math.min(0.98 * side, 0.68 * height);
  return {
    width,
    height,
    top: 0.13 * height,
    line: 0.8 * height,
    lane,
    hero: { x: 0.46 * side, y: 0.64 * height, size: 0.66 * size },
    boss: { x: width - side / 2, y: 0.52 * height, size },
  };
}

/** The highway alone, as large as it fits. @type {typeof withFighters} */
function lanesAlone(width, height) {
  const lane = Math.min(0.31 * width, 0.26 * height);
  return {
    ...withFighters(width, height),
    top: Math.max(60, 0.09 * height),
    line: 0.75 * height,
    lane,
  };
}

/** How far a lane's middle is from the highway's, in lanes. @type {(layout: Layout, lane: number) => number} */
export const across = ({ lanes }, lane) => lane - (lanes - 1) / 2;

/**
 * A place on the highway. Notes keep one speed on the screen, which makes them easy to time.
 * @param {Layout} layout
 * @param {number} offset In lanes from the middle.
 * @param {number} distance From 0 at the line to 1 at the top.
 */
export function onHighway({ width, top, line, lane }, offset, distance) {
  const size = lane * (1 - (1 - TAPER) * distance);
  return { x: width / 2 + offset * size, y: line + (top - line) * distance, size };
}
