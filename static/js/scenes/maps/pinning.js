// The pop-up in which a GM chooses what a new pin links to.
import { byId, make, on } from "../../common/dom.js";
import { get, NO_ANSWER, textOf } from "../../common/requests.js";
import { send } from "./sending.js";

let place;
let asking;

const field = () => byId("pinning").querySelector("input");

async function offer() {
  const query = new URLSearchParams({ q: field().value });
  const request = (asking = textOf(get(`${byId("pinning").dataset.choices}?${query}`)));
  const markup = await request;
  const choices = byId("pin-choices");
  if (request !== asking || !choices) return;
  if (markup) choices.innerHTML = markup;
  else choices.replaceChildren(make("p", { className: "error" }, `This needs a connection. ${NO_ANSWER}`));
}

export function pinAt(where) {
  place = where;
  field().value = "";
  byId("pin-choices").replaceChildren();
  byId("pinning").showPopover();
  field().focus();
  offer();
}

export function startPinning() {
  on("input", "#pinning input", offer);
  on("keydown", "#pinning input", async (_, { key }) => {
    if (key !== "Enter") return;
    await offer();
    byId("pin-choices").querySelector("button")?.click();
  });
  on("click", "#pin-choices button", ({ value }) => {
    send(byId("pinning").dataset.postsTo, { ...place, target: value }, "Pin");
    byId("pinning").hidePopover();
  });
}
