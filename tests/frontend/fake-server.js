/** A fake match server with no network delay, whose clock stays at 0. */
export function fakeServer(context) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  context.mock.method(performance, "now", () => 0);
  let socket;
  return {
    async open() {
      const sent = [];
      socket = { readyState: 1, sent, close() {}, send: (text) => sent.push(JSON.parse(text)) };
      socket.hear = (...message) => socket.onmessage({ data: JSON.stringify(message) });
      return socket;
    },

    /** Connects the client to a match, which by default begins at time 0. */
    async admit(client, state, frontiers, options = {}) {
      const { status = ["running", 0, 0], received = 0, takesLateInputs = false } = options;
      await client.socket.connect();
      for (let id = 0; id < 5; id++) {
        socket.hear("echo", id, 0);
        context.mock.timers.tick(40);
      }
      socket.hear("snapshot", state, frontiers);
      socket.hear("status", ...status);
      socket.hear("received", received, takesLateInputs);
      return socket;
    },
  };
}
