// The palette, and what a stroke does with the chosen tool.

import { html } from "../../../../crates/draw/src/page/player/dom.js";
import { tilePicture } from "./board.js";
import { byId } from "./elements.js";
import { destinations, NO_TARGET, wordsOf } from "./pad.js";

/** @import { Stroke } from "./board.js" */
/** @import { Pad } from "./pad.js" */
/** @import { Icons, Rules, Spelling, Square } from "./types.js" */

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} key
 * @property {string} apt The symbols that it likes, the best first.
 * @property {Rules} rules
 * @property {boolean} [isFresh] Whether each choice of it begins a tile of its own.
 * @property {boolean} [moves] Whether a stroke takes the last one away.
 */

/** @type {Spelling[]} */
export const SPELLINGS = JSON.parse(byId("spellings").textContent ?? "");

/**
 * @param {Spelling} spelling
 * @returns {Tool[]}
 */
function toolFor({ name, label, key, apt, form, field, first }) {
  const rules = form === "sort" ? { is: name } : { [name]: first };
  return key === null ? [] : [{ name: label, key, apt, rules, isFresh: field !== null }];
}

/** @type {Tool[]} */
export const TOOLS = [
  { name: "Floor", key: "f", apt: ".", rules: { is: "floor" } },
  { name: "Erase", key: "e", apt: "#", rules: { is: "none" } },
  { name: "Start", key: "s", apt: "S", rules: { is: "start" }, moves: true },
  { name: "Goal", key: "g", apt: "G", rules: { is: "goal" }, moves: true },
  ...SPELLINGS.flatMap(toolFor),
  { name: "Bridge", key: "b", apt: "a", rules: { bridge: "off" }, isFresh: true },
  { name: "Soft switch", key: "w", apt: "ABCDEFHIJK", rules: { switch: "soft" }, isFresh: true },
  { name: "Heavy switch", key: "h", apt: "BACDEFHIJK", rules: { switch: "heavy" }, isFresh: true },
  { name: "Teleport", key: "t", apt: "TRQPNML", rules: { teleport: NO_TARGET }, isFresh: true },
  { name: "Split", key: "x", apt: "XYZ", rules: { split: [NO_TARGET, NO_TARGET] }, isFresh: true },
  { name: "Pick", key: "k", apt: "?", rules: { is: "none" } },
];
const ERASER = TOOLS[1];
const PICKER = TOOLS[TOOLS.length - 1];
/** @type {Record<string, string>} */
const SORT_NAMES = { none: "no floor", other: "tile" };

/** @param {Rules} rules */
export function tileName(rules) {
  const names = wordsOf(rules.is).map((sort) => SORT_NAMES[sort] ?? sort);
  for (const { name, label } of SPELLINGS.filter(({ name }) => name in rules)) {
    names.push(name === "switch" ? `${rules.switch} switch` : label.toLowerCase());
  }
  return names.join(", ") || "floor";
}

export class Brush {
  tool = TOOLS[0];
  /** A tile of the level that is painted instead of the tool's, and whose rules are shown. */
  symbol = /** @type {string | null} */ (null);
  /** Which target of that tile the next stroke chooses. */
  aiming = /** @type {number | null} */ (null);
  /** @type {Stroke | null} */
  stroke = null;
  /** Whether the rest of this stroke does nothing. */
  isSpent = false;

  /** @param {() => void} onChoice */
  constructor(onChoice) {
    this.onChoice = onChoice;
    this.buttons = TOOLS.map((tool) => {
      const key = tool.key.toUpperCase();
      const button = html("button", { "data-tool": tool.name, title: `Key ${key}`, "aria-keyshortcuts": key });
      button.append(html("span", { class: "icon" }), tool.name);
      button.addEventListener("click", () => this.choose(tool, null));
      return button;
    });
    byId("tools").append(...this.buttons);
  }

  /** @param {Icons} icons Of each tool's first symbol. */
  showIcons(icons) {
    for (const [index, tool] of TOOLS.entries()) {
      this.buttons[index].firstElementChild?.replaceChildren(tilePicture(icons, tool.apt[0]));
    }
  }

