// Hits as thumbnails, under the video that they are in.

import { altered, link } from "./address.js";
import { get, library } from "./api.js";
import { h, icon, placed, shortcut } from "./dom.js";
import { hitDownloads } from "./downloads.js";
import { split } from "./edits.js";
import { filterBar, filtersOf, nothing, pager, paging, roleChips, tabs, tolerant } from "./filters.js";
import { broadcast, clock, dotted, duration, fileName, nameOf, ROLES, sure } from "./format.js";
import { state } from "./notices.js";
import { picture } from "./pictures.js";

export const hitKey = (hit) => `${hit.video_id}-${hit.number}`;
export const roleTag = (role) => role && h("span.role", { "data-role": role }, h("i.dot"), ROLES[role]);

/** A video's own shape, fitted into the frame that all thumbnails share. */
export function thumbnail(video, image, ...over) {
  const shape = {
    aspectRatio: `${video.width} / ${video.height}`,
    [video.width / video.height > 16 / 9 ? "width" : "height"]: "100%",
  };
  return h(
    "span.frame",
    icon(video.width ? "film" : "voice"),
    video.width > 0 && h("span.still", { style: shape }, image, over),
  );
}

export function hitCard(hit, note) {
  const box = hit.box && h("i.box", { "data-role": hit.role, style: placed(hit.box) });
  return h(
    "div.hit",
    h(
      "a",
      { href: altered({ play: hitKey(hit) }), title: dotted(fileName(hit), sure(hit.score)) },
      thumbnail(hit, picture("thumbnails", `${hit.video_id}-${hit.shot}`), box),
      h(
        "span.caption",
        roleTag(hit.role),
        h("small", dotted(clock(hit.quotes[0]?.start ?? hit.start), duration(hit.end - hit.start))),
      ),
      note && h("bdi.name", note),
      hit.says && h("q", hit.says),
    ),
    hit.person &&
      h(
        "button.reject",
        {
          "data-key": "x",
          tabindex: -1,
          title: "Not this person (X)",
          "aria-label": "Not this person",
          onclick: () => split(hit, hit.number),
        },
        icon("close"),
      ),
  );
}

function focusHit(step) {
  const links = [...document.querySelectorAll(".hit > a")];
  const at = links.indexOf(document.activeElement);
  links[at < 0 ? 0 : at + step]?.focus();
}

export const hitArrows = () => [
  shortcut("arrowleft", () => focusHit(-1)),
  shortcut("arrowright", () => focusHit(1)),
];

function section(hits, onePerson) {
  const [first] = hits;
  const href = link(`videos/${first.video_id}`, { t: first.start, person: onePerson ? first.person : null });
  return h(
    "section.video",
    h(
      "div.heading",
      h("h3", h("a", { href, title: first.video }, fileName(first))),
      h("small", broadcast(first)),
      onePerson && h("button.quiet", { onclick: () => split(first) }, "Not them in this video"),
    ),
    h(
      "div.hits",
      hits.map((hit) => hitCard(hit, !onePerson && nameOf(hit))),
    ),
  );
}

/** The filters, a page of hits and the pager, for `subject`: `{who}` or `{says}`. */
export async function hitList(subject, params, onePerson) {
  const wanted = { ...subject, ...filtersOf(params), sort: params.get("sort") ?? "date" };
  const [page, { channels }] = await Promise.all([
    tolerant(get("hits", { ...wanted, ...paging(params) })),
    library(),
  ]);
  const groups = [...Map.groupBy(page.items, (hit) => hit.video_id).values()];
  const bar = filterBar(params, channels, roleChips(params));
  bar.append(
    h(
      "div.row.end",
      tabs(params, "sort", [
        ["date", "Oldest first"],
        ["score", "Best first"],
      ]),
      groups.length > 0 && hitDownloads(wanted),
    ),
  );
  const why = subject.says
    ? "Words are found only in videos that have subtitles or recognised speech."
    : "They are in no indexed video so far.";
  const list = groups.length
    ? h(
        "div.sections",
        groups.map((hits) => section(hits, onePerson)),
      )
    : nothing(params, page, state("search", "No hits", why));
  return { hits: groups.flat(), body: [bar, list, pager(params, page.more), hitArrows()] };
}
