// The editor's portrait: the crop follows its slider, and dragging the picture moves the slider.
(() => {
  const on = (name, handler) => document.addEventListener(name, handler);
  const slider = () => document.getElementById("crop");
  let drag = null;

  function show() {
    const picture = document.getElementById("crop-picture");
    if (picture) picture.style.objectPosition = `${slider().value}% ${slider().value}%`;
  }
  show();
  on("twofold:drawn", show);
  on("input", show);

  on("pointerdown", ({ target, clientX, clientY, pointerId }) => {
    if (target.id !== "crop-picture") return;
    const { naturalWidth: width, naturalHeight: height } = target;
    const overflow = target.clientWidth * (Math.max(width, height) / Math.min(width, height) - 1);
    if (!overflow) return;
    target.setPointerCapture(pointerId);
    drag = { clientX, clientY, overflow, axis: height > width ? "clientY" : "clientX", from: slider().value };
  });

  on("pointermove", (event) => {
    if (!drag) return;
    slider().value = drag.from - 100 * (event[drag.axis] - drag[drag.axis]) / drag.overflow;
    show();
  });

  on("lostpointercapture", () => {
    if (drag && drag.from !== slider().value) slider().dispatchEvent(new Event("change", { bubbles: true }));
    drag = null;
  });

  // A browser reports no change when the same file is chosen again, so forget it once the request has it.
  on("change", ({ target }) => {
    if (target.name === "portrait") setTimeout(() => (target.value = ""));
  });
})();
