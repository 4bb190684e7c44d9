// Follows a verification: lines of progress, then the result.
(() => {
  const [form, refusal, progress, result] = ["verify", "refusal", "progress", "result"].map((id) =>
    document.getElementById(id)
  );
  const button = form.querySelector("button"), field = form.elements.fingerprint;

  async function follow(reply) {
    const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", chunk; !(chunk = await reader.read()).done;) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      for (const news of lines.map((line) => JSON.parse(line))) {
        if (news.html) return news;
        Object.assign(progress.firstElementChild, { max: news.of, value: news.done });
        progress.lastElementChild.textContent =
          `${news.done.toLocaleString()} of ${news.of.toLocaleString()}`;
        progress.hidden = false;
      }
    }
    throw new Error("cut off");
  }

  function offer(fingerprint) {
    document.querySelector("#fingerprint code").textContent = fingerprint;
    document.querySelector("#fingerprint button").dataset.copy = fingerprint;
  }

  function refuse({ detail, field: name }) {
    refusal.textContent = detail;
    refusal.hidden = !detail;
    field.setAttribute("aria-invalid", name === field.name);
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    result.replaceChildren();
    refuse({ detail: "" });
    try {
      const query = new URLSearchParams({ fingerprint: field.value });
      const reply = await twofold.get(`${form.dataset.run}?${query}`, { timeout: 600000 });
      if (reply.ok) {
        const { html, fingerprint } = await follow(reply);
        result.innerHTML = html;
        if (fingerprint) offer(fingerprint);
        result.scrollIntoView({ block: "nearest" });
      } else refuse(await reply.json());
    } catch {
      refuse({ detail: "The connection was lost before the check finished. Try again." });
    }
    button.ariaDisabled = null;
    progress.hidden = true;
  });
})();
