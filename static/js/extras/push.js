// The page that turns notifications on loads this, and then every page of that browser.
import { startWith } from "../main.js";
import { startPushCheck, startPushPanel } from "../notify/push.js";

startWith("[data-push-worker]", startPushCheck);
startWith("#push", startPushPanel);
