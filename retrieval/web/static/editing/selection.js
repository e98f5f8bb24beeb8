// Several people of the review queue, to merge or ignore at once.

import { button, fill, h, shortcut } from "../dom.js";
import { nameOf } from "../format.js";
import { askIgnore, askMergeAll } from "./identities.js";

// By id, each as they were when they were selected. It outlasts moving through the queue, but not an edit.
const selected = new Map();
addEventListener("edited", () => selected.clear());

/** A checkbox for each of the queue, and the bar that acts on them. S selects whoever is `at`. */
export function selection(queue, at) {
  const actions = h("div.row.selected");

  function update() {
    const people = [...selected.values()];
    boxes.forEach((box, n) => (box.checked = selected.has(queue[n].person)));
    const clear = () => {
      selected.clear();
      update();
    };
    fill(
      actions,
      people.length > 1 && button(`Merge ${people.length}`, () => askMergeAll(people)),
      people.length > 0 && button(`Ignore ${people.length}`, () => askIgnore(people)),
      people.length > 0 && h("button.quiet", { onclick: clear }, "Clear"),
    );
  }

  function toggle(person) {
    if (!selected.delete(person.person)) selected.set(person.person, person);
    update();
    // The bar may have just taken the room in which it was.
    boxes[queue.indexOf(person)].parentNode.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  const boxes = queue.map((person) =>
    h("input", {
      type: "checkbox",
      "aria-label": `Select ${nameOf(person)}`,
      onchange: () => toggle(person),
    }),
  );
  update();
  return { boxes, bar: [actions, shortcut("s", () => toggle(queue[at]))] };
}
