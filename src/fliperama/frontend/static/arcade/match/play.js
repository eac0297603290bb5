// The match page: joins a game to the socket, the devices and the screen, and runs the frames.

/** @import { Game } from "./game.js" */

import { announce } from "../announce.js";
import { Speaker } from "../audio.js";
import { Devices } from "../devices.js";
import { find, setText, socketUrl } from "../dom.js";
import { runFrames } from "../frame-budget.js";
import { loadSetting, saveSetting } from "../settings.js";
import { Surface } from "../surface.js";
import { Banner } from "./banner.js";
import { MatchClient } from "./client.js";
import { Menu } from "./menu.js";

const START_BUTTON = "Pad9";
const TICKET_TIMEOUT_MS = 5000;
/** A page that is still here this long after `beforeunload` is staying. */
const UNLOAD_MS = 3000;

/**
 * @type {{ module: string, socketPath: string, ticketUrl: string, firstTicket: string,
 *   seats: number[],
 *   names: string[], solo: boolean, silenceMs: number, exitUrl: string }}
 */
const config = JSON.parse(find("#match-config", HTMLScriptElement).text);
// A page that shows this one in a frame loads it again, unless these scripts arrive.
document.body.dataset.hasScripts = "";
/** @type {Game<unknown>} */
const game = await import(config.module).then(
  (module) => module.default,
  (error) => {
    frameElement?.dispatchEvent(new Event("match:failed"));
    throw error;
  },
);

/** The big screen asks for its sound in a corner, and plays on without it. */
const isProjected = document.body.classList.contains("projected");
const canvas = find("canvas", HTMLCanvasElement);
const ping = find("#ping", HTMLElement);
const speaker = new Speaker();
const devices = new Devices(canvas);
const banner = new Banner(config.names);
const surface = new Surface(canvas);
const scene = game.createScene({
  surface,
  seats: config.seats,
  speaker,
  hud: {
    root: find("#hud", HTMLElement),
    names: config.names,
    announce: (text) => setText(find("#announcer", HTMLElement), text),
  },
});
const journalKey = `${config.socketPath}/${config.seats}`;
const saved = loadSetting("journal", { key: "", entries: null });
const client = new MatchClient(game, {
  ...config,
  open,
  timekeeper: scene.timekeeper,
  journal: saved.key === journalKey ? saved.entries : null,
});
const isGameKey = scene.usesKey ?? (() => false);
const menu = new Menu({ speaker, changed: updateReadiness, leave, isGameKey });
let [lastFrameMs, finishing, retrying] = [performance.now(), false, false];
let unloadingUntilMs = 0;
let shownPingMs = Number.NaN;

/** Returns a ticket, or null if we may no longer join. Also applies any change of line-up. */
async function fetchTicket() {
  const signal = AbortSignal.timeout(TICKET_TIMEOUT_MS);
  const url = new URL(config.ticketUrl, location.href);
  if (client.leaving) url.searchParams.set("leaving", "");
  const response = await fetch(url, { signal });
  if ([403, 404].includes(response.status)) return null;
  if (!response.ok) throw new Error("No ticket yet"); // `MatchSocket` tries again.
  /** @type {{ ticket: string, seats: number[], names: string[] }} */
  const { ticket, seats, names } = await response.json();
  if (String(seats) !== String(config.seats)) {
    location.reload();
    return null;
  }
  config.names.splice(0, names.length, ...names);
  for (const label of document.querySelectorAll("[data-name]")) {
    setText(label, names[Number(label.getAttribute("data-name"))]);
  }
  return ticket;
}

async function open() {
  const ticket = config.firstTicket || (await fetchTicket());
  config.firstTicket = "";
  return ticket ? new WebSocket(socketUrl(config.socketPath, ticket)) : null;
}

function updateReadiness() {
  const isAway = document.hidden || performance.now() < unloadingUntilMs;
  client.setReady(!isAway && !(config.solo && menu.isOpen) && !scene.obstacle?.());
}

/** Inputs that a stalled link still holds are lost with the page, so the next page resends them. */
function saveJournal() {
  if (config.seats.length === 0 || client.ended) return;
  saveSetting("journal", { key: journalKey, entries: client.journal });
}

/** @param {boolean} again */
function leave(again) {
  if (retrying) return;
  retrying = again;
  if (client.ended) return leavePage();
  if (client.leave()) return;
  // With no connection there is nobody to tell, and staying away forfeits just the same.
  if (client.phase === "busy" && config.seats.length > 0) client.socket.connect();
  else leavePage();
}

function leavePage() {
  if (retrying) find("#again", HTMLFormElement).submit();
  else if (frameElement) frameElement.dispatchEvent(new Event("match:left"));
  else location.assign(config.exitUrl);
}

function finish() {
  finishing = true;
  menu.disable();
  if (client.leaving && (config.solo || !client.ended)) return leavePage();
  const showResult = () => document.body.dispatchEvent(new Event("ended"));
  setTimeout(showResult, client.leaving ? 0 : game.endingMs);
}

/** @param {number} nowMs */
function drawFrame(nowMs) {
  const reading = devices.read();
  if (reading.presses.some(({ code }) => code === START_BUTTON)) menu.toggle();
  const frame = client.step(nowMs, (state, time) => scene.steer(reading, state, time));
  if (frame?.playing) devices.forgetMoves();
  banner.show(client, (!isProjected && scene.obstacle?.()) || "", nowMs);
  if (frame) scene.draw({ ...frame, isCovered: banner.isShown }, nowMs - lastFrameMs);
  updateReadiness();
  const { roundTripMs } = client.socket.clock;
  if (roundTripMs !== shownPingMs) setText(ping, roundTripMs);
  shownPingMs = roundTripMs;
  if ((client.ended || client.phase === "left") && !finishing) finish();
  lastFrameMs = nowMs;
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden && config.solo && client.phase === "running") menu.open();
  updateReadiness();
  if (document.hidden) saveJournal();
});
addEventListener("pagehide", saveJournal);
// The page lives on while its successor loads, but its player has stopped playing.
addEventListener("beforeunload", () => {
  unloadingUntilMs = performance.now() + UNLOAD_MS;
  updateReadiness();
});
document.addEventListener("htmx:afterSwap", ({ target }) => {
  const result = find("#result", HTMLElement);
  if (target !== result) return;
  find("#arena", HTMLElement).inert = true;
  const headline = find("h1", HTMLElement, result);
  // Leave the focus in the chat, or the rest of a message would be lost or taken for shortcuts.
  if (document.querySelector("#chat-panel input:focus")) announce(headline.textContent ?? "");
  else headline.focus();
});
document.getElementById("volunteer")?.addEventListener("change", ({ target }) => {
  client.volunteer(target instanceof HTMLInputElement && target.checked);
});
client.onLineup = fetchTicket;
updateReadiness();
client.socket.connect();
runFrames(surface.budget, drawFrame);
