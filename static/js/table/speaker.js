// Whom a GM's box speaks as: an NPC that is chosen in the cast, and the GM again in each new scene.
import { byId, drawn, fire, on } from "../common/dom.js";
import { uncover } from "../common/popups.js";
import { settled } from "../page/queue.js";
import { startOf } from "../page/values.js";

let scene;

const fields = () => byId("box")?.elements;

function choose(key) {
  fields().character.value = key;
  fire(fields().character, "input");
}

function speakAs({ dataset }) {
  choose(dataset.speakAs);
  uncover(fields().text);
  fields().text.focus();
}

// What has been typed keeps its speaker until it is sent.
function followScene() {
  if (!fields() || scene === byId("banner").dataset.scene || fields().text.value) return;
  scene = byId("banner").dataset.scene;
  choose(startOf(fields().character));
}

function offerToReveal() {
  if (!byId("reveal-speaker")) return;
  const address = fields().character.selectedOptions[0]?.dataset.reveal;
  byId("reveal-speaker").hidden = !address;
  if (address) byId("reveal-speaker").setAttribute("hx-post", address);
}

export function startSpeaker() {
  scene = byId("banner").dataset.scene;
  on("click", "[data-speak-as]", speakAs);
  on("click", "#reveal-speaker", () => fields().text.focus());
  on("input", "#box [name=character]", () => {
    scene = byId("banner").dataset.scene;
    offerToReveal();
  });
  settled.listen(({ ok }) => ok && followScene());
  // After the page's other listeners, which may give the list a remembered choice.
  drawn.listen(() =>
    queueMicrotask(() => {
      followScene();
      offerToReveal();
    })
  );
}
