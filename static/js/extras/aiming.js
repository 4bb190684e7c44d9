// A table with a live scene loads this, for anyone who may roll.
import { startWith } from "../main.js";
import { startAiming } from "../rolls/aiming.js";

startWith("#aim", startAiming);
