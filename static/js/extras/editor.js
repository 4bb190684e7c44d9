// The notes' editor loads this, on its own page and at the table.
import { startWith } from "../main.js";
import { startHints } from "../table/prep/hints.js";
import { startNoteEditor } from "../world/note-editor.js";
import { startSecrets } from "../world/secrets.js";

startWith("body", startNoteEditor, startSecrets, startHints);
