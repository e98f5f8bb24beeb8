// The indexed videos, and the files that failed.

import { link } from "../address.js";
import { get, library } from "../api.js";
import { h, icon } from "../dom.js";
import { filterBar, filtersOf, nothing, pager, paging, tabs, tolerant } from "../filters.js";
import { broadcast, clock, counted, duration, fileName } from "../format.js";
import { emptyLibrary, state } from "../notices.js";
import { picture } from "../pictures.js";
import { thumbnail } from "../stills.js";

// This many failures are listed above the videos. The rest have a tab.
const FAILURES_SHOWN = 3;

export function videoCard(video) {
  const still = thumbnail(video, picture("posters", video.video_id));
  still.append(h("span.length", clock(video.seconds)));
  const faults = [video.offline && "Offline", video.lost.length > 0 && "Damaged"].filter(Boolean);
  still.append(
    h(
      "span.faults",
      faults.map((fault) => h("span.badge", icon("warning"), fault)),
    ),
  );
  return h(
    video.offline ? "a.film.offline" : "a.film",
    { href: link(`videos/${video.video_id}`), title: video.video },
    still,
    h("bdi.name", fileName(video)),
    h("small", broadcast(video)),
  );
}

const failure = (file) =>
  h(
    "li",
    { title: file.video },
    h("span.badge", icon("warning"), "Failed"),
    h("div", h("bdi.name", fileName(file)), " ", h("small", file.error)),
  );

export async function videosView({ params }) {
  const failed = params.get("show") === "failed";
  const listing = get(failed ? "failures" : "videos", { ...filtersOf(params), ...paging(params) });
  const isFront = !params.size;
  const [page, totals, failures] = await Promise.all([
    tolerant(listing),
    library(),
    isFront ? get("failures", { limit: FAILURES_SHOWN }) : { items: [] },
  ]);
  const which = tabs(params, "show", [
    ["", "Indexed"],
    ["failed", `Failed ${totals.failed.toLocaleString()}`],
  ]);
  const list = failed ? h("ul.failures", page.items.map(failure)) : h("div.hits", page.items.map(videoCard));
  return {
    title: "Videos",
    facts: [page, failures, totals.videos, totals.failed, totals.channels],
    body: [
      h(
        "div.title",
        h("h1", "Videos"),
        h("p.muted", `${counted(totals.videos, "video")} · ${duration(totals.seconds)}`),
      ),
      failed ? h("div.filters", which) : filterBar(params, totals.channels, which),
      failures.items.length > 0 && h("ul.failures", failures.items.map(failure)),
      page.items.length
        ? list
        : nothing(params, page, failed ? state("check", "No file has failed") : emptyLibrary(totals)),
      pager(params, page.more),
    ],
  };
}
