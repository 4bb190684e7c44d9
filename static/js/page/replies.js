// Gives the page the server's answer to each change, and turns each failure into a refusal for its person.
import { byId, drawn, htmx, page } from "../common/dom.js";
import { warn } from "../common/notices.js";
import { closePopupOf } from "../common/popups.js";
import { NO_ANSWER, parseJson } from "../common/requests.js";
import { signal } from "../common/signal.js";
import { guardTaps, leaveBy } from "../common/taps.js";
import { newestDraftsOf, passToNextSave } from "./fields.js";
import { morph } from "./morph.js";
import { refresh, takeParts } from "./parts.js";
import { answered, controls, outbox, settled } from "./queue.js";
import { addRefusal } from "./refusals.js";

const QUESTION = 202;
const drawers = new Map();

// Sent with the events that a reply names in its HX-Trigger header, and the change's control.
export const told = signal();

// Has a module draw the replies that are meant for one element.
export const drawRepliesIn = (element, drawer) => void drawers.set(element, drawer);

// Returns whether the reply had a place to go.
function draw(change, { text, headers }, control) {
  const markup = takeParts(text);
  const retarget = headers.get("HX-Retarget");
  const target = retarget ? document.querySelector(retarget) : control && (byId(change.target) ?? control);
  if (!target || !markup.trim()) return false;
  if (drawers.has(target)) drawers.get(target)(markup);
  else if (!retarget && "morph" in control.dataset) morph(target, markup);
  else {
    guardTaps();
    const swapStyle = headers.get("HX-Reswap") ?? control?.getAttribute("hx-swap") ?? "none";
    htmx.swap(target, markup, { swapStyle, settleDelay: 0 });
  }
  return true;
}

const nameOf = (change) => change.called ?? `“${change.label}”`;

function refuse(change, details) {
  const typed = change.field ? newestDraftsOf(change) : change.drafts;
  const what = `${nameOf(change)} was not ${
    change.called || (change.field && !change.guessed) ? "saved" : "done"
  }.`;
  const refusal = {
    id: change.nonce,
    what,
    drafts: typed ?? {},
    page: change.page,
    tab: change.tab,
    ...details,
  };
  if (refusal.why || Object.keys(refusal.drafts).length) addRefusal(refusal, { isPrivate: !change.durable });
}

function refuseWithReason(change, { status, problem }) {
  if (!status || status >= 500) {
    // It may have happened, so the offer is of the same change, nonce and all.
    const what = `${nameOf(change)} may not be done.`;
    return refuse(change, { what, why: problem?.detail ?? NO_ANSWER, retry: change });
  }
  const { detail = `The server refused it (${status}).`, field, now, both, sign_in: signIn } = problem ?? {};
  // There is no going back to what has gone.
  const way = status === 404 ? { page: null } : {};
  refuse(change, { ...way, why: detail, field: change.field ?? change.keys?.[field], now, both, signIn });
}

function takeFailure(change, reply, control) {
  if (reply.discarded) refuse(change);
  else if (!change.field || !passToNextSave(change)) refuseWithReason(change, reply);
  settled.send({ change, control, ok: false, problem: reply.problem });
  refresh();
}

function takeQuestion(change, reply, control) {
  refuse(change);
  settled.send({ change, control, ok: false });
  const isShown = change.table === page.table && draw(change, reply, control);
  // The next roll's result would take the question's place.
  if (!isShown || outbox.waiting.some((next) => next.roll)) {
    warn({ detail: `“${change.label}” was not rolled. Tap it again, and answer its question.` });
  }
}

function takeSuccess(change, reply, control) {
  const events = parseJson(reply.headers.get("HX-Trigger")) ?? {};
  const address = reply.headers.get("HX-Redirect");
  settled.send({ change, control, ok: true });
  if (control?.matches("form:not([data-stays])")) closePopupOf(control);
  if (address && control) {
    sessionStorage.events = JSON.stringify(events);
    leaveBy(control);
    return location.assign(address);
  }
  if (change.table === page.table) draw(change, reply, control);
  if (change.alteredOdds) refresh();
  told.send(events, control);
}

function take(change, reply) {
  const control = controls.get(change);
  if (!reply) {
    settled.send({ change, control, ok: true });
    refresh();
  } else if (reply.status === QUESTION) takeQuestion(change, reply, control);
  else if (reply.status >= 200 && reply.status < 300) takeSuccess(change, reply, control);
  else takeFailure(change, reply, control);
}

export function startReplies() {
  answered.listen(take);
  document.addEventListener("htmx:load", ({ target }) => target === document.body || drawn.send(target));
  // What a reply said as it led to this page.
  drawn.listen((root) => {
    if (root !== document.body || !page.account) return;
    told.send(parseJson(sessionStorage.events) ?? {});
    sessionStorage.removeItem("events");
  });
}
