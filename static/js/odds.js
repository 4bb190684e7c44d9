// The Odds page: as you type, the address takes the choices and the results are read from it again.
(() => {
  const PAUSE_MS = 120;
  const form = document.getElementById("odds");
  let timer, asking;

  async function update() {
    const url = `${location.pathname}?${new URLSearchParams(new FormData(form))}`;
    asking?.abort();
    const { signal } = (asking = new AbortController());
    try {
      const reply = await twofold.get(url, { signal });
      if (!reply.ok) return twofold.warn(await reply.json(), update);
      show(new DOMParser().parseFromString(await reply.text(), "text/html"));
      history.replaceState(null, "", url + location.hash);
    } catch {
      if (!signal.aborted) {
        twofold.warn({ detail: "The server did not answer, so these odds are out of date." }, update);
      }
    }
  }

  function show(fresh) {
    document.getElementById("alert").replaceChildren();
    for (const old of form.querySelectorAll("[data-result]")) {
      const next = fresh.getElementById(old.id), open = old.querySelectorAll("details");
      next.querySelectorAll("details").forEach((details, n) => (details.open = open[n]?.open));
      if (old.isEqualNode(next)) continue;
      old.replaceWith(next);
      const spoken = next.querySelector("[data-spoken]");
      if (spoken) document.getElementById("announcer").textContent = spoken.textContent;
    }
    for (const field of form.querySelectorAll("input[aria-describedby]")) {
      field.setAttribute("aria-invalid", fresh.getElementById(field.id).getAttribute("aria-invalid"));
    }
  }

  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(update, PAUSE_MS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    update();
  });
})();
