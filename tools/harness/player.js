// Plays a page's match by keys or, on a phone, by touch, and watches what is drawn.

/** @import { Frame } from "../../src/fliperama/frontend/static/arcade/match/game.js" */

/** Runs before the page's own scripts. Python calls what it leaves in `window.player`. */
(() => {
  const LANE_KEYS = ["ArrowLeft", "ArrowUp", "ArrowRight", "Space"];
  const requestFrame = requestAnimationFrame;
  /** @type {(() => void)[]} */ const afterFrame = [];
  /** Browsers deliver touches before a frame, when the layout is clean. @type {(() => void)[]} */
  const touches = [];
  /** @type {Frame<any> | null} */ let frame = null;
  /** @type {Record<string, number>} */ let seen = {};
  /** Where the first paddle was drawn, or how thick the first lane's outline. */
  let drawn = Number.NaN;
  /** How many frames were drawn at each level of detail. @type {Record<number, number>} */
  let levels = {};
  let awake = Promise.resolve();
  let wake = () => {};

  window.requestAnimationFrame = (draw) => {
    awake.then(() => {
      requestFrame((ms) => {
        drawn = Number.NaN;
        for (const deliver of touches.splice(0)) deliver();
        draw(ms);
        for (const resume of afterFrame.splice(0)) resume();
      });
    });
    return 0;
  };

  /** @returns {Promise<void>} */
  const nextFrame = () => new Promise((resolve) => afterFrame.push(resolve));

  /** @type {(isSo: (frame: Frame<any>) => boolean) => Promise<void>} */
  async function until(isSo) {
    do await nextFrame();
    while (!frame || !isSo(frame));
  }

  /** The very module that the page runs. @param {string} path */
  function load(path) {
    const icon = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=icon]"));
    return import(new URL(`../${path}`, icon.href).href);
  }

  /** @type {(owner: any, name: string, look: (self: any, given: any[], result: any) => void) => void} */
  function overhear(owner, name, look) {
    const method = owner.prototype[name];
    owner.prototype[name] = function (/** @type {any[]} */ ...given) {
      const result = method.apply(this, given);
      look(this, given, result);
      return result;
    };
  }

  /** @type {(code: string, isDown: boolean) => void} */
  function hold(code, isDown) {
    document.body.dispatchEvent(
      new KeyboardEvent(isDown ? "keydown" : "keyup", { code, bubbles: true }),
    );
  }

  const isPhone = () => navigator.maxTouchPoints > 0;

  /** Returns a function that touches the canvas at a share of its width and height. */
  function finger() {
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return (/** @type {string} */ type, /** @type {number} */ x, /** @type {number} */ y) => {
      const [clientX, clientY] = [left + x * width, top + y * height];
      const event = new PointerEvent(type, {
        clientX,
        clientY,
        pointerType: "touch",
        bubbles: true,
      });
      touches.push(() => canvas.dispatchEvent(event));
    };
  }

  const games = {
    pong: {
      async watch() {
        overhear(CanvasRenderingContext2D, "roundRect", (pen, [, top, , height]) => {
          if (pen.canvas.isConnected && Number.isNaN(drawn)) drawn = top + height / 2;
        });
      },
      async hands() {
        const rules = await load("games/pong/rules.js");
        const touch = isPhone() ? finger() : null;
        return (/** @type {Frame<any>} */ { predicted: { ball, paddles }, time }) => {
          const arrival = rules.ballY(ball, rules.crossingTick(ball));
          // The upright court nearly fills the width. A finger on the glass is never quite still.
          if (touch)
            return touch("pointermove", arrival / rules.HEIGHT + 0.005 * Math.sin(time), 0.9);
          const gap = arrival - rules.paddleY(paddles[0], time);
          hold("ArrowUp", gap < -rules.PADDLE_SPEED);
          hold("ArrowDown", gap > rules.PADDLE_SPEED);
        };
      },
    },
    smasher: {
      async watch() {
        const { Highway } = await load("games/smasher/highway.js");
        const draw = Highway.prototype.draw;
        Highway.prototype.draw = function (/** @type {any[]} */ ...given) {
          drawn = Number.NaN;
          draw.apply(this, given);
        };
        overhear(CanvasRenderingContext2D, "stroke", (pen) => {
          if (Number.isNaN(drawn)) drawn = pen.lineWidth;
        });
      },
      /** Plays every note, and lets every other attack land. */
      async hands() {
        let playedTo = frame?.time ?? 0;
        const touch = isPhone() ? finger() : null;
        /** @param {number} lane */
        function press(lane) {
          if (touch && lane < 3) {
            for (const type of ["pointerdown", "pointerup"]) touch(type, 0.2 + 0.3 * lane, 0.8);
          } else for (const isDown of [true, false]) hold(LANE_KEYS[lane], isDown);
        }
        return (/** @type {Frame<any>} */ { predicted: { notes, chart }, time }) => {
          const parries = chart.attacks.flatMap(
            (/** @type {number[]} */ [ms], /** @type {number} */ n) => (n % 2 ? [[ms, 3]] : []),
          );
          for (const due of [notes, parries]) {
            for (const note of due) {
              if (note[0] <= playedTo || note[0] > time) continue;
              press(note[1]);
            }
          }
          playedTo = time;
        };
      },
    },
  };

  /** @type {Promise<number>} */ let answer;

  Reflect.set(window, "player", {
    /** Resolves once the match is being played. */
    async sit() {
      overhear(
        (await load("arcade/match/client.js")).MatchClient,
        "step",
        (_self, _given, next) => {
          frame = next;
          for (const { kind } of frame?.decided ?? []) seen[kind] = (seen[kind] ?? 0) + 1;
        },
      );
      overhear((await load("arcade/frame-budget.js")).FrameBudget, "record", ({ detail }) => {
        levels[detail.level] = (levels[detail.level] ?? 0) + 1;
      });
      await until(({ playing }) => playing);
    },

    /** Draws nothing until `reach`, so that another page has the machine. */
    doze() {
      awake = new Promise((resolve) => {
        wake = resolve;
      });
    },

    /** @param {number} time In the game's unit. */
    async reach(time) {
      wake();
      await until((now) => now.time >= time);
    },

    /** @param {keyof typeof games} game */
    async play(game) {
      const act = await games[game].hands();
      until((now) => {
        act(now);
        return now.ended;
      });
    },

    /** How many of each decision the server has confirmed since the last call. */
    tally() {
      const counts = seen;
      seen = {};
      return counts;
    },

    /** How many frames were drawn at each level of detail since the last call. */
    levels() {
      const counts = levels;
      levels = {};
      return counts;
    },

    /** Keeps the detail at one level, whatever the frames cost. @param {number} level */
    async holdDetail(level) {
      const { DETAILS, FrameBudget } = await load("arcade/frame-budget.js");
      overhear(FrameBudget, "record", (budget) => {
        budget.detail = DETAILS[level];
      });
      await nextFrame();
      await nextFrame();
    },

    /** @param {keyof typeof games} game */
    watch: (game) => games[game].watch(),

    /** Waits for stillness, then counts frames from the next key to a change in this direction. */
    async expectKey(/** @type {number} */ direction) {
      let before = Number.NaN;
      await until(() => {
        const isStill = Math.abs(drawn - before) < 0.05;
        before = drawn;
        return isStill;
      });
      const pressed = new Promise((resolve) =>
        addEventListener("keydown", resolve, { once: true }),
      );
      answer = pressed.then(async () => {
        let frames = 0;
        await until(() => ++frames >= 60 || direction * (drawn - before) > 1);
        return frames;
      });
    },

    framesToShow: () => answer,
  });
})();
