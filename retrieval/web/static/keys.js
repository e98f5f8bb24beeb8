// The keyboard. A key presses the element whose `data-key` names it, in the open dialog or else in the page.

import { h, openDialog } from "./dom.js";

const HELP = {
  Anywhere: { "/": "Search", "Ctrl Z": "Undo your latest edit", "?": "Show these keys" },
  "A person, or the review queue": {
    N: "Name",
    E: "Edit aliases, description and id",
    M: "Merge with someone",
    I: "Ignore",
    S: "Select in the queue, to merge or ignore several",
    "1 – 6": "Accept a suggestion",
    "J K": "Next or previous in the queue",
    "← →": "Choose a hit",
    Enter: "Play it",
    X: "Not this person",
    R: "Correct its role",
  },
  Playing: {
    Space: "Play or pause",
    "← →": "Previous or next hit; on a timeline, 5 s",
    F: "Full screen",
    Esc: "Close",
  },
};

// Keys that are typed while the page is changing wait for it. Dropped, they would leave the rest of a
// name to be taken for commands.
const held = [];
let changes = 0;

export async function holdingKeys(work) {
  changes++;
  try {
    return await work();
  } finally {
    changes--;
    while (held.length && !changes) replay(held.shift());
  }
}

/** After a refusal, what was typed ahead is no longer about whom it was meant for. */
export const dropHeldKeys = () => (held.length = 0);

const typing = () =>
  document.activeElement.matches("input:not([type=range], [type=checkbox], [type=radio]), select, textarea");

function press(key) {
  const top = [...document.querySelectorAll("dialog[open]")].pop() ?? document;
  const targets = [...top.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)];
  // Where each hit has its own button, only that of the hit in focus counts.
  const target = targets.find((each) => each.closest(".hit")?.contains(document.activeElement) ?? true);
  if (target?.matches("input")) target.select();
  else target?.click();
  return Boolean(target);
}

function replay(key) {
  const input = document.activeElement;
  if (key === "Enter")
    return typing() ? input.form?.requestSubmit() : input.closest(".hit > a, .sheet button")?.click();
  if (!typing()) return press(key.toLowerCase());
  if (key === "Backspace") input.value = input.value.slice(0, -1);
  else if (key.length === 1) input.setRangeText(key, input.selectionStart, input.selectionEnd, "end");
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

addEventListener("keydown", (event) => {
  const control = event.ctrlKey || event.metaKey;
  const key = `${control ? "control " : ""}${event.shiftKey && control ? "shift " : ""}${event.key}`;
  const ownSpace = key === " " && event.target.matches("button, summary, [type=checkbox]");
  const ownArrow = key.startsWith("Arrow") && event.target.matches("input:not([type=checkbox])");
  // A dialog whose edit is under way is about to close, so what is typed now is for what comes after it.
  const submitted = changes && event.target.closest(".sheet");
  if (event.defaultPrevented || event.altKey || ((ownSpace || ownArrow || typing()) && !submitted)) return;
  // Only moving about repeats: a key that is held down must not make edit after edit.
  if (event.repeat && (changes || !/^(j|k|Arrow.*)$/.test(key))) return;
  if (changes && /^(.|Enter|Backspace|ArrowLeft|ArrowRight|control z)$/u.test(key)) held.push(key);
  else if (!press(key.toLowerCase())) return;
  event.preventDefault();
});

export function showKeys() {
  const rows = (keys) => Object.entries(keys).map(([key, does]) => [h("dt", h("kbd", key)), h("dd", does)]);
  const groups = Object.entries(HELP).map(([where, keys]) => [h("h3", where), h("dl", rows(keys))]);
  const dialog = openDialog(
    "sheet.keys",
    "Keys",
    h("h2", "Keys"),
    groups,
    h("footer", h("button", { onclick: () => dialog.close() }, "Close")),
  );
}
