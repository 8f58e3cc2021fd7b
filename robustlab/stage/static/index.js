// What a page can use. bundle.py puts it in `window.robustlab`.

import { showAlone, showDeck } from "./alone.js";
import { Deck } from "./deck.js";
import { Reel } from "./reel.js";
import { snapshot } from "./snapshot.js";
import { Stage } from "./stage.js";

export default { Deck, Reel, Stage, showAlone, showDeck, snapshot };
