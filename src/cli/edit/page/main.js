// Ties the parts of the page together.

import { html } from "../../../../crates/draw/src/page/player/dom.js";
import { mountPlayer } from "../../../../crates/draw/src/page/player/player.js";
import { Board } from "./board.js";
import { Brush, TOOLS, tileName } from "./brush.js";
import { byId, control, dialog } from "./elements.js";
import { Inspector } from "./inspector.js";
import { Levels } from "./levels.js";
import { linksOf } from "./pad.js";
import { Report } from "./report.js";
import { call, connection } from "./server.js";

/** @import { Pad } from "./pad.js" */
/** @import { Listing } from "./types.js" */

/** How often an idle page makes sure that the server is there. */
const HEARTBEAT_MS = 2000;
const TEXT_FIELDS = /** @type {const} */ ([
  ["title", "title"],
  ["piece", "piece"],
  ["end-pose", "endPose"],
]);
/** Saving rewrites these keys, or they are the designer's own. */
const UNLISTED_KEYS = ["par", "solution", "meta"];

class Editor {
  board = new Board(
    (squares, stroke) => this.change((pad) => this.brush.apply(pad, squares, stroke), stroke),
    () => this.describeCursor(),
  );
  brush = new Brush(() => this.show());
  report = new Report(this.board);
  inspector = new Inspector(
    (edit, field) => this.change((pad) => edit(pad.rules(this.brush.symbol ?? "")), field),
    (index) => this.aim(index),
  );
  /** The tiles that the board has asked the pictures of. */
  iconsKey = "";

  /** @param {Listing} listing */
  constructor(listing) {
    this.levels = new Levels(listing, () => this.onOpen());
    const pieces = listing.pieces.map((piece) => html("option", {}, piece));
    byId("pieces").append(...pieces, html("option", { value: "" }, "Another…"));
    this.listenToSettings();
    byId("undo").addEventListener("click", () => this.travel("undo"));
    byId("redo").addEventListener("click", () => this.travel("redo"));
    byId("save").addEventListener("click", () => this.levels.save());
    byId("play").addEventListener("click", () => this.play());
    byId("stop").addEventListener("click", () => dialog("game").close());
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("focus", () => this.report.isOwed && this.solve());
    connection.addEventListener("found", () => this.levels.open(this.levels.name));
  }

  async start() {
    await this.levels.resume();
    byId("board").focus({ preventScroll: true });
    const tiles = Object.fromEntries(TOOLS.map(({ apt, rules }) => [apt[0], rules]));
    const painting = { grid: [], tiles, title: "", piece: "", endPose: "", unique: false };
    const samples = await call("icons", { base: "", painting });
    if ("icons" in samples) this.brush.showIcons(samples.icons);
  }

  listenToSettings() {
    /**
     * @param {string} id
     * @param {string} type
     * @param {(pad: Pad, field: HTMLInputElement) => void} edit
     */
    const on = (id, type, edit) => {
      const field = control(id);
      field.addEventListener(type, () => field.reportValidity() && this.change((pad) => edit(pad, field), field));
    };
    for (const [id, key] of TEXT_FIELDS) {
      on(id, "input", (pad, field) => Object.assign(pad.painting, { [key]: field.value }));
    }
    on("pieces", "change", (pad, field) => Object.assign(pad.painting, { piece: field.value }));
    on("unique", "change", (pad, field) => Object.assign(pad.painting, { unique: field.checked }));
    on("rows", "change", (pad, field) => pad.resize(field.valueAsNumber, pad.painting.grid[0].length));
    on("cols", "change", (pad, field) => pad.resize(pad.painting.grid.length, field.valueAsNumber));
    for (const id of ["views", "tweaks"]) byId(id).addEventListener("change", () => this.solve());
  }

  onOpen() {
    this.iconsKey = "";
    this.report.clear();
    this.brush.choose(this.brush.tool, null);
    this.solve();
  }

  /**
   * @param {(pad: Pad) => void} edit
   * @param {object} source The stroke or the field that makes it.
   */
  change(edit, source) {
    if (this.levels.draft?.change(edit, source)) this.solve();
    this.show(source);
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    this.levels.draft?.[way]();
    this.brush.aiming = null;
    this.solve();
    this.show();
  }

  solve() {
    if (this.levels.draft) this.report.refresh(this.levels.draft);
  }

