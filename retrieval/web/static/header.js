// The bar at the top: the views with their counts, the search box and the tools.

import { here, link } from "./address.js";
import { library } from "./api.js";
import { fill, iconButton } from "./dom.js";
import { undo } from "./editing/edits.js";
import { showKeys } from "./keys.js";
import { startSearchBox } from "./searchbox.js";

// A report on this many videos comes at once. A larger archive's opens on its last twelve months.
const MANY_VIDEOS = 2000;

function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = localStorage.theme = wanted === system ? "" : wanted;
}

export function startHeader() {
  fill(
    document.getElementById("tools"),
    iconButton("undo", "Undo your latest edit", () => undo(), "control z"),
    iconButton("keys", "Keys", showKeys, "?"),
    iconButton("theme", "Switch between light and dark", switchTheme),
  );
  startSearchBox();
}

function yearUpTo(date) {
  const [year, month] = date.split("-");
  return new Date(Date.UTC(year - 1, month)).toISOString().slice(0, 7);
}

export async function updateHeader() {
  const tabs = [...document.querySelectorAll("header nav a")];
  for (const tab of tabs) tab.ariaCurrent = tab.hash.split("?")[0] === link(here().view) ? "page" : null;
  const totals = await library().catch(() => null);
  if (!totals) return;
  fill(document.getElementById("unnamed"), totals.unnamed && totals.unnamed.toLocaleString());
  const from = totals.videos > MANY_VIDEOS && totals.last_date ? yearUpTo(totals.last_date) : null;
  tabs.find((tab) => tab.hash.startsWith(link("report"))).href = link("report", { from });
}
