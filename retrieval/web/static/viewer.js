// The dialog that plays the hit which the address names.

import { altered, go, here, link } from "./address.js";
import { fill, h, icon, iconButton, keyButton, openDialog, shortcut } from "./dom.js";
import { split, undo } from "./edits.js";
import { broadcast, clock, dotted, fileName, nameOf, sure } from "./format.js";
import { hitKey, roleTag } from "./hits.js";
import { player } from "./player.js";

let dialog, playing, played;

const show = (hit) => go(altered({ play: hit && hitKey(hit) }), { replace: true });

const step = (side, label, hit) =>
  Object.assign(
    iconButton(side, label, () => show(hit), `arrow${side}`),
    { disabled: !hit },
  );

function reason({ cue, confidence }) {
  return h("li", cue, confidence != null && h("small", ` ${sure(confidence)}`));
}

/** Opens, changes or closes the dialog to suit the address. `hits` are those of the view behind it. */
export function syncViewer(hits) {
  const at = hits.findIndex((each) => hitKey(each) === here().params.get("play"));
  const hit = hits[at];
  playing?.stop();
  playing = null;
  if (!hit) {
    if (!dialog) return;
    dialog.close();
    dialog = null;
    return document.querySelector(`.hit > a[href$="play=${played}"]`)?.focus();
  }
  played = hitKey(hit);
  if (!dialog) {
    const opened = (dialog = openDialog("viewer", "Player"));
    opened.addEventListener("close", () => dialog === opened && show(null));
  }
  // Playing begins at the words that were searched for, which may reach beyond the hit.
  const start = Math.min(hit.start, ...hit.quotes.map((quote) => quote.start));
  const end = Math.max(hit.end, ...hit.quotes.map((quote) => quote.end));
  playing = player(hit, { start, end, at: hit.quotes[0]?.start, person: hit.person, autoplay: true });
  const heading = h(
    "h2",
    { tabindex: -1 },
    hit.person ? h("a", { href: link(`people/${hit.person}`) }, h("bdi", nameOf(hit))) : nameOf(hit),
  );
  const place = dotted(
    fileName(hit),
    `${clock(hit.start)} to ${clock(hit.end)}`,
    hit.timecode && `TC ${hit.timecode}`,
    broadcast(hit),
  );
  fill(
    dialog,
    h(
      "div.bar",
      h(
        "div.lines",
        h("div.row", heading, roleTag(hit.role), hit.person && h("small", sure(hit.score))),
        h("small", place),
      ),
      step("left", "Previous hit", hits[at - 1]),
      h("small", `${at + 1} of ${hits.length}`),
      step("right", "Next hit", hits[at + 1]),
      iconButton("close", "Close", () => show(null)),
    ),
    playing.node,
    h(
      "div.bar",
      h("ul.cues", { "aria-label": "Evidence" }, h("li", "Evidence"), hit.evidence.map(reason)),
      hit.person && keyButton("Not this person", "x", () => split(hit, hit.number)),
      h(
        "a.button",
        { href: link(`videos/${hit.video_id}`, { t: hit.start, person: hit.person }) },
        icon("film"),
        "Timeline",
      ),
      shortcut("control z", undo),
    ),
  );
  heading.focus();
}
