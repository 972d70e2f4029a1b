// Addresses are relative, so the page also works under a proxy's prefix.

export class Refusal extends Error {}

/** What /api/service says: the graphs, the limits, the models and the indexes. */
export const offers = {};

export function queryString(options) {
  const given = Object.entries(options).filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export async function request(name, options = {}, init = {}) {
  const response = await fetch(`api/${name}${queryString(options)}`, init);
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Refusal(problem.detail ?? `HTTP ${response.status}`);
}

export async function get(name, options) {
  return (await request(name, options)).json();
}

export async function post(name, options) {
  const headers = { "Content-Type": "application/json" };
  return (await request(name, {}, { method: "POST", headers, body: JSON.stringify(options) })).json();
}
