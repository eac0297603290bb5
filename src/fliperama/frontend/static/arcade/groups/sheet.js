// Makes a reload of a sheet of cards open its group. Sending the form again would replace the
// cards, which may have been printed by then.

import { find } from "../dom.js";

history.replaceState(null, "", find("#back-to-group", HTMLAnchorElement).href);
