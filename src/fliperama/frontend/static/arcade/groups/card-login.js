// Logs in with the secret that a card's QR code puts in the address's fragment.

import { find } from "../dom.js";

const link = find("#card-link", HTMLInputElement);
const code = find("#card-code", HTMLInputElement);

function readFragment() {
  const secret = location.hash.slice(1).replace(/%3A/i, ":");
  if (!secret.includes(":")) return;
  history.replaceState(null, "", location.pathname + location.search);
  link.value = secret;
  code.value = secret.slice(0, secret.indexOf(":"));
  // A link alone must not log anyone out, so whoever is logged in has to press the button.
  if (!document.getElementById("logged-in")) find("#card-login", HTMLFormElement).requestSubmit();
}

code.addEventListener("input", () => {
  link.value = "";
});
addEventListener("hashchange", readFragment);
readFragment();
