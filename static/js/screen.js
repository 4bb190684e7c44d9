// A screen that shows a code asks every moment whether a GM has typed it, or it has run out.
(() => {
  const POLL_MS = 1500;
  const shown = document.getElementById("code")?.dataset.code;

  async function ask() {
    const now = await twofold.get("code").then((reply) => reply.ok && reply.json()).catch(() => null);
    if (now) document.getElementById("no-cookie").hidden = now.cookie;
    if (now?.cookie && now.code !== shown) location.reload();
    setTimeout(ask, POLL_MS);
  }

  if (shown) ask();
})();
