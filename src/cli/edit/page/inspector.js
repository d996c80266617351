// The form that shows one tile's rules and its links.

import { html } from "../../../../crates/draw/src/page/player/dom.js";
import { tileName } from "./brush.js";
import { byId } from "./elements.js";
import { destinations, EFFECTS, wire, wordsOf } from "./pad.js";

/** @import { Pad } from "./pad.js" */
/** @import { Rules } from "./types.js" */

/** @typedef {(edit: (rules: Rules) => void, field: HTMLElement) => void} EditRules */

const WIRINGS = { "": "Not linked", toggle: "Toggle it", on: "Turn it on", off: "Turn it off" };
const SORTS = { start: "Start", goal: "Goal", fragile: "Fragile" };
const FLAGS = { ice: "Ice", collect: "Coin", crumbles: "Crumbling" };
const HIGHEST_COST = 1_000_000_000;

/**
 * @param {Rules} rules
 * @param {string} name
 * @param {unknown} value The rule goes if this is false or empty.
 */
function setRule(rules, name, value) {
  if (value === false || value === "") delete rules[name];
  else rules[name] = value;
}

export class Inspector {
  /**
   * @param {EditRules} edit
   * @param {(index: number) => void} aim
   */
  constructor(edit, aim) {
    this.edit = edit;
    this.aim = aim;
  }

  /**
   * @param {Pad} pad
   * @param {string | null} symbol
   */
  show(pad, symbol) {
    const form = byId("inspector");
    form.replaceChildren();
    if (symbol === null || !Object.hasOwn(pad.painting.tiles, symbol)) return;
    const rules = pad.rules(symbol);
    form.append(html("h2", {}, `${symbol}: ${tileName(rules)}`), ...this.links(pad, rules));
    if (wordsOf(rules.is).some((sort) => sort === "none" || sort === "pit")) return;
    const more = html("details", {}, html("summary", {}, "More rules"));
    const hasPose = "needs" in rules || "needs_before" in rules;
    ("cost" in rules ? form : more).append(this.cost(rules));
    (hasPose ? form : more).append(this.pose("Lands as", "needs", rules), this.pose("Comes as", "needs_before", rules));
    more.append(html("div", { class: "flags" }, ...this.flags(rules)));
    form.append(more);
  }

  /**
   * @param {Pad} pad
   * @param {Rules} rules
   */
  links(pad, rules) {
    const fields = [];
    if ("bridge" in rules) {
      const choices = { off: "Off", on: "On" };
      fields.push(this.menu("Starts", choices, rules.bridge, (rules, value) => setRule(rules, "bridge", value)));
    }
    if ("switch" in rules) {
      const choices = { soft: "Any part", heavy: "Whole piece" };
      fields.push(this.menu("Fired by", choices, rules.switch, (rules, value) => setRule(rules, "switch", value)));
      for (const bridge of pad.bridges) {
        const effect = EFFECTS.find((effect) => wordsOf(rules[effect]).includes(bridge)) ?? "";
        fields.push(this.menu(`Bridge ${bridge}`, WIRINGS, effect, (rules, value) => wire(rules, bridge, value)));
      }
    }
    for (const index of destinations(rules).keys()) {
      const button = html("button", {}, "split" in rules ? `Place cube ${index + 1}` : "Choose the target");
      button.addEventListener("click", () => this.aim(index));
      fields.push(button);
    }
    return fields;
  }

  /** @param {Rules} rules */
  flags(rules) {
    const sortsOf = (/** @type {Rules} */ rules) => wordsOf(rules.is, /[\s,]+/);
    const sorts = Object.entries(SORTS).map(([sort, label]) =>
      this.checkbox(label, sortsOf(rules).includes(sort), (rules, isOn) => {
        const others = sortsOf(rules).filter((other) => other !== sort);
        setRule(rules, "is", [...others, ...(isOn ? [sort] : [])].join(" "));
      }),
    );
    const flags = Object.entries(FLAGS).map(([name, label]) =>
      this.checkbox(label, rules[name] === true, (rules, isOn) => setRule(rules, name, isOn)),
    );
    return [...sorts, ...flags];
  }

  /** @param {Rules} rules */
  cost(rules) {
    const input = html("input", { type: "number", min: 0, max: HIGHEST_COST, value: rules.cost ?? "" });
    input.addEventListener("input", () => {
      const cost = input.value === "" ? "" : input.valueAsNumber;
      if (input.validity.valid) this.edit((rules) => setRule(rules, "cost", cost), input);
    });
    return html("label", { class: "field" }, "Cost", input);
  }

  /**
   * @param {string} label
   * @param {string} name
   * @param {Rules} rules
   */
  pose(label, name, rules) {
    const value = wordsOf(rules[name]).join(" ");
    const input = html("input", { value, placeholder: "lying, top=3", autocapitalize: "off" });
    input.addEventListener("input", () => this.edit((rules) => setRule(rules, name, input.value.trim()), input));
    return html("label", { class: "field" }, label, input);
  }

  /**
   * @param {string} label
   * @param {Record<string, string>} choices
   * @param {string} chosen
   * @param {(rules: Rules, value: string) => void} set
   */
  menu(label, choices, chosen, set) {
    const select = html("select", { "aria-label": label });
    select.append(...Object.entries(choices).map(([value, text]) => html("option", { value }, text)));
    select.value = chosen;
    select.addEventListener("change", () => this.edit((rules) => set(rules, select.value), select));
    return html("label", { class: "field" }, label, select);
  }

  /**
   * @param {string} label
   * @param {boolean} isOn
   * @param {(rules: Rules, isOn: boolean) => void} set
   */
  checkbox(label, isOn, set) {
    const input = html("input", { type: "checkbox" });
    input.checked = isOn;
    input.addEventListener("change", () => this.edit((rules) => set(rules, input.checked), input));
    return html("label", {}, input, label);
  }
}
