// The list of who is online is the same for everyone. This hides the viewer, and those whom the
// page lists above it.

import { find } from "./dom.js";
import { viewerId } from "./live.js";

const others = find("#others", HTMLElement);

function hideKnownPeople() {
  const rows = [...others.querySelectorAll("li")];
  for (const row of rows) {
    const { person } = row.dataset;
    row.hidden = person === viewerId() || document.getElementById(`known-${person}`) !== null;
  }
  others.querySelector("h2")?.toggleAttribute(
    "hidden",
    rows.every((row) => row.hidden),
  );
}

document.addEventListener("live:rendered", hideKnownPeople);
hideKnownPeople();
