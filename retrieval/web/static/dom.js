// Builds elements. Strings only ever become text nodes, so a name or a caption can't become markup.

const SVG = "http://www.w3.org/2000/svg";
const ICONS = {
  search: "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM8.5 13a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
  person: "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M5 21a7 6 0 0 1 14 0",
  voice: "M4 10v4M8 7v10M12 4v16M16 8v8M20 11v2",
  film: "M3 5h18v14H3zM7 5v14M17 5v14M3 12h4M17 12h4",
  words: "M4 5h16v11H10l-4 4v-4H4zM8 9h8M8 12h5",
  theme: "M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0M12 4v16M12 8h6.5M12 12h8M12 16h6.5",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  keys: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14h8",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  sound: "M4 10v4h3l5 4V6l-5 4zM16 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12",
  muted: "M4 10v4h3l5 4V6l-5 4zM16 9.5l5 5M21 9.5l-5 5",
  full: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  close: "M6 6l12 12M18 6L6 18",
  left: "M15 5l-7 7 7 7",
  right: "M9 5l7 7-7 7",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  pen: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  merge: "M6 4c0 7 6 6 6 12v4M18 4c0 7-6 6-6 12",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  check: "M5 12l5 5 9-10",
  hide: "M3 12c5-8 13-8 18 0c-5 8-13 8-18 0M4 4l16 16",
  text: "M5 7V5h14v2M12 5v14M9 19h6",
  warning: "M12 4l9 16H3zM12 10v4M12 17h.1",
};

/**
 * `h("a.card", {href, onclick}, "text", child)`. Children that are false, null or empty are left out. An `href`
 * that depends on the address is a function, since leaving a field can change the address in mid-click.
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  for (const [name, value] of Object.entries(rest[0]?.constructor === Object ? rest.shift() : {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (typeof value === "function") {
      node[name] = value();
      node.addEventListener("click", () => (node[name] = value()));
    } else if (name === "style") Object.assign(node.style, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, rest);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export const iconButton = (name, label, onclick, key) =>
  h(
    "button.icon",
    { type: "button", title: label, "aria-label": label, "data-key": key, onclick },
    icon(name),
  );

/** A button that shows the key which presses it. */
export const keyButton = (label, key, onclick, symbol) =>
  h(
    "button",
    { type: "button", "data-key": key, onclick },
    symbol && icon(symbol),
    label,
    h("kbd", { "aria-hidden": "true" }, key.toUpperCase()),
  );

/** A key that has no button on show. */
export const shortcut = (key, onclick) => h("button", { hidden: true, "data-key": key, onclick });

/** A modal dialog that is gone once it is closed, as a click beside it does. */
export function openDialog(kind, label, ...children) {
  const dialog = h(
    `dialog.${kind}`,
    { "aria-label": label, closedby: "any", onclose: () => dialog.remove() },
    children,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export const button = (label, onclick, symbol) =>
  h("button", { type: "button", onclick }, symbol && icon(symbol), label);

export const percent = (share) => `${share * 100}%`;

/** The style that puts an element over a box, given in fractions of the picture. */
export const placed = ([x, y, width, height]) => ({
  left: percent(x),
  top: percent(y),
  width: percent(width),
  height: percent(height),
});
