// Edits of a painting: its symbols, and the names by which they point at each other.

/** @import { Rules, Painting, Square } from "./types.js" */

/** The lists of a switch. */
export const EFFECTS = ["toggle", "on", "off"];
/** The target of a teleport or a split that has none yet. */
export const NO_TARGET = "";
const LETTERS = "abdefhijklmnpqrtuvwyzABCDEFHIJKLMNPQRTUVWYZ";
/** When those run out, symbols are taken from the Cyrillic letters and what follows them. */
const FIRST_SPARE_LETTER = 0x410;

/**
 * A rule that lists words, which a file may give as a list or as one string.
 * @param {unknown} value
 * @param {RegExp} separator
 */
export function wordsOf(value, separator = /\s+/) {
  const text = [value ?? []].flat().join(" ");
  return text.split(separator).filter((word) => word !== "");
}

/**
 * Where a tile sends the piece: symbols, or squares as its file gives them.
 * @param {Rules} rules
 * @returns {any[]}
 */
export function destinations(rules) {
  if ("split" in rules) return Array.isArray(rules.split) ? rules.split : wordsOf(rules.split);
  return "teleport" in rules ? [rules.teleport] : [];
}

/**
 * @param {Rules} rules
 * @param {number} index
 * @param {string} symbol
 */
function setDestination(rules, index, symbol) {
  if ("split" in rules) rules.split = destinations(rules).with(index, symbol);
  else rules.teleport = symbol;
}

/**
 * The symbols that a tile names.
 * @param {Rules} rules
 */
export function linksOf(rules) {
  return [...EFFECTS.flatMap((effect) => wordsOf(rules[effect])), ...destinations(rules).map(String)];
}

/**
 * @param {Rules} rules Of a switch.
 * @param {string} bridge
 * @param {string} chosen One of `EFFECTS`, or else the bridge is unlinked.
 */
export function wire(rules, bridge, chosen) {
  for (const effect of EFFECTS) {
    const bridges = wordsOf(rules[effect]);
    if (bridges.includes(bridge) === (effect === chosen)) continue;
    rules[effect] = effect === chosen ? [...bridges, bridge] : bridges.filter((other) => other !== bridge);
    if (rules[effect].length === 0) delete rules[effect];
  }
}

/** A painting, with the symbols that its file gives it. */
export class Pad {
  /**
   * @param {Painting} painting
   * @param {Record<string, string>} inherited
   */
  constructor(painting, inherited) {
    this.painting = painting;
    this.inherited = inherited;
  }

  get symbols() {
    return Object.keys({ ...this.inherited, ...this.painting.tiles });
  }

  get bridges() {
    return this.symbols.filter((symbol) => "bridge" in this.rules(symbol) || this.rules(symbol).is === "bridge");
  }

  get targets() {
    return Object.values(this.painting.tiles).flatMap(destinations).map(String);
  }

  /**
   * An inherited symbol has just its sort.
   * @param {string} symbol
   * @returns {Rules}
   */
  rules(symbol) {
    return Object.hasOwn(this.painting.tiles, symbol) ? this.painting.tiles[symbol] : { is: this.inherited[symbol] };
  }

  /** @param {string} symbol */
  count(symbol) {
    return this.painting.grid.flat().filter((drawn) => drawn === symbol).length;
  }

  /**
   * @param {Rules} rules
   * @param {string} apt Symbols that suggest the tile, the best first.
   */
  define(rules, apt = "") {
    const taken = new Set([...this.symbols, ...this.targets]);
    let symbol = [...apt, ...LETTERS].find((letter) => !taken.has(letter)) ?? "";
    for (let code = FIRST_SPARE_LETTER; symbol === "" || taken.has(symbol); code++) {
      symbol = String.fromCodePoint(code);
    }
    this.painting.tiles[symbol] = structuredClone(rules);
    return symbol;
  }

