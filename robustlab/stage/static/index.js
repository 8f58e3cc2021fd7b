// What a page can use. bundle.py puts it in `window.robustlab`.

import { showAlone } from "./alone.js";
import { Reel } from "./reel.js";
import { snapshot } from "./snapshot.js";
import { Stage } from "./stage.js";

export default { Reel, Stage, showAlone, snapshot };
