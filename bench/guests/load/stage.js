// The arcade's `big-screen/stage.js`: the best live match plays in a frame until it has ended.

/** @import { Page, Tab } from "./tab.js" */

const RESULT_MS = 4000;
const RETRY_MS = 2000;
const SHORT_ID_LENGTH = 8;

/** @param {Page} page */
export function stageMatches(page) {
  /** @type {Tab | undefined} */ let frame;
  let [showing, isLingering] = ["", false];

  /** @param {"matches" | "running"} name */
  const listed = (name) => (page.tag("marquee")?.[`data-${name}`] ?? "").split(" ");

  /** @param {string} matchId Empty to show none. */
  function show(matchId) {
    frame?.close();
    const tab = matchId ? page.tab.openAnother("projected match") : undefined;
    [frame, showing] = [tab, matchId];
    if (!tab) return;
    tab.onFailure = () => page.sleep(RETRY_MS).then(() => frame === tab && show(matchId));
    tab.go(`/m/${matchId}/?projector=1`);
  }

  function showBest() {
    const [best] = listed("matches");
    isLingering = false;
    if (best !== showing) show(best);
  }

  page.onClose(() => frame?.close());
  page.watch(() => {
    if (!showing) showBest();
    const isRunning = listed("running").includes(showing.slice(0, SHORT_ID_LENGTH));
    if (!showing || isLingering || isRunning) return;
    isLingering = true;
    page.sleep(RESULT_MS).then(showBest);
  });
}
