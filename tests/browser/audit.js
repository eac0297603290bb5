// What a page gets wrong, as lines of text. The tests put this into every page, after axe-core.

const TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex='0']";

/** @param {Element} element */
const inShort = (element) => element.outerHTML.slice(0, 160);

async function violations() {
  for (const details of document.querySelectorAll("details")) details.open = true;
  // Without `preload`, which would fetch the style sheets again.
  const options = { runOnly: TAGS, preload: false, resultTypes: ["violations"] };
  /** @type {import("axe-core").AxeResults} */
  const results = await Reflect.get(window, "axe").run(options);
  return results.violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html.slice(0, 160)}`);
}

function overflow() {
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [`scrolls sideways: ${scrollWidth} in ${clientWidth}`] : [];
}

/** Controls that the chat's bar covers when they have the focus, coming from either side. */
function covered() {
  if (document.querySelector(":modal, :popover-open, .chatting")) return [];
  const controls = [...document.querySelectorAll(CONTROLS)].filter((c) => !c.closest(".chat-dock"));
  const hidden = [...controls, ...controls.toReversed()].filter((control) => {
    if (control instanceof HTMLElement) control.focus();
    if (document.activeElement !== control) return false;
    const { left, right, top, bottom, height } = control.getBoundingClientRect();
    const y = height > innerHeight / 2 ? Math.max(top, 0) + 1 : (top + bottom) / 2;
    return document.elementFromPoint((left + right) / 2, y)?.closest(".chat-dock");
  });
  return hidden.slice(0, 1).map((control) => `behind the chat: ${inShort(control)}`);
}

/** Bare dates, which scripts have not put into the viewer's zone. */
function foreignTimes() {
  const times = [...document.querySelectorAll("time")];
  return times
    .filter((time) => !/\d/.test(time.textContent) || /UTC/.test(time.textContent))
    .map((time) => `not local: ${inShort(time)}`);
}

Object.assign(window, { audit: { violations, overflow, covered, foreignTimes } });
