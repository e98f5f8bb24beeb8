// Calls to the server. A failure is an Error with a message for the user.

import { query } from "./address.js";

export const url = (path, params = {}) => {
  const [route, given] = path.split("?");
  return `api/${route}${query(params, given)}`;
};

export async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The server does not answer. Is `retrieve serve` still running?");
  });
  if (response.ok) return response;
  const { detail, choices = [] } = await response.json().catch(() => ({}));
  const message = detail ?? `The server answered: ${response.statusText || response.status}.`;
  throw Object.assign(new Error(message), { status: response.status, choices });
}

export const get = async (path, params) => (await request(url(path, params))).json();

export async function post(path, content = {}) {
  const isFile = content instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  const body = isFile ? content : JSON.stringify(content);
  return (await request(url(path), { method: "POST", headers, body })).json();
}

let totals;

/** The library's totals and channels, asked for again only when they may have changed. */
export function library() {
  totals ??= get("library").catch((error) => {
    totals = null;
    throw error;
  });
  return totals;
}

for (const event of ["edited", "focus"]) addEventListener(event, () => (totals = null));
