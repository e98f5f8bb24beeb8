// The filters and the paging of a list. Both live in the address, under the API's own names.

import { altered, go, here, link } from "./address.js";
import { h, icon } from "./dom.js";
import { ROLES } from "./format.js";
import { state } from "./notices.js";

// Those that choose videos, and so apply to every list.
const SCOPE = ["from", "to", "channel", "programme", "video"];
const FILTERS = [...SCOPE, "role", "with", "called", "min_seconds", "min_score"];
// What the filters that have no control of their own are called.
const CHIPS = {
  programme: "Programme",
  video: "Video",
  with: "With",
  called: "Called",
  min_seconds: "Least seconds",
  min_score: "Least score",
};
const PER_PAGE = 60;

const picked = (params, names) => Object.fromEntries(names.map((name) => [name, params.getAll(name)]));
export const filtered = (changes) =>
  altered({ page: null, person: null, hits: null, play: null, at: null, ...changes });
const cleared = () => filtered(Object.fromEntries(FILTERS.map((name) => [name, null])));
const pageOf = (params) => Math.max(1, parseInt(params.get("page")) || 1);

export const isFiltered = (params) => FILTERS.some((name) => params.has(name));
export const isScoped = (params) => SCOPE.some((name) => params.has(name));
export const filtersOf = (params) => picked(params, FILTERS);
export const scopeOf = (params) => picked(params, SCOPE);
/** An `href` to another view, with the same choice of videos. */
export const carrying = (path, more) => () => link(path, { ...scopeOf(here().params), ...more });
export const paging = (params) => ({ limit: PER_PAGE, offset: (pageOf(params) - 1) * PER_PAGE });

/** Links that each set one parameter. `options` are pairs of a value and its label; the first is the default. */
export function tabs(params, name, options) {
  const chosen = params.get(name) ?? options[0][0];
  const tab = ([value, text], n) =>
    h(
      "a",
      {
        id: `${name}-${value}`,
        href: () => filtered({ [name]: n ? value : null }),
        "aria-current": value === chosen && "true",
      },
      text,
    );
  return h("div.tabs", options.map(tab));
}

export function roleChips(params) {
  const chosen = params.getAll("role");
  return Object.entries(ROLES).map(([role, text]) => {
    const on = chosen.includes(role);
    const onclick = () => {
      const now = here().params.getAll("role");
      go(filtered({ role: now.includes(role) ? now.filter((other) => other !== role) : [...now, role] }));
    };
    return h(
      "button.chip",
      { id: `role-${role}`, "data-role": role, "aria-pressed": String(on), onclick },
      h("i.dot"),
      text,
    );
  });
}

function dateField(params, name, text) {
  const input = h("input", {
    id: name,
    value: params.get(name),
    placeholder: "YYYY-MM-DD",
    title: "A year, a month or a day: 2019, 2019-05 or 2019-05-31",
    autocomplete: "off",
    onchange: () => input.isConnected && go(filtered({ [name]: input.value.trim() })),
  });
  return h("label.field", text, input);
}

function channelField(params, channels) {
  const chosen = params.get("channel");
  const names = [...new Set([...channels, chosen])].filter(Boolean);
  const options = names.map((name) => h("option", { value: name, selected: name === chosen }, name));
  const onchange = (event) => go(filtered({ channel: event.target.value }));
  return h(
    "select",
    { id: "channel", "aria-label": "Channel", onchange },
    h("option", { value: "" }, "All channels"),
    options,
  );
}

export function filterBar(params, channels, ...first) {
  const others = Object.keys(CHIPS).filter((name) => params.has(name));
  return h(
    "div.filters",
    first,
    dateField(params, "from", "From"),
    dateField(params, "to", "To"),
    channelField(params, channels),
    others.map((name) =>
      h(
        "a.button.chip",
        { href: () => filtered({ [name]: null }) },
        `${CHIPS[name]}: ${params.getAll(name).join(", ")}`,
        icon("close"),
      ),
    ),
    isFiltered(params) && h("a.quiet", { href: cleared }, "Clear filters"),
  );
}

export function pager(params, more) {
  const page = pageOf(params);
  const to = (rel, number, ...content) =>
    h("a.button", { rel, href: () => filtered({ page: number > 1 ? number : null }) }, content);
  const previous = page > 1 && to("prev", page - 1, icon("left"), "Previous");
  const next = more && to("next", page + 1, "Next", icon("right"));
  return (previous || next) && h("nav.pager", { "aria-label": "Pages" }, previous, `Page ${page}`, next);
}

/** For the viewer: a page of hits, and the parameters that bring the hits before and after them. */
export function reelOf(params, { items, more }) {
  const page = pageOf(params);
  const before = page > 1 && { page: page > 2 ? page - 1 : null };
  return { hits: items, offset: paging(params).offset, before, after: more && { page: page + 1 } };
}

/** Awaits a page of a list. A filter that the server refuses leaves it empty, so that it can be put right. */
export const tolerant = (page) =>
  page.catch((error) => {
    if (error.status !== 422) throw error;
    return { items: [], refusal: error.message };
  });

/** What stands in for an empty list: why it is empty, or else `otherwise`. */
export function nothing(params, page, otherwise) {
  if (!isFiltered(params) && pageOf(params) === 1 && !page.refusal) return otherwise;
  const undated = (params.has("from") || params.has("to")) && "Videos with no broadcast date are left out.";
  const way = h("a.button", { href: cleared }, isFiltered(params) ? "Clear filters" : "First page");
  return state(
    "search",
    isFiltered(params) ? "Nothing fits these filters" : "Nothing is on this page",
    page.refusal ?? undated,
    way,
  );
}
