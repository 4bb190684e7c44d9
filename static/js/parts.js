// Puts the parts that a reply or the stream brings into the page.
(() => {
  // Returns what is left of the markup.
  twofold.takeParts = (markup) => {
    if (!markup) twofold.refresh();
    return markup;
  };
})();