  /**
   * The commonest symbol with just these rules, which is defined if there is none.
   * @param {Rules} rules
   * @param {string} apt
   */
  symbolFor(rules, apt = "") {
    const { targets } = this;
    const isAlike = (/** @type {string} */ symbol) => JSON.stringify(this.rules(symbol)) === JSON.stringify(rules);
    const alike = this.symbols.filter((symbol) => isAlike(symbol) && !targets.includes(symbol));
    alike.sort((first, second) => this.count(second) - this.count(first));
    // A space is not seen at the end of a row, so it is the last choice.
    return alike.find((symbol) => symbol !== " ") ?? alike[0] ?? this.define(rules, apt);
  }

  /**
   * @param {string} old
   * @param {string} symbol
   */
  replace(old, symbol) {
    this.painting.grid = this.painting.grid.map((row) => row.map((drawn) => (drawn === old ? symbol : drawn)));
  }

  /**
   * Links a new switch to the bridges that have none, and a new bridge to the switches that have none.
   * @param {string} symbol
   */
  linkLoners(symbol) {
    const rules = this.rules(symbol);
    const switches = Object.values(this.painting.tiles).filter((tile) => "switch" in tile);
    if ("switch" in rules) {
      const linked = switches.flatMap(linksOf);
      const loners = this.bridges.filter((bridge) => !linked.includes(bridge) && this.count(bridge) > 0);
      for (const bridge of loners) wire(rules, bridge, "toggle");
    } else if ("bridge" in rules) {
      for (const loner of switches.filter((tile) => linksOf(tile).length === 0)) wire(loner, symbol, "toggle");
    }
  }

  /**
   * Makes a teleport or a split lead to a square. A file names it by a symbol that is drawn just once.
   * @param {string} sender
   * @param {number} index
   * @param {Square} square
   */
  aim(sender, index, { row, col }) {
    let target = this.painting.grid[row][col];
    const isOwn = Object.hasOwn(this.painting.tiles, target);
    const { is } = this.rules(target);
    const isShared = is === "other" || is === "bridge";
    const isGround = is === "floor" && !this.targets.includes(target);
    if (this.count(target) > 1 || isGround || !(isOwn || isShared)) {
      const isCopied = !isShared && is !== "none" && is !== "pit";
      target = this.define(isCopied ? this.rules(target) : { is: "floor" }, "UVW");
      this.painting.grid[row][col] = target;
    }
    setDestination(this.rules(sender), index, target);
  }

  /**
   * Rows and columns come and go at the bottom and the right, so squares keep their numbers.
   * @param {number} rows
   * @param {number} cols
   */
  resize(rows, cols) {
    const hole = this.symbolFor({ is: "none" });
    const { grid } = this.painting;
    const rowOf = (/** @type {number} */ row) => Array.from({ length: cols }, (_, col) => grid[row]?.[col] ?? hole);
    this.painting.grid = Array.from({ length: rows }, (_, row) => rowOf(row));
  }

  /**
   * Drops the tiles that an edit has painted over, and the targets that it has left without a purpose.
   * @param {Pad} before
   */
  tidy(before) {
    const wasDrawn = new Set(before.painting.grid.flat());
    const isDrawn = new Set(this.painting.grid.flat());
    const own = () => Object.keys(this.painting.tiles).filter((symbol) => !Object.hasOwn(this.inherited, symbol));
    for (const symbol of own()) {
      if (wasDrawn.has(symbol) && !isDrawn.has(symbol)) this.forget(symbol);
    }
    for (const symbol of own()) {
      const rules = this.rules(symbol);
      const isPlain = Object.keys(rules).join() === "is";
      if (isPlain && before.targets.includes(symbol) && !this.targets.includes(symbol)) {
        this.forget(symbol);
        this.replace(symbol, this.symbolFor(rules));
      }
    }
  }

  /** @param {string} symbol */
  forget(symbol) {
    delete this.painting.tiles[symbol];
    for (const rules of Object.values(this.painting.tiles)) {
      wire(rules, symbol, "");
      const index = destinations(rules).map(String).indexOf(symbol);
      if (index >= 0) setDestination(rules, index, NO_TARGET);
    }
  }
}
