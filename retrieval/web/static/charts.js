// Bar charts. Each entry is `{label, href, seconds, parts}`, and its `parts` are seconds by role.

import { h, percent } from "./dom.js";
import { duration } from "./format.js";

// More labels than this would run into each other on a phone.
const MOST_LABELS = 5;

const longest = (entries) => Math.max(...entries.map((entry) => entry.seconds)) || 1;

const pieces = (entry, most, side) =>
  Object.entries(entry.parts).map(([role, seconds]) =>
    h("i", { "data-role": role, style: { [side]: percent(seconds / most) } }),
  );

/** A row for each entry. */
export function bars(entries) {
  const most = longest(entries);
  const row = (entry) =>
    h(
      entry.href ? "a" : "div",
      { href: entry.href, title: entry.label },
      h("bdi.name", entry.label),
      h("span.pieces", pieces(entry, most, "width")),
      h("small", duration(entry.seconds)),
    );
  return h("div.bars", entries.map(row));
}

/** A column for each period. `periods` lists them all, so that one with no entry shows as a gap. */
export function columns(entries, periods) {
  const most = longest(entries);
  const every = Math.ceil(periods.length / MOST_LABELS);
  const column = (period, n) => {
    const entry = entries.find((each) => each.label === period) ?? { seconds: 0, parts: {} };
    const title = `${period}: ${entry.title ?? duration(entry.seconds)}`;
    return h(
      entry.href ? "a" : "div",
      { href: entry.href, title, "aria-label": title },
      h("span.pieces", pieces(entry, most, "height")),
      h("small", n % every === 0 && period),
    );
  };
  return h("div", h("small", `Highest: ${duration(most)}`), h("div.columns", periods.map(column)));
}

export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, n) => first + n);
