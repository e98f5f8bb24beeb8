// Sends edits to the server, one at a time, and says how each went.

import { reload } from "../address.js";
import { button, h, openDialog } from "../dom.js";
import { dropHeldKeys, holdingKeys } from "../keys.js";
import { hideToast, toast } from "../notices.js";

const CONFLICT = 409;

// The second click of a double click lands on whatever has taken the place of the button.
let hasActed = false;
export const ignoreSecondClick = () => (hasActed = true);
addEventListener(
  "click",
  (event) => {
    if (event.detail === 1) hasActed = false;
    if (event.detail < 2 || !hasActed) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

const closeSheets = () => document.querySelectorAll("dialog.sheet").forEach((dialog) => dialog.close());

/** No key but Esc does anything here, so the rest of a name that is being typed can't become an edit. */
function explain(conflict) {
  closeSheets();
  reload();
  const heading = h("h2", { tabindex: -1, autofocus: true }, "Nothing was changed");
  const footer = h("footer", button("Show how it is now", closeSheets));
  openDialog(
    "sheet.notice",
    "Nothing was changed",
    heading,
    h("p", { role: "alert" }, conflict.message),
    footer,
  );
}

/** `send` makes the edit, and resolves to what is to happen once its dialog has closed. */
export function saving(send) {
  const page = document.body;
  ignoreSecondClick();
  if (page.hasAttribute("data-saving")) return;
  page.toggleAttribute("data-saving", true);
  toast("Saving…", { lasting: true });
  return holdingKeys(async () => {
    try {
      const then = await send();
      closeSheets();
      then();
    } catch (error) {
      dropHeldKeys();
      hideToast();
      const message = error.status ? error.message : `${error.message} The edit may not have been saved.`;
      const problem = document.querySelector(".sheet[open] .problem");
      if (error.status === CONFLICT) explain(error);
      else if (problem) problem.textContent = message;
      else toast(message);
    } finally {
      page.removeAttribute("data-saving");
    }
  });
}
