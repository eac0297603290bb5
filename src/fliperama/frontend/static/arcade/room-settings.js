// Keeps the host's form showing what the server has stored. The form itself survives each refresh
// of the room, so that an open list is not closed; the stored values arrive beside it.

const FIELDS = "[data-room-settings] select";

/** @type {Map<string, string>} By field name, the choices that the server has yet to answer. */
const unanswered = new Map();
/** @type {Record<string, string>} */
let stored = {};

function readStored() {
  stored = JSON.parse(document.querySelector("[data-stored]")?.getAttribute("data-stored") ?? "{}");
  showStored();
}

function showStored() {
  for (const select of document.querySelectorAll(FIELDS)) {
    if (!(select instanceof HTMLSelectElement)) continue;
    const value = unanswered.get(select.name) ?? stored[select.name];
    if (select.value !== value) select.value = value;
  }
}

/** @param {CustomEvent} event */
function takeAnswer({ detail: { requestConfig, xhr } }) {
  const select = requestConfig.elt;
  if (!(select instanceof HTMLSelectElement)) return;
  const sent = String(requestConfig.parameters[select.name]);
  if (xhr.status === 204) stored[select.name] = sent;
  if (unanswered.get(select.name) === sent) unanswered.delete(select.name);
  if (!select.isConnected) unanswered.delete(select.name); // Its queued request is never sent.
  showStored();
}

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement && target.matches(FIELDS)) {
    unanswered.set(target.name, target.value);
  }
});
document.addEventListener("htmx:afterRequest", (event) => {
  takeAnswer(/** @type {CustomEvent} */ (event));
});
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target instanceof Element && target.id === "room") readStored();
});
readStored();
