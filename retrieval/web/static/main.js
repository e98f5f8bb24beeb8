// Starts the page, draws the view that the address names, and keeps it true to the library.

import { altered, go, here, link, viewAddress } from "./address.js";
import { get } from "./api.js";
import { button, h, icon } from "./dom.js";
import { startHeader, updateHeader } from "./header.js";
import { holdingKeys } from "./keys.js";
import { settled } from "./later.js";
import { state } from "./notices.js";
import { syncViewer } from "./playing/viewer.js";
import { clicked, isInUse, redraw } from "./redrawing.js";
import { peopleView } from "./views/people.js";
import { personView } from "./views/person.js";
import { photoView } from "./views/photo.js";
import { reportView } from "./views/report.js";
import { reviewView } from "./views/review.js";
import { searchView } from "./views/search.js";
import { videoView } from "./views/video.js";
import { videosView } from "./views/videos.js";

// For each view, the function that draws it without an id and the one that draws it with.
const VIEWS = new Map([
  ["people", [peopleView, personView]],
  ["videos", [videosView, videoView]],
  ["report", [reportView]],
  ["review", [reviewView]],
  ["search", [searchView]],
  ["photo", [photoView]],
]);
// The library is asked this often whether it has changed. After catching up, the page rests this many times
// as long as that took, so that an open page does not slow indexing down.
const FOLLOW_MS = 1500;
const REST = 10;

const main = document.querySelector("main");
// How far down each address was scrolled, for coming back to it.
const scrolled = new Map();
let shown = {};
let turns = 0;

/**
 * A view is a function from the address to `{title, body}` and the `facts` that it was drawn from. It may add
 * the `subject` whom its edits are about, a `reel` of hits to play, the `params` that it has settled, and what
 * to do on `enter` and `leave`.
 */
async function build(place) {
  const view = VIEWS.get(place.view)?.[place.id ? 1 : 0];
  const home = h("a.button", { href: link("people") }, "Show everyone");
  if (!view) return { title: "Not found", body: state("search", "There is no such page", home) };
  try {
    const stamp = await get("state");
    return { ...(await view(place)), stamp };
  } catch (error) {
    const retry = button("Try again", () => update({ again: true }));
    const title = error.status === 404 ? "Not in the library" : "This could not be shown";
    const body = state("warning", title, error.message, h("div.row", retry, home));
    return { title, body, facts: error.message, isPassing: error.status !== 404 };
  }
}

async function draw({ again = false, returning = false, done = false } = {}) {
  const [turn, address] = [++turns, viewAddress()];
  if (again || address !== shown.address) {
    main.setAttribute("aria-busy", "true");
    const view = await build({ ...here(), done });
    await clicked();
    if (turn !== turns) return view.leave?.();
    swap(view, again ? scrollY : returning ? scrolled.get(address) : 0, !returning);
  }
  main.removeAttribute("aria-busy");
  syncViewer(shown.reel);
}

function swap(view, scroll = 0, keep = true) {
  scrolled.set(shown.address, scrollY);
  shown.leave?.();
  if (view.params) history.replaceState(null, "", altered(view.params));
  const { view: name, id } = here();
  const path = `${name}/${id}`;
  redraw(main, view.body, keep && path === shown.path);
  shown = { ...view, path, address: viewAddress() };
  document.title = `${view.title} · retrieve`;
  scrollTo(0, scroll);
  view.enter?.();
  updateHeader();
}

const differ = (first, second) => JSON.stringify(first) !== JSON.stringify(second);
const identity = (person) => person && [person.person, person.name, person.revision];

/** Show what indexing or a colleague has changed, once that disturbs nothing. */
async function catchUp() {
  const turn = turns;
  const isFree = () => turn === turns && !main.ariaBusy && !isInUse();
  const stamp = await get("state");
  if (stamp === shown.stamp) return;
  await updateHeader();
  if (!isFree()) return;
  const view = await build(here());
  await settled();
  if (!isFree() || view.isPassing) return view.leave?.();
  // The user's next key is meant for whom they see. Until they have asked for the change, it will be refused.
  const isAnother = shown.subject && differ(identity(shown.subject), identity(view.subject));
  if (!isAnother && differ(shown.facts, view.facts)) return swap(view, scrollY);
  view.leave?.();
  shown.stamp = stamp;
  main.querySelector(".outdated")?.remove();
  if (!isAnother) return;
  const show = button("Show the change", () => update({ again: true }));
  main.append(h("p.outdated", { role: "note" }, icon("warning"), "This person has just been changed.", show));
}

async function follow() {
  const began = performance.now();
  // A server that is gone shows as soon as the user asks it for something.
  if (!document.hidden) await catchUp().catch(() => {});
  setTimeout(follow, Math.max(FOLLOW_MS, REST * (performance.now() - began)));
}

const update = (how) => holdingKeys(() => draw(how));
history.scrollRestoration = "manual";
addEventListener("navigated", () => update());
addEventListener("noted", () => main.ariaBusy || (shown.address = viewAddress()));
addEventListener("edited", ({ detail }) => update({ again: true, ...detail }));
addEventListener("hashchange", () => update({ returning: true }));
// Links are followed here, so that `hashchange` is left to mean Back and Forward.
addEventListener("click", (event) => {
  const address = event.target.closest("a[href^='#']")?.hash;
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const isHere = address === location.hash;
  if (isHere) update({ again: true });
  else go(address);
});
startHeader();
update().then(() => setTimeout(follow, FOLLOW_MS));
