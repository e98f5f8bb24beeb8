// A text field with a list of choices that follows what is typed.

import { fill, h } from "./dom.js";

// Shorter than the gap between two words, longer than that between two letters.
const PAUSE_MS = 70;

let made = 0;

/**
 * `choicesFor(text)` resolves to `[{content, choose}]`. Returns the list. Submitting the field's form, by
 * Enter or by its button, takes the marked choice if there is one.
 */
export function combobox(input, choicesFor, { markFirst = false } = {}) {
  const list = h("ul.choices", {
    id: `choices-${made++}`,
    role: "listbox",
    onmousedown: (event) => event.preventDefault(),
  });
  let marked = -1;
  let timer, typedFor;

  function mark(position) {
    marked = position;
    [...list.children].forEach((item, n) => (item.ariaSelected = n === marked));
    input.setAttribute("aria-activedescendant", list.children[marked]?.id ?? "");
  }

  function show(choices) {
    fill(
      list,
      choices.map(({ content, choose }, n) =>
        h("li", { id: `${list.id}-${n}`, role: "option", onclick: choose }, content),
      ),
    );
    input.ariaExpanded = choices.length > 0;
    mark(markFirst && choices.length ? 0 : -1);
  }

  async function update() {
    const typed = input.value;
    // Without suggestions the field still works, and submitting it reports what is wrong.
    const choices = await choicesFor(typed.trim()).catch(() => []);
    if (typed !== input.value) return;
    typedFor = typed;
    list.ariaBusy = null;
    show(choices);
  }

  Object.assign(input, {
    role: "combobox",
    ariaAutoComplete: "list",
    autocomplete: "off",
    spellcheck: false,
  });
  input.setAttribute("aria-controls", list.id);
  input.addEventListener("focus", () => typedFor === input.value || update());
  input.addEventListener("input", () => {
    mark(-1);
    list.ariaBusy = true;
    clearTimeout(timer);
    timer = setTimeout(update, PAUSE_MS);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const places = list.children.length + 1;
    if (event.isComposing || !step) return;
    mark(((marked + 1 + step + places) % places) - 1);
    event.preventDefault();
  });
  return list;
}

addEventListener(
  "submit",
  (event) => {
    const marked = event.target.querySelector("[role=option][aria-selected=true]");
    if (!marked) return;
    event.preventDefault();
    event.stopPropagation();
    marked.click();
  },
  { capture: true },
);
