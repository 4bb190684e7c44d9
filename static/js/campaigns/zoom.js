// Zooming in on a picture that is marked `data-zoom`.
import { make, makeButton, on, page } from "../common/dom.js";

function zoom({ src, href, alt = "" }) {
  const address = new URL(src ?? href);
  address.searchParams.set("full", "");
  const picture = make("img", { src: address, alt, draggable: false });
  const asMap = "runs" in page &&
    make("a", { className: "button", href: `${address.pathname}/map/` }, "Cover or pin");
  const frame = make("div", { tabIndex: 0, role: "group", ariaLabel: "The picture" }, picture);
  const size = makeButton("Zoom in", () => toggle(0.5, 0.5));
  const buttons = make("p", {}, asMap, size, makeButton("Close", () => dialog.close()));
  const dialog = make("dialog", { className: "zoom", ariaLabel: alt || "Picture" }, buttons, frame);

  // The point that was tapped comes to the middle.
  function toggle(x, y) {
    size.textContent = dialog.classList.toggle("near") ? "Zoom out" : "Zoom in";
    frame.scrollTo(x * picture.width - frame.clientWidth / 2, y * picture.height - frame.clientHeight / 2);
  }
  picture.onclick = ({ offsetX, offsetY }) => toggle(offsetX / picture.width, offsetY / picture.height);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

export function startZoom() {
  on("click", "[data-zoom]", (zoomed, event) => {
    event.preventDefault();
    zoom(zoomed.querySelector("img") ?? zoomed);
  });
}
