// The dialog that every edit asks in.

import { button, h, openDialog } from "../dom.js";
import { ignoreSecondClick } from "./saving.js";

/** A `verb` makes a button that calls `submit`, in focus unless a field is. Returns the place for a problem. */
export function ask(heading, content, verb, submit) {
  const onsubmit = (event) => {
    event.preventDefault();
    ignoreSecondClick();
    submit();
  };
  ignoreSecondClick();
  const problem = h("p.problem", { role: "alert" });
  const cancel = button("Cancel", () => dialog.close());
  const footer = h("footer", cancel, verb && h("button.primary", { autofocus: true }, verb));
  const dialog = openDialog(
    "sheet",
    heading,
    h("form", { onsubmit }, h("h2", heading), content, problem, footer),
  );
  return problem;
}
