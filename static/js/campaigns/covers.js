// Once covers have changed, the banner and the pictures in notes, posts and handouts are fetched again.
import { all, byId, drawn } from "../common/dom.js";

function renewPictures() {
  const { version } = byId("covers").dataset;
  for (const picture of all("[data-zoom] img, .shown img, #banner > img")) {
    const address = new URL(picture.src);
    address.searchParams.set("covers", version);
    if (picture.src !== address.href) picture.src = address;
  }
}

export function startCovers() {
  drawn.listen(renewPictures);
}
