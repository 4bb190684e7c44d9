// The pages for coming in, and the account page.
(() => {
  // Checking a password takes a moment, and a second tap would find the name or link already taken by the first.
  for (const form of document.querySelectorAll("[data-send-once]")) {
    const button = form.querySelector("button");
    form.addEventListener("submit", () => {
      button.disabled = true;
      setTimeout(() => (button.disabled = false), 8000);
    });
    addEventListener("pageshow", ({ persisted }) => persisted && (button.disabled = false));
    if ("sendNow" in form.dataset) form.requestSubmit();
  }

  const shortcuts = document.getElementById("shortcuts");
  if (!shortcuts) return;
  shortcuts.checked = localStorage.shortcuts !== "off";
  shortcuts.addEventListener("change", () => {
    if (shortcuts.checked) localStorage.removeItem("shortcuts");
    else localStorage.shortcuts = "off";
  });
})();
