// Marks who has just gone up or down among the leaders, and slides their rows to the new places.

const MARKED_MS = 15_000;
const SLIDE = { duration: 600, easing: "ease-in-out" };

/** @typedef {{ place: number, top: number, mark: string, markedAtMs: number }} Position */

export class Movements {
  /** @type {Map<string, Position>} By the row's id. */
  #positions = new Map();

  update() {
    const rows = [...document.querySelectorAll("#leaders > li")];
    const known = this.#positions;
    const isSameTable = rows.some((row) => known.has(row.id));
    this.#positions = new Map();
    for (const row of rows) {
      if (!(row instanceof HTMLElement)) continue;
      const position = moved(row, known.get(row.id), isSameTable);
      this.#positions.set(row.id, position);
      const mark = performance.now() - position.markedAtMs < MARKED_MS ? position.mark : "";
      row.style.setProperty("--up", mark.startsWith("▲") ? `"${mark}"` : "none");
      row.style.setProperty("--down", mark.startsWith("▼") ? `"${mark}"` : "none");
    }
  }
}

/** @type {(row: HTMLElement, before: Position | undefined, isSameTable: boolean) => Position} */
function moved(row, before, isSameTable) {
  const now = { place: Number(row.dataset.place), top: row.offsetTop };
  // A row that is new to the leaders has come from below, but the page cannot know how far.
  if (!before) return { ...now, mark: isSameTable ? "▲" : "", markedAtMs: performance.now() };
  const gained = before.place - now.place;
  if (gained === 0) return { ...before, ...now };
  if (document.documentElement.dataset.motion === "full") {
    row.animate({ translate: [`0 ${before.top - now.top}px`, "0 0"] }, SLIDE);
  }
  return { ...now, mark: gained > 0 ? `▲${gained}` : `▼${-gained}`, markedAtMs: performance.now() };
}
