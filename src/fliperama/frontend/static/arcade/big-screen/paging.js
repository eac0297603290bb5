// Nobody scrolls a big screen, so a list with `data-pages` is shown a page at a time.
//
// The stylesheet flows what does not fit into more columns, off to the right. The page's number
// goes into a custom property, since an update of the part keeps only the `style` attribute.

const PAGE_MS = 5000;

export class Pages {
  /** @type {WeakMap<Element, { page: number, sinceMs: number, firstId: string }>} */
  #states = new WeakMap();

  update() {
    for (const list of document.querySelectorAll("[data-pages]")) {
      if (list.clientWidth > 0) this.#turn(list, performance.now());
    }
  }

  /** @type {(list: Element, nowMs: number) => void} */
  #turn(list, nowMs) {
    const stride = list.clientWidth + (Number.parseFloat(getComputedStyle(list).columnGap) || 0);
    const count = 1 + Math.ceil((list.scrollWidth - list.clientWidth) / stride - 0.05);
    const firstId = list.firstElementChild?.id ?? "";
    let state = this.#states.get(list);
    // A newcomer's name is the first of those who have joined, and must be seen to pop in.
    if (!state || count === 1 || (list.id === "joined" && firstId !== state.firstId)) {
      state = { page: 0, sinceMs: nowMs, firstId };
    } else if (nowMs - state.sinceMs >= PAGE_MS) {
      state = { page: state.page + 1, sinceMs: nowMs, firstId };
    }
    if (state.page >= count) state.page = 0;
    this.#states.set(list, state);
    list.scrollLeft = state.page * stride;
    const number = count > 1 ? `"${state.page + 1}/${count}"` : "none";
    list.parentElement?.style.setProperty("--page", number);
  }
}
