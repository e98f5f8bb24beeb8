// Starts the page, and draws the view that the address names.

import { altered, go, here, link } from "./address.js";
import { library } from "./api.js";
import { fill, h, iconButton } from "./dom.js";
import { undo } from "./edits.js";
import { holdingKeys, showKeys } from "./keys.js";
import { state } from "./notices.js";
import { startSearchBox } from "./searchbox.js";
import { syncViewer } from "./viewer.js";
import { peopleView } from "./views/people.js";
import { personView } from "./views/person.js";
import { reviewView } from "./views/review.js";
import { searchView } from "./views/search.js";
import { videoView } from "./views/video.js";
import { videosView } from "./views/videos.js";

// For each view, the function that draws it without an id and the one that draws it with.
const VIEWS = new Map([
  ["people", [peopleView, personView]],
  ["videos", [videosView, videoView]],
  ["review", [reviewView]],
  ["search", [searchView]],
]);

const main = document.querySelector("main");
// How far down each address was scrolled, for coming back to it.
const scrolled = new Map();
let shown = {};
let latest;

/** A view is a function from the address to `{title, body}`, and perhaps the `hits` that can be played, the
 * `params` that it has settled, and what to do on `enter` and `leave`. */
async function build(place) {
  const view = VIEWS.get(place.view)?.[place.id ? 1 : 0];
  const home = h("a.button", { href: link("people") }, "Show everyone");
  if (!view) return { title: "Not found", body: state("search", "There is no such page", home) };
  try {
    return await view(place);
  } catch (error) {
    const retry = h("button", { onclick: () => draw({ again: true }) }, "Try again");
    const heading = error.status === 404 ? "Not in the library" : "This could not be shown";
    return { title: heading, body: state("warning", heading, error.message, h("div.row", retry, home)) };
  }
}

async function draw({ again = false, returning = false } = {}) {
  const address = (latest = altered({ play: null }));
  if (again || address !== shown.address) {
    main.setAttribute("aria-busy", "true");
    const view = await build(here());
    if (address !== latest) return view.leave?.();
    if (view.params) history.replaceState(null, "", altered(view.params));
    swap(
      { ...view, address: altered({ play: null }) },
      again ? scrollY : returning ? scrolled.get(address) : 0,
    );
  }
  main.removeAttribute("aria-busy");
  syncViewer(shown.hits ?? []);
}

function swap(view, scroll = 0) {
  const field = main.contains(document.activeElement) && document.activeElement.id;
  scrolled.set(shown.address, scrollY);
  shown.leave?.();
  shown = view;
  fill(main, view.body);
  document.title = `${view.title} · retrieve`;
  scrollTo(0, scroll);
  if (field) document.getElementById(field)?.focus();
  view.enter?.();
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = tab.hash === link(here().view) ? "page" : null;
  }
  library().then(
    ({ unnamed }) => fill(document.getElementById("unnamed"), unnamed && unnamed.toLocaleString()),
    () => {},
  );
}

function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = localStorage.theme = wanted === system ? "" : wanted;
}

fill(
  document.getElementById("tools"),
  iconButton("undo", "Undo the latest edit", undo, "control z"),
  iconButton("keys", "Keys", showKeys, "?"),
  iconButton("theme", "Switch between light and dark", switchTheme),
);
startSearchBox();

const redraw = (how) => holdingKeys(() => draw(how));
history.scrollRestoration = "manual";
addEventListener("navigated", () => redraw());
addEventListener("edited", () => redraw({ again: true }));
addEventListener("hashchange", () => redraw({ returning: true }));
// Links are followed here, so that `hashchange` is left to mean Back and Forward.
addEventListener("click", (event) => {
  const address = event.target.closest("a[href^='#']")?.hash;
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(address, { replace: address === location.hash });
});
redraw();
