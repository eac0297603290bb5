// What people do on the site while they play and watch: they chat, and they open pages.

import { Agent, request } from "node:http";
import NodeSocket from "ws";
import { crowd } from "./tally.js";

const PAGES = ["/", "/rooms/", "/watch/", "/history/", "/tournaments/", "/chat/everyone/"];
const PAGES_PER_SECOND = 20;
const LINES_PER_SECOND = 3;
const DOCK_PARTS = ["UnreadCount", "Notifications"];
const CSRF = "a".repeat(32);

const agent = new Agent({ keepAlive: true, timeout: 4000 });

/** @typedef {{ site: string, cookie: string }} Guest */

/** Opens a page's live socket, and follows the parts that its chat bar does. @param {Guest} guest */
export async function arrive(guest) {
  const login = /data-login="(\w+)"/.exec(await visit(guest, "/rooms/"))?.[1];
  const socket = new NodeSocket(`ws://${guest.site}/live?login=${login}&language=en`, {
    headers: { cookie: `fliperama_login=${guest.cookie}` },
  });
  await new Promise((resolve, reject) => socket.once("message", resolve).on("error", reject));
  for (const type of DOCK_PARTS) {
    socket.send(JSON.stringify(["follow", JSON.stringify({ type }), ""]));
  }
  socket.on("close", () => crowd.tally.faults++);
}

/** @param {Guest[]} guests */
export function carryOn(guests) {
  let lines = 0;
  atRandom(PAGES_PER_SECOND, async () => {
    const began = performance.now();
    await visit(anyOf(guests), anyOf(PAGES));
    crowd.tally.pagesMs.push(performance.now() - began);
  });
  atRandom(LINES_PER_SECOND, () =>
    visit(anyOf(guests), "/chat/everyone/send/", `text=Good+game+number+${lines++}`),
  );
}

/** @type {(guest: Guest, path: string, form?: string) => Promise<string>} */
function visit({ site, cookie }, path, form) {
  const headers = {
    cookie: `fliperama_login=${cookie}; fliperama_csrf=${CSRF}`,
    "x-csrftoken": CSRF,
    "content-type": "application/x-www-form-urlencoded",
  };
  return new Promise((resolve, reject) => {
    const options = { agent, headers, method: form ? "POST" : "GET" };
    const asking = request(`http://${site}${path}`, options, async (response) => {
      const text = (await response.toArray()).join("");
      if ((response.statusCode ?? 500) < 400) resolve(text);
      else reject(new Error(`${path} gave ${response.statusCode}`));
    });
    asking.on("error", reject).end(form);
  });
}

/**
 * Acts at a fixed rate, without waiting for earlier requests to be answered.
 * @type {(rate: number, act: () => Promise<unknown>) => void}
 */
function atRandom(perSecond, act) {
  setTimeout(
    () => {
      act().catch((error) => {
        console.error(error.message);
        crowd.tally.faults++;
      });
      atRandom(perSecond, act);
    },
    (-Math.log(1 - Math.random()) * 1000) / perSecond,
  );
}

/** @type {<T>(items: T[]) => T} */
function anyOf(items) {
  return items[Math.floor(Math.random() * items.length)];
}
