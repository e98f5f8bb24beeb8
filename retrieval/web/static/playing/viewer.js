// The dialog that plays the hit which the address names.

import { altered, go, here, link, note } from "../address.js";
import { fill, h, icon, iconButton, keyButton, openDialog, shortcut } from "../dom.js";
import { askRole, askSplit } from "../editing/corrections.js";
import { undo } from "../editing/edits.js";
import { roleTag } from "../faces.js";
import { broadcast, clock, dotted, fileName, foundAt, hitKey, nameOf, sure } from "../format.js";
import { player } from "./player.js";

let dialog, playing, played;

const show = (play, changes) => go(altered({ ...changes, play, at: null }), { replace: true });

/** The button for the hit at this place in the reel. Beyond the reel's ends, it is asked for by its rank. */
function step(side, label, reel, place) {
  const hit = reel.hits[place];
  const beyond = place < 0 ? reel.before : reel.after;
  const onclick = () => (hit ? show(hitKey(hit)) : show(reel.offset + place + 1, beyond));
  return Object.assign(iconButton(side, label, onclick, `arrow${side}`), { disabled: !hit && !beyond });
}

function reason({ cue, confidence }) {
  return h("li", cue, confidence != null && h("small", ` ${sure(confidence)}`));
}

/** Opens, changes or closes the dialog to suit the address. The `reel` is that of the view behind it. */
export function syncViewer(given) {
  const reel = { hits: [], offset: 0, ...given };
  const { params } = here();
  const isAsked = (each, n) => [hitKey(each), String(reel.offset + n + 1)].includes(params.get("play"));
  const at = reel.hits.findIndex(isAsked);
  const hit = reel.hits[at];
  playing?.stop();
  playing = null;
  if (!hit) {
    if (!dialog) return;
    dialog.close();
    dialog = null;
    return document.getElementById(`hit-${played}`)?.focus();
  }
  note({ play: (played = hitKey(hit)) });
  if (!dialog) {
    const opened = (dialog = openDialog("viewer", "Player"));
    opened.addEventListener("close", () => dialog === opened && show(null));
  }
  // Spoken words may reach beyond the hit, and are played whole. Text may stand for the whole programme.
  const said = hit.shows ? [] : hit.quotes;
  const start = Math.min(hit.start, ...said.map((quote) => quote.start));
  const end = Math.max(hit.end, ...said.map((quote) => quote.end));
  const from = Number(params.get("at")) || foundAt(hit);
  playing = player(hit, { start, end, at: from, person: hit.person, autoplay: true, keptAs: "at" });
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
      step("left", "Previous hit", reel, at - 1),
      h("small", `${reel.offset + at + 1} of ${reel.offset + reel.hits.length}${reel.after ? "+" : ""}`),
      step("right", "Next hit", reel, at + 1),
      iconButton("close", "Close", () => show(null)),
    ),
    playing.node,
    hit.quotes.length > 0 && h("p.quoted", h("q", dotted(hit.says, hit.shows))),
    h(
      "div.bar",
      h("ul.cues", { "aria-label": "Evidence" }, h("li", "Evidence"), hit.evidence.map(reason)),
      hit.person && keyButton("Not this person", "x", () => askSplit(hit)),
      hit.person && keyButton("Role", "r", () => askRole(hit)),
      h(
        "a.button",
        { href: link(`videos/${hit.video_id}`, { t: foundAt(hit), person: hit.person }) },
        icon("film"),
        "Timeline",
      ),
      shortcut("control z", () => undo()),
    ),
  );
  heading.focus();
}
