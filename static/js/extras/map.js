// A page with a map loads this.
import { startWith } from "../main.js";
import { startFaces } from "../scenes/maps/faces.js";
import { startGestures } from "../scenes/maps/gestures.js";
import { startMapKeys } from "../scenes/maps/keys.js";
import { startPinning } from "../scenes/maps/pinning.js";
import { startPointing } from "../scenes/maps/pointing.js";
import { startTapping } from "../scenes/maps/tapping.js";
import { startView } from "../scenes/maps/view.js";

startWith(
  "#map",
  startView,
  startFaces,
  startPointing,
  startTapping,
  startPinning,
  startGestures,
  startMapKeys,
);
