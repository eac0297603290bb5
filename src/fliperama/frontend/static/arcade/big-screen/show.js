// The big screen's page. The server renders the scene, and this adds the match, motion and sound.

import { Speaker } from "../audio.js";
import { find } from "../dom.js";
import { bindMute } from "../match/mute.js";
import { Cues } from "./cues.js";
import { Movements } from "./movements.js";
import { Pages } from "./paging.js";
import { Stage } from "./stage.js";

const TICK_MS = 250;

const live = find("#live", HTMLElement);
const soundHint = find("#sound-hint", HTMLElement);
const speaker = new Speaker();
const stageElement = document.getElementById("stage");
const stage = stageElement && new Stage(stageElement, speaker);
const [cues, movements, pages] = [new Cues(speaker), new Movements(), new Pages()];

function update() {
  stage?.update();
  pages.update();
  movements.update();
  cues.update();
  soundHint.hidden = speaker.muted || speaker.context.state === "running";
}

bindMute(speaker).addEventListener("click", update);
live.addEventListener("live:rendered", update);
setInterval(update, TICK_MS);
update();
