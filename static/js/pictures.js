// Pasting, dropping or picking pictures in a `data-pictures` element, and zooming in on an `img[data-zoom]`.
(() => {
  const UPLOAD_MS = 300000, MOST_MB = 15;
  const on = (name, handler) => document.addEventListener(name, handler);
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const fire = (target, name) => target.dispatchEvent(new Event(name, { bubbles: true }));
  const zoneOf = ({ target }) => target.closest?.("[data-pictures]");
  let uploading = 0;

  async function upload(zone, file) {
    if (file.size > MOST_MB * 1e6) {
      throw new Error(`A picture can be up to ${MOST_MB} MB. Save it as a JPEG, or resize it.`);
    }
    const body = new FormData();
    body.set("picture", file);
    const options = { method: "POST", body, headers: { "X-CSRFToken": twofold.csrf() }, timeout: UPLOAD_MS };
    const reply = await twofold.get(zone.dataset.pictures, options).catch(() => null);
    const answer = await reply?.json().catch(() => null);
    if (!reply?.ok || !answer) throw new Error(answer?.detail ?? "The server did not answer. Try again.");
    return answer.id;
  }

  function setKey(zone, key) {
    const field = zone.querySelector("[data-key]");
    field.value = key;
    fire(field, "input");
    fire(field, "change");
    showKeys();
  }

  function showKeys() {
    for (const { value, parentNode: zone } of document.querySelectorAll("[data-pictures] > [data-key]")) {
      if (value) zone.querySelector("img").src = `${zone.dataset.pictures}/${value}`;
      else zone.querySelector("img").removeAttribute("src");
    }
  }

  // The file's name is left out, since it may give away what the picture is of.
  function insert(area, key) {
    const at = area.selectionEnd, gap = /(^|\n)$/.test(area.value.slice(0, at)) ? "" : "\n";
    area.setRangeText(`${gap}![](picture:${key})\n`, at, at, "end");
    fire(area, "input");
    if (document.activeElement !== area) fire(area, "change");
  }

  async function add(zone, files) {
    const area = zone.querySelector("textarea"), field = area ?? zone.querySelector("[data-key]");
    const status = make("p", { className: "uploading", textContent: "Adding the picture…", role: "status" });
    twofold.clearError(field);
    zone.append(status);
    uploading++;
    for (const file of area ? files : files.slice(0, 1)) {
      try {
        const key = await upload(zone, file);
        area ? insert(area, key) : setKey(zone, key);
      } catch ({ message }) {
        twofold.showError(field, `${file.name}: ${message}`);
        break;
      }
    }
    uploading--;
    status.remove();
  }

  function take(event, { files }) {
    if (!zoneOf(event) || !files.length) return;
    event.preventDefault();
    add(zoneOf(event), [...files]);
  }

  // A word processor copies a picture of the text along with the text.
  on("paste", (event) => event.clipboardData.types.includes("text/rtf") || take(event, event.clipboardData));
  on("drop", (event) => take(event, event.dataTransfer));
  on(
    "dragover",
    (event) => zoneOf(event) && event.dataTransfer.types.includes("Files") && event.preventDefault(),
  );
  on("change", (event) => {
    if (!event.target.matches("[data-pick]")) return;
    take(event, event.target);
    event.target.value = "";
  });
  on("twofold:drawn", showKeys);
  on("twofold:settled", showKeys);
  document.addEventListener("submit", (event) => {
    if (!uploading || !event.target.querySelector(".uploading")) return;
    event.preventDefault();
    event.stopPropagation();
    twofold.warn({ detail: "A picture is still on its way. Save once it has arrived." });
  }, true);

  function zoom({ src, alt }) {
    const picture = make("img", { src: `${src.split("?")[0]}?full`, alt, draggable: false });
    const frame = make("div", { tabIndex: 0, role: "group", ariaLabel: "The picture" });
    const size = make("button", { textContent: "Zoom in" });
    const dialog = make("dialog", { className: "zoom", ariaLabel: alt || "Picture" });
    const buttons = make("p");
    // The point that was tapped comes to the middle.
    function toggle(x, y) {
      size.textContent = dialog.classList.toggle("near") ? "Zoom out" : "Zoom in";
      frame.scrollTo(x * picture.width - frame.clientWidth / 2, y * picture.height - frame.clientHeight / 2);
    }
    picture.onclick = ({ offsetX, offsetY }) => toggle(offsetX / picture.width, offsetY / picture.height);
    size.onclick = () => toggle(0.5, 0.5);
    dialog.onclose = () => dialog.remove();
    frame.append(picture);
    buttons.append(size, make("button", { textContent: "Close", onclick: () => dialog.close() }));
    dialog.append(buttons, frame);
    document.body.append(dialog);
    dialog.showModal();
  }

  on("click", (event) => {
    if (event.target.matches("[data-no-picture]")) setKey(zoneOf(event), "");
    const zoomed = event.target.closest("[data-zoom]");
    if (!zoomed) return;
    event.preventDefault();
    zoom(zoomed.querySelector("img") ?? zoomed);
  });
})();
