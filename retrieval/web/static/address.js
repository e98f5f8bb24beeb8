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

/** Draw the view again, because the library has changed. */
export function reload(address = altered({ play: null })) {
  history.replaceState(null, "", address);
  dispatchEvent(new Event("edited"));
}