  /** @param {number | null} index */
  aim(index) {
    this.brush.aiming = index;
    this.show();
    byId("board").focus();
  }

  /** @param {object} [source] What is being typed in, which is left alone. */
  show(source) {
    const { draft } = this.levels;
    if (draft === null) return;
    const { pad } = draft;
    this.levels.show();
    this.showTiles(pad);
    byId("hint").textContent = this.brush.hint;
    byId("hint").classList.toggle("urgent", this.brush.aiming !== null);
    if (!(source instanceof Node && byId("inspector").contains(source))) this.inspector.show(pad, this.brush.symbol);
    this.showSettings(pad, source);
    const kept = Object.entries(draft.file.kept).filter(([key]) => !UNLISTED_KEYS.includes(key));
    const keys = kept.map(([key, value]) => `${key} = ${value}`).join("; ");
    byId("kept").textContent = keys && `Also in the file, and kept: ${keys}`;
    this.fetchIcons();
  }

  /** @param {Pad} pad */
  showTiles(pad) {
    this.brush.show(pad, this.board.icons);
    const { symbol } = this.brush;
    const isOwn = symbol !== null && Object.hasOwn(pad.painting.tiles, symbol);
    this.board.targets = pad.targets;
    this.board.show(pad.painting.grid, isOwn ? [symbol, ...linksOf(pad.rules(symbol))] : []);
  }

  /**
   * @param {Pad} pad
   * @param {object} [source]
   */
  showSettings({ painting }, source) {
    for (const [id, key] of TEXT_FIELDS) {
      if (control(id) !== source) control(id).value = painting[key];
    }
    const isListed = this.levels.listing.pieces.includes(painting.piece) && source !== control("piece");
    control("pieces").value = isListed ? painting.piece : "";
    byId("other-piece").hidden = isListed;
    control("rows").valueAsNumber = painting.grid.length;
    control("cols").valueAsNumber = painting.grid[0].length;
    control("unique").checked = painting.unique;
  }

  async fetchIcons() {
    const { draft } = this.levels;
    const key = JSON.stringify([draft?.name, draft?.painting.tiles]);
    if (draft === null || key === this.iconsKey) return;
    this.iconsKey = key;
    const reply = await call("icons", draft.sent);
    if (key !== this.iconsKey || draft !== this.levels.draft || "refusal" in reply) return;
    this.board.icons = reply.icons;
    this.showTiles(draft.pad);
  }

  /** Tells a screen reader what is under the cursor. */
  describeCursor() {
    const pad = this.levels.draft?.pad;
    if (!pad) return;
    const { row, col } = this.board.cursor;
    const par = this.report.pars[row]?.[col];
    const after = par === undefined ? "" : `; if switched, ${par === null ? "unsolvable" : `par ${par}`}`;
    byId("cursor").textContent =
      `Row ${row}, column ${col}: ${tileName(pad.rules(pad.painting.grid[row][col]))}${after}`;
  }

  async play() {
    const { draft } = this.levels;
    if (draft === null) return;
    const reply = await call("play", draft.sent);
    if ("refusal" in reply) return this.levels.show(`cannot play: ${reply.refusal}`);
    const game = dialog("game");
    if (game.open) return;
    game.showModal();
    const player = mountPlayer(byId("player"), JSON.parse(reply.level), { keyboard: game });
    game.addEventListener("close", () => player.destroy(), { once: true });
    player.focus();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (document.querySelector("dialog[open]") || event.altKey) return;
    const key = event.key.toLowerCase();
    const isCommand = event.ctrlKey || event.metaKey;
    const isTyping = document.activeElement?.matches("select, input:not([type=checkbox], [type=radio])");
    const tool = TOOLS.find((tool) => tool.key === key);
    // A size counts only once its field is left.
    if (isCommand && key === "s" && isTyping) document.activeElement?.dispatchEvent(new Event("change"));
    if (isCommand && key === "s") this.levels.save();
    else if (isCommand && key === "z") this.travel(event.shiftKey ? "redo" : "undo");
    else if (isCommand && key === "y") this.travel("redo");
    else if (isCommand || isTyping) return;
    else if (key === "p") this.play();
    else if (key === "escape") this.aim(null);
    else if (tool) this.brush.choose(tool, null);
    else return;
    event.preventDefault();
  }
}

const listing = await call("list");
if ("names" in listing) {
  setInterval(() => call("progress"), HEARTBEAT_MS);
  await new Editor(listing).start();
}
