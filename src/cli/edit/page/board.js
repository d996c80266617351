// Shows the map, and turns the pointer and the keys into strokes.

import { svg, withMarkup } from "../../../../crates/draw/src/page/player/dom.js";
import { byId } from "./elements.js";

/** @import { Icons, Square } from "./types.js" */

/**
 * @typedef {object} Stroke One object stands for all the squares of one drag.
 * @property {boolean} erases
 * @property {boolean} adds Whether the starts or goals that are there already stay.
 */

/** The side of a square, in the units of the server's pictures. */
const SIDE = 100;
const DIGIT_WIDTH = 17;
const BADGE_PADDING = 14;
/** @type {Record<string, Square>} */
const CURSOR_STEPS = {
  ArrowUp: { row: -1, col: 0 },
  ArrowDown: { row: 1, col: 0 },
  ArrowLeft: { row: 0, col: -1 },
  ArrowRight: { row: 0, col: 1 },
};

/** @param {Square} square */
const placeOf = ({ row, col }) => ({ x: col * SIDE, y: row * SIDE, width: SIDE, height: SIDE });

/** @param {string[][]} grid */
const squaresOf = (grid) => grid.flatMap((symbols, row) => symbols.map((symbol, col) => ({ row, col, symbol })));

/**
 * A tile's picture. Until the server has drawn it, it is its symbol.
 * @param {Icons} icons
 * @param {string} symbol
 * @param {string[]} targets These show their symbol too, since they may look like any floor.
 */
export function tilePicture(icons, symbol, targets = []) {
  const picture = svg("svg", { viewBox: `0 0 ${SIDE} ${SIDE}`, "aria-hidden": "true" });
  const isDrawn = Object.hasOwn(icons, symbol);
  if (isDrawn) withMarkup(picture, icons[symbol].join(""));
  if (!isDrawn || targets.includes(symbol)) {
    picture.append(svg("text", { x: SIDE / 4, y: (SIDE * 3) / 4, class: "symbol" }, new Text(symbol)));
  }
  return picture;
}

/**
 * The squares after `from` on the way to `to`, since a quick pointer skips some.
 * @param {Square} from
 * @param {Square} to
 */
function squaresBetween(from, to) {
  const steps = Math.max(Math.abs(to.row - from.row), Math.abs(to.col - from.col));
  return Array.from({ length: steps }, (_, step) => ({
    row: Math.round(from.row + ((to.row - from.row) * (step + 1)) / steps),
    col: Math.round(from.col + ((to.col - from.col) * (step + 1)) / steps),
  }));
}

export class Board {
  /** @type {string[][]} */
  grid = [[]];
  /** The grid that the server's picture shows. Squares that differ are patched over it. */
  pictured = /** @type {string[][]} */ ([]);
  /** @type {Icons} */
  icons = {};
  /** @type {string[]} */
  targets = [];
  cursor = { row: 0, col: 0 };
  /** @type {{stroke: Stroke, at: Square} | null} */
  drag = null;

  element = byId("board");
  holes = svg("path", { class: "holes" });
  picture = svg("g");
  patches = svg("g");
  rings = svg("g", { class: "rings" });
  badges = svg("g", { class: "badges" });
  frame = svg("rect", { class: "cursor", rx: 12 });
  sheet = svg("svg", { "aria-hidden": "true" });

  /**
   * @param {(squares: Square[], stroke: Stroke) => void} onStroke
   * @param {() => void} onCursor
   */
  constructor(onStroke, onCursor) {
    this.onStroke = onStroke;
    this.onCursor = onCursor;
    this.sheet.append(this.holes, this.picture, this.patches, this.rings, this.badges, this.frame);
    this.element.append(this.sheet);
    this.element.addEventListener("keydown", (event) => this.press(event));
    this.sheet.addEventListener("contextmenu", (event) => event.preventDefault());
    this.sheet.addEventListener("pointerdown", (event) => this.beginDrag(event));
    this.sheet.addEventListener("pointermove", (event) => this.movePointer(event));
    this.sheet.addEventListener("lostpointercapture", () => {
      this.drag = null;
    });
  }

