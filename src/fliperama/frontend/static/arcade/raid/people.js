// The host's list of who is in a raid, with a button that removes each.

import { gettext } from "../i18n.js";

/**
 * Returns a function that shows the names. It does nothing on a page that has no list.
 * @type {(remove: (seat: number) => void) => (names: string[]) => void}
 */
export function listPeople(remove) {
  const list = document.querySelector("#people ul");

  /** @type {(name: string, seat: number) => HTMLElement} */
  function rowOf(name, seat) {
    const row = document.createElement("li");
    const label = Object.assign(document.createElement("bdi"), { textContent: name });
    const button = document.createElement("button");
    button.textContent = gettext("Remove");
    button.setAttribute("aria-label", `${gettext("Remove")}: ${name}`);
    button.onclick = () =>
      confirm(gettext("Remove %(name)s from this raid?", { name })) && remove(seat);
    row.append(label, button);
    return row;
  }

  // Rows keep the order of the seats, so that none moves under the host's finger as people join.
  return (names) => {
    list?.replaceChildren(...names.flatMap((name, seat) => (name ? [rowOf(name, seat)] : [])));
  };
}
