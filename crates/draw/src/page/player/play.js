// One person's game of a level: the moves made, and the ways back. It knows nothing of the page.

import { exitsAlong, isMove, stateOf } from "./graph.js";

/** @import { Exit, Game, Run } from "./types.js" */

/**
 * What is kept between visits.
 * @typedef {object} Progress
 * @property {Run} run
 * @property {Run | null} abandoned The game before the last restart.
 * @property {boolean} isHelped
 * @property {number | null} best The least cost at which the level was solved.
 */

export class Play {
  /** @type {Exit[]} */
  path = [];
  /** @type {Run | null} */
  abandoned = null;
  /** @type {number | null} */
  best = null;
  isHelped = false;

  /**
   * @param {Game} game
   * @param {number} start
   */
  constructor(game, start = game.starts[0]) {
    this.game = game;
    this.start = start;
  }

  get state() {
    return stateOf(this.game, this.path.at(-1)?.to ?? this.start);
  }

  get moves() {
    return this.path.filter(isMove).length;
  }

  get cost() {
    return this.path.reduce((sum, exit) => sum + exit.cost, 0);
  }

  /** The moves as a route, which `piecewalk verify` reads. */
  get route() {
    return this.path.map((exit) => exit.word).join(" ");
  }

  /** @returns {Run} */
  get run() {
    return { start: this.start, moves: this.path.map((exit) => exit.number) };
  }

  get canUndo() {
    return this.path.length > 0 || this.abandoned !== null;
  }

  /** The first exit of a cheapest way to the goal. */
  get bestExit() {
    const { number, exits } = this.state;
    return exits.find((exit) => exit.number === this.game.hints?.best[number]) ?? null;
  }

  /** A start from which the goal is nearer, while the start may still be chosen. */
  get betterStart() {
    const { hints } = this.game;
    if (this.path.length || !hints?.solution || hints.left[this.start] === hints.par) return null;
    return this.game.starts.find((start) => hints.left[start] === hints.par) ?? null;
  }

  /** @param {Exit} exit A legal one. */
  take(exit) {
    this.path.push(exit);
    if (this.state.isWon) this.best = Math.min(this.best ?? Infinity, this.cost);
  }

  /** Takes back a move. Before the first move, it takes back a restart. */
  undo() {
    if (this.path.length) {
      this.path.length = Math.max(this.path.findLastIndex(isMove), 0);
    } else if (this.abandoned) {
      this.#follow(this.abandoned);
      this.abandoned = null;
    }
  }

  restart() {
    if (this.moves > 0) this.abandoned = this.run;
    this.path = [];
    this.isHelped = false;
  }

  /** @returns {Progress} */
  get progress() {
    return { run: this.run, abandoned: this.abandoned, isHelped: this.isHelped, best: this.best };
  }

  /** @param {Partial<Progress>} progress What does not fit this level is ignored. */
  resume({ run, abandoned, isHelped, best }) {
    if (run) this.#follow(run);
    this.abandoned = abandoned && exitsAlong(this.game, abandoned) ? abandoned : null;
    this.isHelped = isHelped === true;
    this.best = typeof best === "number" ? best : null;
  }

  /** @param {Run} run */
  #follow(run) {
    const path = exitsAlong(this.game, run);
    if (!path) return;
    this.start = run.start;
    this.path = path;
  }
}
