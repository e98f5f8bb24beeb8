// Replaces what is on show without taking anything from under the user's hands.

import { fill } from "./dom.js";

let press = null;
let release = () => {};

addEventListener("pointerdown", (event) => {
  // A list of options opens over the page, which then never hears that the button has come up.
  if (event.button || event.target.closest("select")) return;
  press ??= new Promise((resolve) => (release = resolve));
});
for (const ending of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
  addEventListener(ending, () => {
    press = null;
    // The click comes straight after, and must still find what was pressed.
    setTimeout(release);
  });
}

/** Resolves once no click is under way. */
export const clicked = () => press;

/** Whether the user is in the middle of something that a new drawing would end. */
export const isInUse = () =>
  Boolean(press) ||
  !getSelection().isCollapsed ||
  document.querySelector("dialog[open], .menu[open], .player.playing, :fullscreen, [data-saving]") !== null;

const ancestors = (node, root) => (node === root ? [root] : [node, ...ancestors(node.parentNode, root)]);

/** With `keep`, the control in focus stays as it is, with what is typed in it, and all around it is replaced. */
export function redraw(root, body, keep) {
  const focused = document.activeElement;
  const fresh = fill(document.createElement("div"), body);
  const twin = root.contains(focused) && focused.id && fresh.querySelector(`#${CSS.escape(focused.id)}`);
  const [old, parts] = twin ? [ancestors(focused, root), ancestors(twin, fresh)] : [];
  const isControl = focused.matches("input:not([type=checkbox]), select, summary");
  if (keep && twin && isControl && old.length === parts.length) {
    for (const [n, kept] of old.slice(0, -1).entries()) {
      const siblings = [...parts[n + 1].childNodes];
      const place = siblings.indexOf(parts[n]);
      for (const node of [...old[n + 1].childNodes]) if (node !== kept) node.remove();
      kept.before(...siblings.slice(0, place));
      kept.after(...siblings.slice(place + 1));
    }
  } else {
    root.replaceChildren(...fresh.childNodes);
    if (twin) twin.focus({ preventScroll: true });
  }
}
