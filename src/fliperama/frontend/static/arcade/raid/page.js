// A raid's page, on a phone or on the screen: joins the game to the socket, and runs the frames.

/** @import { Setup } from "../match/game.js" */
/** @import { PhoneGame, ScreenGame } from "./game.js" */

import { Speaker } from "../audio.js";
import { Devices } from "../devices.js";
import { find, isTyping, setText, socketUrl } from "../dom.js";
import { runFrames } from "../frame-budget.js";
import { gettext } from "../i18n.js";
import { Banner } from "../match/banner.js";
import { bindMute } from "../match/mute.js";
import { loadSetting, saveSetting } from "../settings.js";
import { Surface } from "../surface.js";
import { RaidClient } from "./client.js";
import { listPeople } from "./people.js";

const TICKET_TIMEOUT_MS = 5000;

/**
 * @type {{ module: string, socketPath: string, ticketUrl: string, firstTicket: string,
 *   ending?: { frame: unknown, names: string[] }, isScreen: boolean, grades: string[], setup: Setup, seed: number }}
 */
const config = JSON.parse(find("#match-config", HTMLScriptElement).text);
// A page that shows this one in a frame loads it again, unless these scripts arrive.
document.body.dataset.hasScripts = "";
const { default: game } = await import(config.module).catch((error) => {
  frameElement?.dispatchEvent(new Event("match:failed"));
  throw error;
});

const arena = find("#arena", HTMLElement);
const lobby = find("#lobby", HTMLElement);
const lobbyNote = find("#lobby-note", HTMLElement);
const menu = find("#menu", HTMLDialogElement);
const startButton = document.getElementById("start");
const surface = new Surface(find("canvas", HTMLCanvasElement));
const saved = loadSetting("journal", { key: "", entries: null });
const journal = saved.key === config.socketPath ? saved.entries : null;
const client = new RaidClient({ open, isPhone: !config.isScreen, journal });
const banner = new Banner([], {
  full: gettext("This raid is full."),
  loggedOut: gettext("You have logged out, or were removed from this raid."),
});
const hud = {
  root: find("#hud", HTMLElement),
  names: /** @type {string[]} */ ([]),
  announce: (/** @type {string} */ text) => setText(find("#announcer", HTMLElement), text),
};
const drawGame = config.isScreen ? showScreen(game) : showPhone(game);
let [lastFrameMs, hasFinished, hasResult] = [performance.now(), false, false];

async function open() {
  const ticket = config.firstTicket || (await fetchTicket());
  config.firstTicket = "";
  return ticket ? new WebSocket(socketUrl(config.socketPath, ticket)) : null;
}

/** Returns null if we may no longer join. */
async function fetchTicket() {
  const signal = AbortSignal.timeout(TICKET_TIMEOUT_MS);
  const response = await fetch(config.ticketUrl, { signal });
  if ([403, 404].includes(response.status)) return null;
  if (!response.ok) throw new Error("No ticket yet"); // `MatchSocket` tries again.
  return /** @type {string} */ ((await response.json()).ticket);
}

/** @typedef {(nowMs: number, elapsedMs: number) => string} Draw Returns any obstacle to play. */

/** @type {(game: PhoneGame) => Draw} */
function showPhone({ createScene }) {
  const devices = new Devices(surface.canvas);
  const scene = createScene({ ...config, surface, client, hud });
  addEventListener("keydown", (event) => {
    const isForGame = client.isRunning && !client.ended && !menu.open && !isTyping(event);
    if (isForGame && scene.usesKey(event.code)) event.preventDefault();
  });
  // Inputs that a stalled link still holds are lost with the page, so the next page resends them.
  addEventListener("pagehide", () => {
    saveSetting("journal", { key: config.socketPath, entries: client.journal });
  });
  return (nowMs, elapsedMs) => {
    scene.draw(devices.read(), nowMs, elapsedMs);
    devices.forgetMoves();
    hasResult = client.result !== null;
    return "";
  };
}

/** @type {(game: ScreenGame<{ ending?: unknown }>) => Draw} */
function showScreen({ createScene }) {
  const speaker = new Speaker();
  const scene = createScene({ surface, seats: [], speaker, hud });
  const showPeople = listPeople((seat) => client.remove(seat));
  bindMute(speaker);
  return (nowMs, elapsedMs) => {
    const frames = /** @type {{ ending?: unknown }[]} */ (client.takeFrames());
    const [time, playing] = [client.timeAt(nowMs), client.isRunning];
    if (hud.names !== client.names) showPeople(client.names);
    hud.names = client.names;
    scene.draw(
      { setup: config.setup, time, frames, playing, fresh: false, isLive: true },
      elapsedMs,
    );
    hasResult ||= client.ended && hud.root.querySelector("[data-has-ended]") !== null;
    return client.ended ? "" : (scene.obstacle?.() ?? "");
  };
}

/** @type {(nowMs: number, obstacle: string) => void} */
function showLobby(nowMs, obstacle) {
  const phase = client.ended ? "ended" : client.isRunning ? "running" : client.phase;
  if (arena.dataset.phase !== phase) {
    arena.dataset.phase = phase;
    lobby.hidden = phase !== "waiting";
  }
  if (lobby.hidden) return;
  const ms = client.startsInMs(nowMs);
  const waiting = startButton ? "" : gettext("The raid starts soon. Watch the big screen.");
  const seconds = Math.ceil((ms ?? 0) / 1000);
  const note = ms === null ? waiting : gettext("Starts in %(seconds)s s", { seconds });
  setText(lobbyNote, `${note} ${obstacle}`.trim());
}

/** A page that has missed the result gets it from the server. */
function finish() {
  hasFinished = true;
  if (!hasResult) return location.reload();
  document.getElementById("after")?.removeAttribute("hidden");
}

/** @param {number} nowMs */
function drawFrame(nowMs) {
  client.keepTime(nowMs);
  const obstacle = drawGame(nowMs, nowMs - lastFrameMs);
  banner.show(client, client.isRunning ? obstacle : "", nowMs);
  showLobby(nowMs, obstacle);
  if (client.ended && !hasFinished) finish();
  lastFrameMs = nowMs;
}

const fullScreen = find("#full-screen", HTMLButtonElement);
fullScreen.hidden = !document.fullscreenEnabled;
fullScreen.onclick = () => {
  const page = parent.document;
  if (page.fullscreenElement) page.exitFullscreen();
  else page.documentElement.requestFullscreen();
  menu.close();
};
find("#open-menu", HTMLButtonElement).onclick = () => menu.showModal();
startButton?.addEventListener("click", () => client.start());
if (config.ending) client.showEnding(config.ending.frame, config.ending.names);
else client.socket.connect();
runFrames(surface.budget, drawFrame);
