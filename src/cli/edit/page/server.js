// Calls the server, and shows when it is lost. Every address is relative, so it carries the secret.

import { byId } from "./elements.js";

/** @import { Refusal, Replies } from "./types.js" */

const FORBIDDEN = 403;

/** Fires `found` when a lost server answers again. */
export const connection = new EventTarget();

/** @param {boolean} isLost */
function showLoss(isLost) {
  const banner = byId("lost");
  if (banner.hidden !== isLost) return;
  banner.hidden = !isLost;
  banner.textContent = `The server is lost, so nothing can be solved or saved. This browser keeps your unsaved work: \
run piecewalk edit again with --port ${location.port}, and open its new address.`;
  if (!isLost) connection.dispatchEvent(new Event("found"));
}

/**
 * @template {keyof Replies} Name
 * @param {Name} name
 * @param {object} body
 * @returns {Promise<Replies[Name] | Refusal>}
 */
export async function call(name, body = {}) {
  try {
    const response = await fetch(name, { method: "POST", body: JSON.stringify(body) });
    const text = await response.text();
    // A server that refuses the secret is another one, on the same port.
    if (response.status !== FORBIDDEN) {
      showLoss(false);
      return response.ok ? JSON.parse(text) : { refusal: text, cause: "invalid" };
    }
  } catch {
    // There was no answer.
  }
  showLoss(true);
  return { refusal: "the server is lost", cause: "lost" };
}
