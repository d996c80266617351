// What the server sends and takes. `calls.rs` is its other side.

/** @typedef {Record<string, any>} Rules One line of `[tiles]`. */
/** @typedef {{row: number, col: number}} Square */
/** @typedef {Record<string, string[]>} Icons The layers of each symbol's picture, as SVG. */

/**
 * @typedef {object} Spelling How one rule is written.
 * @property {string} name
 * @property {string} label What a tile that has it is called.
 * @property {string | null} key That of its tool, if it has one.
 * @property {string} apt The symbols that suggest it.
 * @property {"sort" | "flag" | "number" | "words" | "link"} form
 * @property {string | null} field The name of its value, for a number or words.
 * @property {unknown} first The value with which its tool begins.
 */

/**
 * @typedef {object} Painting
 * @property {string[][]} grid
 * @property {Record<string, Rules>} tiles
 * @property {string} title
 * @property {string} piece
 * @property {string} endPose
 * @property {boolean} unique
 */

/**
 * @typedef {object} Opened
 * @property {string | null} disk What the file holds, if it exists.
 * @property {string} base The text over which the painting is written.
 * @property {Painting} painting
 * @property {Record<string, string>} inherited The sort of each symbol that needs no line in `tiles`.
 * @property {Record<string, string>} kept The keys that the painting does not hold.
 */

/** @typedef {{folder: string, isFolder: boolean, names: string[], pieces: string[]}} Listing */
/** @typedef {{refusal: string, cause: string}} Refusal */

/**
 * @typedef {object} Checked
 * @property {string | null} par
 * @property {boolean} isPriced
 * @property {string} routes
 * @property {string | null} route
 * @property {string | null} choices
 * @property {number} states
 * @property {number} traps
 * @property {string[]} remarks
 * @property {string} picture
 */

/**
 * @typedef {object} Replies
 * @property {Listing} list
 * @property {{stage?: string, done?: number, total?: number | null}} progress
 * @property {Opened} open
 * @property {{icons: Icons}} icons
 * @property {Checked | {missing: string[]}} check
 * @property {{pars: (string | null)[][]}} tweak
 * @property {{level: string}} play
 * @property {{written: string, passes: boolean} | {found: string | null}} save
 */

export {};
