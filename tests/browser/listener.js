// Follows the song by what is sent to the speakers, knowing nothing of the game's own clock.
//
// A test cannot press a key on time when the machine is busy. So frames are held at each note until
// the press, which carries the note's true time, has been delivered.

const listener = { holdAt: Infinity, offsetMs: 0, zeroMs: null, notes: [], attacks: [] };
window.listener = listener;

// A test may go on to replace it with a faulty one.
const trueTimestamp = AudioContext.prototype.getOutputTimestamp;
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when, offset) {
  if (this.buffer.duration > 5) {
    Object.assign(listener, { context: this.context, zeroMs: 1000 * (when - offset) });
    listen();
  }
  start.call(this, when, offset);
};

function listen() {
  const { contextTime, performanceTime } = trueTimestamp.call(listener.context);
  listener.offsetMs = 1000 * contextTime - performanceTime - listener.zeroMs;
}

const songMs = () => (listener.context ? performance.now() + listener.offsetMs : -Infinity);

const frame = requestAnimationFrame;
window.requestAnimationFrame = (draw) =>
  frame(function attempt(ms) {
    if (songMs() > listener.holdAt) return frame(attempt);
    draw(ms);
    if (listener.context) listen();
  });

/** Waits until the song has reached `ms`, and says when that was, in seconds since 1970. */
listener.reach = async (ms) => {
  listener.holdAt = ms;
  while (songMs() <= ms) await new Promise((resolve) => setTimeout(resolve, 5));
  return (performance.timeOrigin + ms - listener.offsetMs) / 1000;
};

window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", ({ data }) => {
      const [kind, state] = data[0] === "[" ? JSON.parse(data) : [];
      if (kind !== "snapshot") return;
      const inTheAudio = ([ms, other]) => [ms + state.chart.show.fromMs, other];
      listener.notes = state.notes.map(inTheAudio);
      listener.attacks = state.chart.attacks.map(inTheAudio);
      listener.holdAt = listener.plays ? listener.notes[0][0] : Infinity;
    });
  }
};
