// One refusal as a page shows it: its text back in its fields and its reason beside them, or else a notice.
import { make, makeButton, narrow } from "../common/dom.js";
import { addNotice, closeButton, makeNotice, removeNotice, signInLink } from "../common/notices.js";
import { showPart, uncover } from "../common/popups.js";
import { thisTab } from "../common/tabs.js";
import { dropDraft, hasOtherChoices, keepDraft, restoreDraft, wholeDraftIn } from "./drafts.js";
import { clearError, errorOf, showError } from "./field-errors.js";
import { saveField } from "./fields.js";
import { refresh } from "./parts.js";
import { outbox } from "./queue.js";
import { addRefusal, claimRefusal, refusalsChanged, removeRefusal, textsOf } from "./refusals.js";
import { fieldWithKey, labelOf, restored, savesItself, setValue, startOf, TEXT } from "./values.js";

const BAR_PX = 56;
const IN_SIGHT = 0.5; // A sliver of an error at a pane's edge cannot be read.
const holderOf = new WeakMap(); // For each field, the view that last put text in it.

const isHeld = (field) => holderOf.get(field)?.holders.includes(field);

export class RefusalView {
  holders = []; // The fields on this page that have the refused text back.
  blamed = null; // The field on this page that the reason stands beside.

  #refusal;
  #triedIn; // Text goes back by itself only once, and not into a field that has been emptied since.
  #isErrorInSight = true;
  #error;
  #watcher;
  #notice;

