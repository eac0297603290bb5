// Makes a page cheap to keep open without a graphics card: 20 frames a second, and blank canvases.
// The games' own drawing code still runs.

const FRAME_MS = 50;
const PAINTING = [
  "drawImage",
  "fill",
  "fillRect",
  "fillText",
  "stroke",
  "strokeRect",
  "strokeText",
];

const nextFrame = requestAnimationFrame;
window.requestAnimationFrame = (draw) =>
  window.setTimeout(() => nextFrame(draw), FRAME_MS - (performance.now() % FRAME_MS));

for (const name of [...PAINTING, "clearRect"]) {
  Reflect.set(CanvasRenderingContext2D.prototype, name, () => {});
}
