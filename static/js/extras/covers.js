// A page loads this when it first hears that a picture's covers have changed.
import { startCovers } from "../campaigns/covers.js";
import { startWith } from "../main.js";

startWith("#covers", startCovers);
