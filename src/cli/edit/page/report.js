// Asks for the par after each change, then for the par after each further edit, and shows them.

import { html } from "../../../../crates/draw/src/page/player/dom.js";
import { byId, control, sentence } from "./elements.js";
import { call } from "./server.js";

/** @import { Board } from "./board.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Checked, Refusal } from "./types.js" */

/** How often a search is asked how far it has come. */
const PROGRESS_MS = 250;

/**
 * @param {string | number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${BigInt(count).toLocaleString("en")} ${noun}${String(count) === "1" ? "" : "s"}`;

export class Report {
  /** Counts the questions, so that the answer to an earlier one is dropped. */
  turn = 0;
  /** Whether a search of another tab has cancelled ours. */
  isOwed = false;
  /** @type {(string | null)[][]} */
  pars = [];
  /** @type {number | undefined} */
  poller;

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
  }

  /** @param {Draft} draft */
  async refresh(draft) {
    const turn = ++this.turn;
    this.isOwed = false;
    this.pars = [];
    this.showStage("check");
    const { sent } = draft;
    const view = /** @type {HTMLInputElement} */ (document.querySelector("#views :checked")).value;
    const checked = await call("check", { draft: sent, view });
    if (turn !== this.turn || this.wasCancelled(checked, draft)) return;
    if (!("par" in checked)) return this.showNoPar(checked);
    this.showPar(checked);
    this.board.showPicture(checked.picture, sent.painting.grid);
    if (control("tweaks").checked) {
      this.showStage("tweak");
      const tweaked = await call("tweak", sent);
      if (turn !== this.turn || this.wasCancelled(tweaked, draft)) return;
      if ("pars" in tweaked) this.pars = tweaked.pars;
      else byId("remarks").append(html("li", {}, `The edits were not tried: ${tweaked.refusal}.`));
    }
    this.board.showPars(checked.par, this.pars);
    this.showStage("done");
  }

  /**
   * The server runs one search at a time, so only the tab that has the focus asks again.
   * @param {object | Refusal} reply
   * @param {Draft} draft
   */
  wasCancelled(reply, draft) {
    if (!("cause" in reply) || reply.cause !== "cancelled") return false;
    this.isOwed = true;
    clearInterval(this.poller);
    if (document.hasFocus()) this.refresh(draft);
    return true;
  }

  /** @param {"check" | "tweak" | "done"} stage */
  showStage(stage) {
    byId("editor").dataset.stage = stage;
    byId("searching").hidden = true;
    clearInterval(this.poller);
    if (stage !== "done") this.poller = setInterval(() => this.showProgress(), PROGRESS_MS);
  }

  async showProgress() {
    const { poller } = this;
    const progress = await call("progress");
    if ("refusal" in progress || poller !== this.poller || byId("editor").dataset.stage === "done") return;
    const { stage = "working", done = 0, total } = progress;
    if (total) byId("progress").setAttribute("value", String(done / total));
    else byId("progress").removeAttribute("value");
    byId("stage").textContent = total || done === 0 ? stage : `${stage}: ${done.toLocaleString("en")}`;
    byId("searching").hidden = false;
  }

  /** @param {Checked} checked */
  showPar({ par, isPriced, routes, route, choices, states, traps, remarks }) {
    const figures = [counted(states, "state"), counted(traps, "trap")];
    if (choices !== null) figures.unshift(counted(choices, "choice"));
    if (par === null) {
      this.showVerdict("unsolvable", "Unsolvable", "", remarks);
    } else {
      const count = counted(routes, isPriced ? "cheapest route" : "shortest route");
      this.showVerdict(routes === "1" ? "unique" : "solved", `Par ${par}`, routes === "1" ? "unique" : count, remarks);
    }
    byId("route").textContent = route;
    byId("figures").textContent = figures.join(" · ");
  }

  /** @param {Refusal | {missing: string[]}} reply */
  showNoPar(reply) {
    if ("missing" in reply) this.showVerdict("unfinished", "Not finished", "", reply.missing);
    else this.showVerdict("unfinished", "No answer", "", [reply.refusal]);
    byId("route").textContent = "";
    byId("figures").textContent = "";
    this.board.showPicture("", []);
    this.board.showPars(null, []);
    this.showStage("done");
  }

  /**
   * @param {string} mood
   * @param {string} par
   * @param {string} routes
   * @param {string[]} remarks
   */
  showVerdict(mood, par, routes, remarks) {
    byId("verdict").dataset.mood = mood;
    byId("par").textContent = par;
    byId("routes").textContent = routes;
    byId("remarks").replaceChildren(...remarks.map((remark) => html("li", {}, sentence(remark))));
  }

  /** Forgets the answer, and any that is still to come, as for another level. */
  clear() {
    this.turn++;
    this.showNoPar({ missing: [] });
    this.showVerdict("unfinished", "", "", []);
  }
}
