"""The games' scenes at the highest and the lowest level of detail."""

import pytest

from tools.harness import match_pages

pytestmark = pytest.mark.browser

DRAW_DEMO = """async ({ game, level }) => {
  const { module, replay } = document.querySelector(`[data-module*=${game}]`).dataset;
  const { DETAILS } = await import("#arcade/frame-budget.js");
  const { ReplayPlayer } = await import("#arcade/match/replay-player.js");
  const { Surface } = await import("#arcade/surface.js");
  const { default: plugIn } = await import(module);
  const player = new ReplayPlayer(plugIn, await (await fetch(replay)).json());

  const canvas = document.body.appendChild(document.createElement("canvas"));
  Object.assign(canvas.style, { width: "120px", height: "200px" });
  const surface = new Surface(canvas);
  surface.budget.detail = DETAILS[level];
  let calls = 0;
  const shapes = [];
  for (const name of ["drawImage", "fill", "fillRect", "fillText", "stroke", "strokeText"]) {
    surface.pen[name] = () => calls++;
  }
  // Pong's paddles and ball, and the places of Smasher's notes and outlines.
  const { pen } = surface;
  if (game === "pong") {
    pen.roundRect = (...box) => shapes.push(box);
    pen.arc = (...circle) => shapes.push(circle);
  } else {
    const { Highway } = await import(new URL("highway.js", new URL(module, location.href)));
    Highway.plainDraw ??= Highway.prototype.draw;
    Highway.prototype.draw = function (layout, view) {
      pen.setTransform = (...matrix) =>
        shapes.push(matrix.map((n) => (n / surface.density).toFixed(3)));
      Highway.plainDraw.call(this, layout, view, () => {});
      delete pen.setTransform;
    };
  }
  const scene = plugIn.createScene({ surface, seats: [], speaker: null });
  for (let ms = 4000; ms < 9000; ms += 50) scene.draw(player.playTo(ms), 50);
  return { calls, shapes, width: canvas.width };
}"""
KEEP_DEMOS_STILL = "window.requestAnimationFrame = () => 0"


@pytest.mark.parametrize("game", ["pong", "smasher"])
def test_the_lowest_detail_draws_less_but_all_that_is_played(visit, arcade, game):
    scale = match_pages.PHONE["device_scale_factor"]
    page = visit(arcade.url, script=KEEP_DEMOS_STILL, draws=True, device_scale_factor=scale)
    full, least = (page.evaluate(DRAW_DEMO, {"game": game, "level": level}) for level in (5, 0))
    assert least["calls"] < full["calls"] / 2
    assert (full["width"], least["width"]) == (360, 120)
    assert len(full["shapes"]) > 400
    assert least["shapes"] == full["shapes"]
