// Confirms `data-confirm` buttons, and submits `data-stays` buttons without leaving the page.

import { showNoAnswer, showNoticeOfAction } from "./notices.js";

// The second tap of a double tap would add the time twice, or press what took the button's place.
document.addEventListener("click", (event) => {
  const isRepeat = event.detail > 1 && event.target instanceof Element;
  if (isRepeat && event.target.closest("[data-stays]")) event.preventDefault();
});
document.addEventListener("submit", async (event) => {
  const { submitter: button, target: form } = event;
  if (!(button instanceof HTMLButtonElement && form instanceof HTMLFormElement)) return;
  if (button.dataset.confirm && !confirm(button.dataset.confirm)) return event.preventDefault();
  if (!("stays" in button.dataset)) return;
  event.preventDefault();
  const response = await fetch(button.formAction, {
    method: "POST",
    body: new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, `${value}`])),
    headers: { "HX-Request": "true" },
    redirect: "manual",
  }).catch(() => null);
  if (response && response.status < 400) showNoticeOfAction("");
  else if (response?.headers.has("HX-Retarget")) showNoticeOfAction(await response.text());
  else showNoAnswer();
});
