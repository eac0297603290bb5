// Binds the settings page's Sound switch to the setting that a match's mute button changes.

import { find } from "./dom.js";
import { loadSetting, saveSetting } from "./settings.js";

const sound = find("#sound", HTMLInputElement);
sound.checked = !loadSetting("muted", false);
sound.onchange = () => saveSetting("muted", !sound.checked);
