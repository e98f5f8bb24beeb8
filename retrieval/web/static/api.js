// Calls to the server. A failure is an Error with a message for the user.

import { query } from "./address.js";

export const url = (path, params = {}) => {
  const [route, given] = path.split("?");
  return `api/${route}${query(params, given)}`;
};

export async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The server does not answer. It may have been stopped.");
  });
  if (response.ok) return response;
  const { detail, choices = [] } = await response.json().catch(() => ({}));
  const message =
    detail ?? (response.status === 413 ? "That file is too large." : "Something went wrong on the server.");
  throw Object.assign(new Error(message), { status: response.status, choices });
}

export const get = async (path, params) => (await request(url(path, params))).json();

export async function post(path, content = {}) {
  const isFile = content instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  const body = isFile ? content : JSON.stringify(content);
  return (await request(url(path), { method: "POST", headers, body })).json();
}

let totals = {};

/** What `library` last found the library's state to be. */
export const knownState = () => totals.state;

/** The library's totals and channels, added up again only when it has changed. */
export async function library() {
  const state = await get("state");
  if (state !== totals.state) {
    const answer = get("library").then((facts) => ({ ...facts, state }));
    totals = { state, answer };
    answer.catch(() => (totals = {}));
  }
  return totals.answer;
}
