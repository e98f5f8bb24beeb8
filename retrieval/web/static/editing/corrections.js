// The dialogs that correct a hit. Each shows it first, so that no stray key or tap is an edit.

import { h } from "../dom.js";
import { roleTag } from "../faces.js";
import { clock, fileName, nameOf, ROLES } from "../format.js";
import { hitPicture } from "../stills.js";
import { recast, splitHit, splitVideo } from "./edits.js";
import { ask } from "./sheet.js";

const shown = (hit) => [
  hitPicture(hit),
  h("small", `${fileName(hit)}, ${clock(hit.start)} to ${clock(hit.end)}`),
];

export function askSplit(hit) {
  const outcome = h("p.muted", "This hit goes to a new, unnamed person.");
  ask(`Is this not ${nameOf(hit)}?`, [shown(hit), outcome], "Not this person", () => splitHit(hit));
}

export function askSplitVideo(hit) {
  const outcome = h("p.muted", "All their hits in this video go to a new, unnamed person.");
  ask(`Is this not ${nameOf(hit)}?`, [shown(hit), outcome], "Not them in this video", () => splitVideo(hit));
}

export function askRole(hit) {
  const choice = (role) =>
    h(
      "button",
      { type: "button", disabled: role === hit.role, onclick: () => recast(hit, role) },
      roleTag(role),
    );
  ask(`What is ${nameOf(hit)} doing here?`, [shown(hit), h("div.row", Object.keys(ROLES).map(choice))]);
}
