// Keeps progress in the browser. Where the browser refuses, progress lasts as long as the page.

/** @type {Map<string, unknown>} */
const remembered = new Map();

/**
 * @param {string} name
 * @returns {Record<string, any>} Empty if nothing was saved.
 */
export function load(name) {
  try {
    return Object(remembered.get(name) ?? JSON.parse(localStorage.getItem(`piecewalk:${name}`) ?? "{}"));
  } catch {
    return {};
  }
}

/**
 * @param {string} name
 * @param {object} value
 */
export function save(name, value) {
  remembered.set(name, value);
  try {
    localStorage.setItem(`piecewalk:${name}`, JSON.stringify(value));
  } catch {
    // Storage is full or forbidden, and the game goes on without it.
  }
}