  /**
   * @param {Tool} tool
   * @param {string | null} symbol
   */
  choose(tool, symbol) {
    this.tool = tool;
    this.symbol = symbol;
    this.aiming = null;
    this.onChoice();
  }

  /**
   * @param {Pad} pad
   * @param {Icons} icons
   */
  show(pad, icons) {
    if (this.symbol !== null && !pad.symbols.includes(this.symbol)) {
      this.symbol = null;
      this.aiming = null;
    }
    for (const [index, button] of this.buttons.entries()) {
      button.ariaPressed = String(this.symbol === null && this.tool === TOOLS[index]);
    }
    const shelf = byId("own-tiles");
    const hadFocus = shelf.contains(document.activeElement);
    const isListed = (/** @type {string} */ symbol) =>
      Object.hasOwn(pad.painting.tiles, symbol) || ["other", "bridge"].includes(pad.inherited[symbol]);
    shelf.replaceChildren();
    for (const symbol of pad.symbols.filter(isListed)) {
      const name = `${symbol}: ${tileName(pad.rules(symbol))}`;
      const button = html("button", { "aria-label": name, title: name }, tilePicture(icons, symbol, pad.targets));
      button.ariaPressed = String(symbol === this.symbol);
      button.addEventListener("click", () => this.choose(TOOLS[0], symbol));
      shelf.append(button);
      if (hadFocus && symbol === this.symbol) button.focus();
    }
    byId("own-heading").hidden = shelf.childElementCount === 0;
  }

  get hint() {
    if (this.aiming !== null) return `Choose the square that ${this.symbol} leads to. Esc stops.`;
    if (this.symbol !== null) return `Painting more of ${this.symbol}. Choose a tool for another tile.`;
    if (this.tool === PICKER) return "Choose a square, to change its tile or paint more of it.";
    if (this.tool.moves) return "This moves the old one. Drag for a footprint, or hold Shift to add another.";
    if (matchMedia("(pointer: coarse)").matches) return "Tap or drag to paint.";
    return "Drag to paint, and right-click to erase. Or use the arrows, Space and Delete.";
  }

  /**
   * @param {Pad} pad
   * @param {Square[]} squares
   * @param {Stroke} stroke
   */
  apply(pad, squares, stroke) {
    const isFirst = stroke !== this.stroke;
    if (!isFirst && this.isSpent) return;
    this.stroke = stroke;
    this.isSpent = false;
    if (stroke.erases) {
      lay(pad, squares, pad.symbolFor(ERASER.rules));
    } else if (this.symbol !== null && this.aiming !== null) {
      pad.aim(this.symbol, this.aiming, squares[0]);
      this.aimNext(pad.rules(this.symbol));
      this.isSpent = true;
    } else if (this.symbol !== null) {
      lay(pad, squares, this.symbol);
    } else if (this.tool === PICKER) {
      this.symbol = pad.painting.grid[squares[0].row][squares[0].col];
      this.isSpent = true;
    } else if (this.tool.isFresh) {
      this.symbol = pad.define(this.tool.rules, this.tool.apt);
      lay(pad, squares, this.symbol);
      pad.linkLoners(this.symbol);
      this.aimNext(this.tool.rules);
      this.isSpent = this.aiming !== null;
    } else {
      const symbol = pad.symbolFor(this.tool.rules, this.tool.apt);
      if (this.tool.moves && isFirst && !stroke.adds) pad.replace(symbol, pad.symbolFor(TOOLS[0].rules));
      lay(pad, squares, symbol);
    }
  }

  /** @param {Rules} rules */
  aimNext(rules) {
    const index = destinations(rules).indexOf(NO_TARGET);
    this.aiming = index < 0 ? null : index;
  }
}

/**
 * @param {Pad} pad
 * @param {Square[]} squares
 * @param {string} symbol
 */
function lay(pad, squares, symbol) {
  for (const { row, col } of squares) pad.painting.grid[row][col] = symbol;
}
