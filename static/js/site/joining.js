// The invite page: its button names the chosen hero, and a hero whom someone else takes shows as taken.
import { all, byId, on, write } from "../common/dom.js";
import { get } from "../common/requests.js";
import { isLeaving } from "../common/taps.js";

const EVERY_MS = 1500;

function startChoosing(form) {
  const [button, signIn] = [byId("join"), byId("sign-in")];
  const usual = { label: button.textContent, signIn: signIn?.href };
  function showChoice() {
    const chosen = form.querySelector("[name=hero]:checked");
    const label = chosen?.dataset.name ? `Play as ${chosen.dataset.name}` : "Join, and make my character";
    write(button, chosen ? label : usual.label);
    if (signIn) signIn.href = usual.signIn + (chosen ? encodeURIComponent(`?hero=${chosen.value}`) : "");
  }
  form.addEventListener("change", ({ target }) => {
    if (target.name === "hero") write(byId("id_name_error"), "");
    showChoice();
  });
  showChoice();
  return showChoice;
}

// `free` holds what to say under each hero, by key: null if it is taken, and nothing if the GM withdrew it.
function showFree(free) {
  for (const radio of all("#heroes [name=hero]")) {
    const [line, { name }] = [free[radio.value], radio.dataset];
    const isFree = typeof line === "string";
    if (isFree !== radio.disabled) continue;
    const why = line === null ? `Someone else has just taken ${name}.` : `The GM no longer offers ${name}.`;
    if (radio.checked) write(byId("id_name_error"), `${why} Pick another hero.`);
    const card = radio.closest("label");
    // A shorter line must not move the cards below.
    card.style.minHeight = `${card.getBoundingClientRect().height}px`;
    Object.assign(radio, { checked: false, disabled: !isFree });
    write(card.querySelector("small"), line ?? (line === null ? "Taken" : "No longer offered"));
  }
}

export function startJoining(form) {
  const showChoice = startChoosing(form);
  async function lookAgain() {
    const reply = !document.hidden && await get(form.dataset.free).catch(() => null);
    if (reply?.status === 404) return; // The invite is over, and each try would count as a wrong code.
    const free = reply?.ok && await reply.json().catch(() => null);
    // Once the form is sent, whoever took the hero may be this very reader.
    if (free && !isLeaving(form)) {
      showFree(free);
      showChoice();
    }
    setTimeout(lookAgain, EVERY_MS);
  }
  if (form.dataset.free) setTimeout(lookAgain, EVERY_MS);
}

// A phone's own way to send a link, where there is one.
export function startSharing() {
  if (!navigator.share) return;
  document.documentElement.classList.add("shares");
  on("click", "[data-share]", ({ dataset }) => navigator.share({ url: dataset.share }).catch(() => {}));
}
