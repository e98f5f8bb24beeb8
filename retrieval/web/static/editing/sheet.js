// The dialog that every edit asks in.

import { button, h, openDialog } from "../dom.js";

/** With a `verb`, it has a button that calls `submit`. That has the focus, unless a field asks for it. */
export function ask(heading, content, verb, submit) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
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
