// A GM's table loads this.
import { startWith } from "../main.js";
import { startMenu } from "../table/menu.js";

startWith("#menu", startMenu);
