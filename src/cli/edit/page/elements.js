// Finds the elements of `index.html`.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id Of an input, a select or a button. */
export const control = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/**
 * A message from the server, as a sentence. Its quotes become the typographer's.
 * @param {string} text
 */
export function sentence(text) {
  return `${text.charAt(0).toUpperCase()}${text.slice(1).replaceAll(/`(.+?)`/g, "“$1”")}.`;
}
