// Serves both Colyseus rooms on the port that is its argument.

import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { EventRoom } from "./event-room.js";
import { TickRoom } from "./tick-room.js";

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("ticks", TickRoom);
server.define("events", EventRoom);
await server.listen(Number(process.argv[2]), "127.0.0.1");
