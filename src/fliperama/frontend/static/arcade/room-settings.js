// Keeps the host's form showing what the server has stored. A select that has been changed by
// hand ignores its `selected` attributes, so the stored values arrive beside the form.

const FIELDS = "[data-room-settings] select";

/** @type {Map<string, string>} The choices not yet confirmed by the server, by field name. */
const pending = new Map();
/** @type {Record<string, string>} */
let stored = {};

function readStored() {
  stored = JSON.parse(document.querySelector("[data-stored]")?.getAttribute("data-stored") ?? "{}");
  showStored();
}

function showStored() {
  for (const select of document.querySelectorAll(FIELDS)) {
    if (!(select instanceof HTMLSelectElement)) continue;
    const value = pending.get(select.name) ?? stored[select.name];
    if (select.value !== value) select.value = value;
  }
}

/** @param {CustomEvent} event */
function onResponse({ detail: { requestConfig, xhr } }) {
  const select = requestConfig.elt;
  if (!(select instanceof HTMLSelectElement)) return;
  const sent = String(requestConfig.parameters[select.name]);
  if (xhr.status === 204) stored[select.name] = sent;
  if (pending.get(select.name) === sent) pending.delete(select.name);
  if (!select.isConnected) pending.delete(select.name); // Its queued request is never sent.
  showStored();
}

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement && target.matches(FIELDS)) {
    pending.set(target.name, target.value);
  }
});
document.addEventListener("htmx:afterRequest", (event) => {
  onResponse(/** @type {CustomEvent} */ (event));
});
document.addEventListener("live:rendered", ({ target }) => {
  if (target instanceof Element && target.querySelector("[data-stored]")) readStored();
});
readStored();
