// Every page loads this. It holds what a player's table needs, and the rest is in extras/.
import { startPictures } from "./campaigns/pictures.js";
import { startZoom } from "./campaigns/zoom.js";
import { startPicker } from "./characters/picker.js";
import { startTrackerPad } from "./characters/tracker-pad.js";
import { startTrackers } from "./characters/trackers.js";
import { startCopying } from "./common/copy.js";
import { drawn } from "./common/dom.js";
import { startNotices } from "./common/notices.js";
import { startPopups } from "./common/popups.js";
import { startTabs } from "./common/tabs.js";
import { startTaps } from "./common/taps.js";
import { startTimes } from "./common/times.js";
import { startTitle } from "./notify/title.js";
import { startChoices } from "./page/choices.js";
import { startConnection } from "./page/connection.js";
import { startDrafts } from "./page/drafts.js";
import { startExtras } from "./page/extras.js";
import { startFields } from "./page/fields.js";
import { startForms } from "./page/forms.js";
import { startLive } from "./page/live.js";
import { startParts } from "./page/parts.js";
import { outbox, startQueue } from "./page/queue.js";
import { startRefusalViews } from "./page/refusal-views.js";
import { startRefusals } from "./page/refusals.js";
import { startReplies } from "./page/replies.js";
import { startSending } from "./page/sending.js";
import { startUndo } from "./page/undo.js";
import { startWaiting } from "./page/waiting.js";
import { startAnnouncing } from "./rolls/announcing.js";
import { startApplying } from "./rolls/applying.js";
import { startExplaining } from "./rolls/explaining.js";
import { startResults } from "./rolls/results.js";
import { startScales } from "./rolls/scales.js";
import { startTerms } from "./rolls/terms.js";
import { startCast } from "./scenes/cast.js";
import { startClocks } from "./scenes/clocks.js";
import { startSigningOut } from "./site/signing-out.js";
import { startBox } from "./story/box.js";
import { startFeed } from "./story/feed.js";
import { startFind } from "./table/find.js";
import { startKeys } from "./table/keys.js";
import { startPanes, startTableLinks } from "./table/panes.js";
import { startReading } from "./table/reading.js";
import { startHandouts } from "./world/handouts.js";
import { startSuggestions } from "./world/suggestions.js";
import { startTables } from "./world/tables.js";

// Starts features, with the element that they work on, if the page has it.
export function startWith(selector, ...features) {
  const element = document.querySelector(selector);
  if (element) features.forEach((start) => start(element));
}

function startFeatures() {
  // Every page.
  startWith(
    "body",
    startSigningOut,
    startTabs,
    startTaps,
    startPopups,
    startTimes,
    startCopying,
    startScales,
  );
  startWith("body", startQueue, startSending, startReplies, startWaiting, startUndo, startConnection);
  startWith("body", startFields, startForms, startChoices, startDrafts, startRefusals, startRefusalViews);
  startWith("#notices", startNotices, startExtras);

  // A campaign's pages, and its screen.
  startWith("[data-table]", startParts, startLive, startClocks);
  startWith("[data-seat]", startTitle, startAnnouncing, startTableLinks, startKeys, startSuggestions);
  startWith(
    "[data-seat]",
    startPictures,
    startZoom,
    startPicker,
    startExplaining,
    startTrackers,
    startTrackerPad,
    startTables,
  );
  startWith("#feed, #timeline", startApplying);
  startWith("#shown", startHandouts);
  startWith("form.find", startFind);

  // The table.
  startWith("main.table", startReading, startPanes, startCast, startFeed, startResults);
  startWith("#roller", startTerms);
  startWith("#boxes", startBox);
}

function openPage() {
  // What waits in the outbox shows first, so that a draft is laid over the change that it was typed after.
  outbox.wake();
  drawn.send(document.body);
  document.documentElement.classList.add("ready");
  if (document.activeElement === document.body) document.querySelector("[autofocus]")?.focus();
}

// A page that is already running has been sent an extra of a newer release, which brought this file with it.
if (document.documentElement.matches(".ready")) location.reload();
else {
  startFeatures();
  // By then the page's extras have run, and htmx has been over it.
  document.addEventListener("DOMContentLoaded", openPage);
}