  /**
   * @param {string[][]} grid
   * @param {string[]} ringed The symbols to point out.
   */
  show(grid, ringed) {
    const rows = grid.length;
    const cols = grid[0].length;
    const isResized = rows !== this.grid.length || cols !== this.grid[0].length;
    this.grid = grid;
    if (isResized) {
      this.sheet.setAttribute("viewBox", `0 0 ${cols * SIDE} ${rows * SIDE}`);
      this.sheet.style.setProperty("--rows", String(rows));
      this.sheet.style.setProperty("--cols", String(cols));
      const outline = (/** @type {Square} */ { row, col }) => `M${col * SIDE + 8} ${row * SIDE + 8}h84v84h-84z`;
      this.holes.setAttribute("d", squaresOf(grid).map(outline).join(""));
      this.moveCursor(this.cursor);
      this.showPicture("", []);
      this.showPars(null, []);
    }
    const marked = squaresOf(grid).filter(({ symbol }) => ringed.includes(symbol));
    this.rings.replaceChildren(...marked.map((square) => svg("rect", { ...placeOf(square), rx: 14 })));
    this.patch();
  }

  /**
   * @param {string} markup
   * @param {string[][]} grid
   */
  showPicture(markup, grid) {
    withMarkup(this.picture, markup);
    this.pictured = grid;
    this.patch();
  }

  patch() {
    this.patches.replaceChildren();
    for (const square of squaresOf(this.grid)) {
      const old = this.pictured[square.row]?.[square.col];
      if (old === square.symbol) continue;
      if (old !== undefined) this.patches.append(svg("rect", { ...placeOf(square), class: "erased" }));
      this.patches.append(svg("svg", placeOf(square), tilePicture(this.icons, square.symbol, this.targets)));
    }
  }

  /**
   * Marks each square whose edit changes the par.
   * @param {string | null} present
   * @param {(string | null)[][]} pars
   */
  showPars(present, pars) {
    this.badges.replaceChildren();
    for (const [row, parsOfRow] of pars.entries()) {
      for (const [col, par] of parsOfRow.entries()) {
        if (par !== present) this.badges.append(badge({ row, col }, par, present));
      }
    }
  }

  /** @param {Square} square */
  has({ row, col }) {
    return this.grid[row]?.[col] !== undefined;
  }

  /** @param {Square} square */
  moveCursor({ row, col }) {
    this.cursor = {
      row: Math.max(0, Math.min(row, this.grid.length - 1)),
      col: Math.max(0, Math.min(col, this.grid[0].length - 1)),
    };
    for (const [name, value] of Object.entries(placeOf(this.cursor))) this.frame.setAttribute(name, String(value));
  }

  /** @param {PointerEvent} event */
  squareAt(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.sheet.getScreenCTM()?.inverse());
    return { row: Math.floor(y / SIDE), col: Math.floor(x / SIDE) };
  }

  /** @param {PointerEvent} event */
  beginDrag(event) {
    const at = this.squareAt(event);
    if (!event.isPrimary || event.button === 1 || !this.has(at)) return;
    this.element.focus({ preventScroll: true });
    this.sheet.setPointerCapture(event.pointerId);
    this.drag = { stroke: { erases: event.button === 2, adds: event.shiftKey }, at };
    this.moveCursor(at);
    this.onStroke([at], this.drag.stroke);
  }

  /** @param {PointerEvent} event */
  movePointer(event) {
    const at = this.squareAt(event);
    if (this.has(at)) this.moveCursor(at);
    if (this.drag === null || !event.isPrimary) return;
    const squares = squaresBetween(this.drag.at, at).filter((square) => this.has(square));
    this.drag.at = at;
    if (squares.length > 0) this.onStroke(squares, this.drag.stroke);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const from = this.cursor;
    const step = CURSOR_STEPS[event.key];
    const erases = event.key === "Delete" || event.key === "Backspace";
    if (step) {
      this.moveCursor({ row: from.row + step.row, col: from.col + step.col });
      this.frame.scrollIntoView({ block: "nearest", inline: "nearest" });
      if (event.shiftKey) this.onStroke([from, this.cursor], { erases, adds: true });
    } else if (erases || event.key === " " || event.key === "Enter") {
      this.onStroke([from], { erases, adds: event.shiftKey });
    } else {
      return;
    }
    event.preventDefault();
    this.onCursor();
  }
}

/**
 * @param {Square} square
 * @param {string | null} par
 * @param {string | null} present
 */
function badge({ row, col }, par, present) {
  const isShorter = par !== null && (present === null || BigInt(par) < BigInt(present));
  const direction = isShorter ? "shorter" : "longer";
  const label = par ?? "×";
  const width = BADGE_PADDING + DIGIT_WIDTH * label.length;
  const shrink = Math.min(1, SIDE / width);
  const corner = `translate(${(col + 1) * SIDE} ${row * SIDE}) scale(${shrink})`;
  return svg(
    "g",
    { class: par === null ? "broken" : direction, transform: corner, "data-square": `${row},${col}` },
    svg("rect", { x: -width, width, height: 33, rx: 5 }),
    svg("text", { x: -width / 2, y: 17 }, new Text(label)),
  );
}
