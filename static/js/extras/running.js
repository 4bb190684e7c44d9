// A GM's table loads this.
import { startWith } from "../main.js";
import { startForetelling } from "../rolls/foretelling.js";
import { startAskCard } from "../table/ask.js";
import { startMenu } from "../table/menu.js";
import { startBookmark } from "../table/prep/bookmark.js";
import { startEditing } from "../table/prep/editing.js";
import { startSpeaker } from "../table/speaker.js";

startWith("#menu", startMenu, startSpeaker);
startWith("#ask-card", startAskCard);
startWith("#prep", startBookmark, startEditing);
startWith("main.table", startForetelling);
