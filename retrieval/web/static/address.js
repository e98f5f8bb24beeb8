// Everything that is shown is in the address: #/view/id?filters.

export function here() {
  const { pathname, searchParams } = new URL(`page://here/${location.hash.replace(/^#\/*/, "")}`);
  const [view, id] = pathname.slice(1).split("/");
  return { view: view || "people", id, params: searchParams };
}

/** A query string from an object, whose values may be lists or empty, on top of `base`. */
export function query(changes, base) {
  const params = new URLSearchParams(base);
  for (const [name, value] of Object.entries(changes)) {
    params.delete(name);
    for (const each of [value].flat()) if (each != null && each !== "") params.append(name, each);
  }
  return String(params) && `?${params}`;
}

export const link = (path, params = {}) => `#/${path}${query(params)}`;

/** The present address with some of its parameters changed. */
export function altered(changes) {
  const { view, id, params } = here();
  return `#/${view}${id ? `/${id}` : ""}${query(changes, params)}`;
}

export function go(address, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new Event("navigated"));
}

/** The present address without what the dialog is playing. */
export const viewAddress = () => altered({ play: null, at: null });

/** Keep something that has already happened on the page in the address. */
export function note(changes) {
  history.replaceState(null, "", altered(changes));
  dispatchEvent(new Event("noted"));
}

/** Draw the view again, because the library has changed. `done` says that the user's own edit changed it. */
export function reload({ address = viewAddress(), done = false } = {}) {
  history.replaceState(null, "", address);
  dispatchEvent(new CustomEvent("edited", { detail: { done } }));
}