  constructor(refusal) {
    this.#refusal = refusal;
    const rootMargin = `-${BAR_PX}px 0px ${narrow.matches ? -BAR_PX : 0}px`;
    this.#watcher = new IntersectionObserver((changes) => {
      this.#isErrorInSight = changes.at(-1).intersectionRatio >= IN_SIGHT;
      this.#showNotice();
    }, { rootMargin, threshold: IN_SIGHT });
  }

  get hasText() {
    return textsOf(this.#refusal).length > 0;
  }

  show() {
    if (this.holders.some((field) => !field.isConnected || holderOf.get(field) !== this)) this.holders = [];
    const fields = this.#fields();
    if (fields.length && fields[0] !== this.#triedIn && this.#refusal.tab === thisTab) {
      this.#triedIn = fields[0];
      const drafts = Object.values(this.#refusal.drafts);
      const isFree = (field, place) => this.#isFree(field, place) && !hasOtherChoices(field, drafts[place]);
      if (fields.every(isFree)) this.#putBack(fields);
    }
    if (this.holders.length && !this.#refusal.why) return this.leaveAsDraft();
    this.#showError();
    this.#showNotice();
  }

  // Ends the refusal, and lets its text go on as ordinary typing.
  leaveAsDraft() {
    this.holders.forEach(keepDraft);
    this.end();
  }

  // Ends the refusal, and leaves its fields as they are.
  end() {
    this.holders = [];
    removeRefusal(this.#refusal);
  }

  // Takes the refusal off the page, with any of its text that is still in a field.
  remove() {
    for (const field of this.holders) {
      setValue(field, startOf(field));
      restored.send(field);
    }
    if (this.holders.some(savesItself)) refresh();
    if (this.#notice) removeNotice(this.#notice);
    this.#clearError();
  }

  // Another refusal's error may have taken its place.
  #clearError() {
    if (this.blamed && errorOf(this.blamed) === this.#error) clearError(this.blamed);
    this.#watcher.disconnect();
  }

  #fields() {
    const fields = Object.keys(this.#refusal.drafts).map(fieldWithKey);
    return fields.every(Boolean) ? fields : [];
  }

  #isFree(field, place) {
    return field.value === startOf(field) || field.value === textsOf(this.#refusal)[place];
  }

  #putBack(fields) {
    const { drafts, now, both } = this.#refusal;
    Object.entries(drafts).forEach(([key, draft], place) => {
      // After a clash in a long text, the writing goes on from both people's lines.
      const merged = key === this.#refusal.field && both !== undefined && { text: both, was: now };
      restoreDraft(fields[place], { ...draft, ...merged });
      dropDraft(fields[place]);
      holderOf.set(fields[place], this);
    });
    this.holders = fields;
    for (const field of fields.filter((each) => !savesItself(each))) restored.send(field);
  }

  // Whatever has been typed there since is set aside in its turn.
  #putBackOverTyping() {
    const fields = this.#fields();
    const keys = Object.keys(this.#refusal.drafts);
    const displaced = fields.map((field, place) => [keys[place], wholeDraftIn(field)])
      .filter((_, place) => !this.#isFree(fields[place], place) && !isHeld(fields[place]));
    const label = labelOf(fields[0]);
    this.#putBack(fields);
    refusalsChanged.send();
    this.#goTo(fields[0]);
    if (!displaced.length) return;
    const { page } = this.#refusal;
    addRefusal({ what: `What was in “${label}” is set aside.`, drafts: Object.fromEntries(displaced), page });
  }

  #goTo(field) {
    uncover(field);
    field.scrollIntoView({ block: "center" });
    field.focus({ preventScroll: true });
  }

  #showError() {
    const { why, field: key, tab } = this.#refusal;
    const belongsHere = this.hasText ? this.holders.length : tab === thisTab;
    const field = (why && belongsHere && fieldWithKey(key)) || null;
    if (field === this.blamed && (!field || errorOf(field))) return;
    this.#clearError();
    this.blamed = field;
    if (!field) return;
    if (!document.documentElement.matches(".ready")) showPart(field); // Later, it would move under a finger.
    this.#error = showError(field, why, this.#choices(field));
    this.#watcher.observe(this.#error);
    if (document.activeElement.form && document.activeElement.form === field.form) {
      this.#error.scrollIntoView({ block: "nearest" });
    }
  }

  #choices(field) {
    const { now, both } = this.#refusal;
    if (now === undefined || !this.hasText || !savesItself(field)) return {};
    const choose = (text) => {
      field.defaultValue = now;
      setValue(field, text);
      this.end();
      saveField(field);
      field.focus();
    };
    if (both !== undefined) return { "Save both": () => choose(field.value) };
    return { "Keep mine": () => choose(field.value), "Take theirs": () => choose(now) };
  }

  #showNotice() {
    const notice = this.blamed && this.#isErrorInSight ? null : this.#makeNotice();
    // Drawn only when it differs, so that a redraw neither moves the focus nor has it read out again.
    if (notice?.textContent === this.#notice?.textContent) return;
    if (this.#notice) removeNotice(this.#notice);
    if (notice) addNotice("refusals", notice);
    this.#notice = notice;
  }

  #makeNotice() {
    const { what, why = "", signIn, retry } = this.#refusal;
    const again = retry && makeButton("Try again", () => {
      this.holders = this.holders.filter((field) => field.form?.hasAttribute("data-reset"));
      removeRefusal(this.#refusal);
      outbox.add(retry);
    });
    return makeNotice(`${what} ${why}`, ...this.#waysBack(), signInLink(signIn), again, this.#closer());
  }

  #waysBack() {
    const { drafts, page } = this.#refusal;
    const [shown = this.holders.find(savesItself)] = [this.blamed].filter(Boolean);
    if (shown) return [makeButton("Show it", () => this.#goTo(shown))];
    if (!this.hasText || this.holders.length) return [];
    const typed = Object.keys(drafts).filter((key) => fieldWithKey(key)?.matches(TEXT) ?? true);
    const text = typed.map((key) => drafts[key].text).join("\n");
    const quoted = make("q", { tabIndex: 0 }, text);
    if (this.#fields().length) return [quoted, makeButton("Put it back", () => this.#putBackOverTyping())];
    const copy = makeButton("Copy");
    copy.dataset.copy = text;
    const isElsewhere = page && new URL(page, location).href.split("#")[0] !== location.href.split("#")[0];
    const onclick = () => claimRefusal(this.#refusal);
    return [
      quoted,
      isElsewhere && make("a", { href: page, className: "button", onclick }, "Go back to it"),
      copy,
    ];
  }

  #closer() {
    const isInForm = this.holders.length && !this.holders.some(savesItself);
    if (isInForm || !this.hasText) return closeButton(() => this.leaveAsDraft());
    return makeButton("Discard", () => removeRefusal(this.#refusal));
  }
}
