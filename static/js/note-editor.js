// The note editor's toolbar, tags and preview. A field's defaultValue is the text that the edit began from.
(() => {
  const form = document.getElementById("note-editor"), { text, tags } = form.elements;
  const preview = document.getElementById("preview"), previewing = document.getElementById("previewing");
  const fields = [...form.querySelectorAll("[data-was]")];
  const typedIn = (field) => field.dispatchEvent(new Event("input", { bubbles: true }));

  // As if typed, so that the browser's own Undo takes it back.
  function put(words, start, end) {
    text.focus();
    text.setSelectionRange(start, end);
    document.execCommand("insertText", false, words);
  }

  function surround(before, after) {
    const chosen = text.value.slice(text.selectionStart, text.selectionEnd).trim();
    const start = text.value.indexOf(chosen, text.selectionStart);
    put(before + chosen + after, start, start + chosen.length);
    text.setSelectionRange(start + before.length, start + before.length + chosen.length);
    typedIn(text);
  }

  function prefixLines(prefix) {
    const start = text.value.slice(0, text.selectionStart).lastIndexOf("\n") + 1;
    const end = `${text.value}\n`.indexOf("\n", text.selectionEnd);
    const lines = text.value.slice(start, end).split("\n");
    let marked = lines.map((line, place) => prefix.replace("1", place + 1) + line).join("\n");
    // A secret runs on to the next blank line.
    const gap = prefix === "> " && /^\n./.test(text.value.slice(end)) ? "\n" : "";
    if (prefix === "> ") marked = `> [!secret]\n${marked}`;
    put(marked + gap, start, end);
    text.setSelectionRange(start + marked.length, start + marked.length);
  }

  const tagsTyped = () => tags.value.split(",").map((tag) => tag.trim()).filter(Boolean);
  const isSame = (one) => (other) => one.toLowerCase() === other.toLowerCase();

  function toggleTag(tag) {
    const others = tagsTyped().filter((each) => !isSame(tag)(each));
    tags.value = (others.length < tagsTyped().length ? others : [...others, tag]).join(", ");
    typedIn(tags);
  }

  function markTags() {
    for (const button of form.querySelectorAll("[data-tag]")) {
      button.ariaPressed = tagsTyped().some(isSame(button.textContent));
    }
  }

  async function showPreview(on) {
    Object.assign(previewing, { ariaPressed: on });
    [text.hidden, preview.hidden] = [on, !on];
    if (!on) return preview.replaceChildren();
    const body = new URLSearchParams({ text: text.value, note: form.dataset.note });
    try {
      const headers = { "X-CSRFToken": twofold.csrf() };
      const reply = await twofold.get(form.dataset.preview, { method: "POST", body, headers });
      if (reply.ok) preview.innerHTML = await reply.text();
      else preview.textContent = (await reply.json()).detail;
    } catch {
      preview.textContent = "The server did not answer, so there is no preview. Your text is kept.";
    }
  }

  form.addEventListener("click", ({ target }) => {
    const { around, after, lines, tag, discard } = target.dataset;
    if (target === previewing) showPreview(preview.hidden);
    else if (target.closest(".toolbar") || target.type === "submit") showPreview(false);
    if (around) surround(around, after);
    if (lines) prefixLines(lines);
    if (tag !== undefined) toggleTag(target.textContent);
    if (discard !== undefined) twofold.drafts.take(fields);
  });

  form.addEventListener("twofold:queued", ({ detail: { change } }) => {
    for (const field of fields) change.fields.push([`was_${field.name}`, field.defaultValue]);
  });

  // After a clash, the edit goes on from what the other person saved.
  addEventListener("twofold:settled", ({ detail: { element, problem } }) => {
    if (element !== form || problem?.both === undefined) return;
    const field = form.elements[problem.field];
    [field.defaultValue, field.value] = [problem.now, problem.both];
    twofold.drafts.keep(field);
  });

  for (const name of ["input", "twofold:restored"]) tags.addEventListener(name, markTags);
  markTags();
})();
