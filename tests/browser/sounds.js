// Notes what a page starts on an audio clock that is running.

window.sounds = { tones: 0, songSeconds: 0 };

for (const kind of [AudioBufferSourceNode, OscillatorNode]) {
  const { start } = kind.prototype;
  kind.prototype.start = function (...times) {
    start.apply(this, times);
    if (this.context.state !== "running") return;
    if (this.buffer?.duration > 5) window.sounds.songSeconds = this.buffer.duration;
    else window.sounds.tones++;
  };
}
