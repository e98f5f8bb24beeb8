// What the page says when something has happened, or when there is nothing to show.

import { fill, h, icon, iconButton } from "./dom.js";

// Long enough to reach for Undo, and longer for each letter that there is to read.
const TOAST_MS = 5000;
const LETTER_MS = 80;

let timer;

/** `lasting` is for work in progress, and stays until it is closed or replaced. */
export function toast(message, { action, lasting } = {}) {
  const bar = document.getElementById("toast");
  hideToast();
  fill(bar, h("span", message), action, iconButton("close", "Dismiss", hideToast)).showPopover();
  if (!lasting) timer = setTimeout(hideToast, TOAST_MS + LETTER_MS * message.length);
}

export function hideToast() {
  clearTimeout(timer);
  document.getElementById("toast").togglePopover(false);
}

export const complain = (error) => toast(error.message);

export const state = (symbol, heading, ...rest) =>
  h(
    "div.state",
    icon(symbol),
    h("h2", heading),
    rest.map((part) => (typeof part === "string" ? h("p", part) : part)),
  );

export const emptyLibrary = ({ command }) =>
  state(
    "film",
    "Nothing is indexed yet",
    "Index some videos in a terminal. They will appear here.",
    h("code", command),
  );
