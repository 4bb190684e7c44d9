// A GM's table loads this.
import { startWith } from "../main.js";
import { startAskCard } from "../table/ask.js";
import { startMenu } from "../table/menu.js";
import { startSpeaker } from "../table/speaker.js";

startWith("#menu", startMenu, startSpeaker);
startWith("#ask-card", startAskCard);
