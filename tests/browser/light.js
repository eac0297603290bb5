// Makes a page cheap to keep open without a graphics card: 20 frames a second, and blank canvases.
// The games' own drawing code still runs. The home page's demos do not, and no gamepad is polled.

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
  const paint = CanvasRenderingContext2D.prototype[name];
  CanvasRenderingContext2D.prototype[name] = function (...given) {
    // axe-core judges contrast with the help of a canvas that is not in the page.
    if (!this.canvas.isConnected) paint.apply(this, given);
  };
}

navigator.getGamepads = () => [];

// This comes after the page is parsed and before its modules run.
document.addEventListener("readystatechange", () => {
  for (const demo of document.querySelectorAll(".demo")) demo.removeAttribute("data-replay");
});
