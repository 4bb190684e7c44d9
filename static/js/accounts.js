// The pages for coming in, and the account page.
(() => {
  document.querySelector("[data-send-now]")?.requestSubmit();

  const shortcuts = document.getElementById("shortcuts");
  if (!shortcuts) return;
  shortcuts.checked = localStorage.shortcuts !== "off";
  shortcuts.addEventListener("change", () => {
    if (shortcuts.checked) localStorage.removeItem("shortcuts");
    else localStorage.shortcuts = "off";
  });
})();
