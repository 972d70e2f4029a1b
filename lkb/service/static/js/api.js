// Addresses are relative, so the page also works under a proxy's prefix.

export class Refusal extends Error {}

/** The network failed, a wait was given up, or the reader left the page. */
export class Unanswered extends Error {}

/** Catch a transfer's failure with this: each browser has its own words and types for it. */
export function unanswered(cause) {
  throw new Unanswered(cause.message, { cause });
}

const MS_TO_ANSWER = 45_000;

/** What /api/service says: the graphs, the limits, the models and the indexes. */
export const offers = {};

export function queryString(options) {
  const given = Object.entries(options).filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

async function request(name, options, init) {
  const response = await fetch(`api/${name}${queryString(options)}`, init).catch(unanswered);
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Refusal(problem.detail ?? `HTTP ${response.status}`);
}

async function answer(name, options, init) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), MS_TO_ANSWER);
  try {
    return await (await request(name, options, { ...init, signal: giveUp.signal })).json().catch(unanswered);
  } finally {
    clearTimeout(timer);
  }
}

export function get(name, options = {}) {
  return answer(name, options);
}

export function post(name, options) {
  const headers = { "Content-Type": "application/json" };
  return answer(name, {}, { method: "POST", headers, body: JSON.stringify(options) });
}

async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read().catch(unanswered)).done;) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** Send a file, and return the answer as a Response. Aborting `signal` stops the server's work. */
export async function upload(name, file, options, { signal, onProgress }) {
  // A browser may take an early refusal of a large upload for a broken connection.
  if (file.size > offers.limits.file_bytes) throw new Refusal(`the file is over ${offers.limits.file_bytes >> 20} MB`);
  const response = await request(name, { ...options, progress: true }, { method: "POST", body: file, signal });
  for await (const line of jsonLines(response)) {
    if (!line.status) onProgress?.(line);
    else if (line.status !== 200) throw new Refusal(line.detail);
    else return new Response(Uint8Array.from(atob(line.body), (byte) => byte.charCodeAt(0)), { headers: line.headers });
  }
  throw new Unanswered("the answer was cut short");
}
