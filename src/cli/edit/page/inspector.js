// The form that shows one tile's rules and its links.

import { html } from "../../../../crates/draw/src/page/player/dom.js";
import { SPELLINGS, tileName } from "./brush.js";
import { byId } from "./elements.js";
import { destinations, EFFECTS, wire, wordsOf } from "./pad.js";

/** @import { Pad } from "./pad.js" */
/** @import { Rules, Spelling } from "./types.js" */

/** @typedef {(edit: (rules: Rules) => void, field: HTMLElement) => void} EditRules */

const WIRINGS = { "": "Not linked", toggle: "Toggle it", on: "Turn it on", off: "Turn it off" };
const MARKS = [
  { name: "start", label: "Start" },
  { name: "goal", label: "Goal" },
];
/** A tile of these sorts has no floor, and so no other rule. */
const FLOORLESS = ["none", "pit"];
const HIGHEST_NUMBER = 1_000_000_000;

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
    if (wordsOf(rules.is).some((sort) => FLOORLESS.includes(sort))) return;
    const more = html("details", {}, html("summary", {}, "More rules"));
    // A field stands in the open if the tile has a rule of its kind.
    const labels = SPELLINGS.filter(({ name }) => name in rules).map(({ label }) => label);
    for (const spelling of SPELLINGS.filter(({ field }) => field !== null)) {
      const field = spelling.form === "number" ? this.number(spelling, rules) : this.words(spelling, rules);
      (labels.includes(spelling.label) ? form : more).append(field);
    }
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
    const ownSorts = SPELLINGS.filter(({ name, form }) => form === "sort" && !FLOORLESS.includes(name));
    const sorts = [...MARKS, ...ownSorts].map(({ name: sort, label }) =>
      this.checkbox(label, sortsOf(rules).includes(sort), (rules, isOn) => {
        const others = sortsOf(rules).filter((other) => other !== sort);
        setRule(rules, "is", [...others, ...(isOn ? [sort] : [])].join(" "));
      }),
    );
    const flags = SPELLINGS.filter(({ form }) => form === "flag").map(({ name, label }) =>
      this.checkbox(label, rules[name] === true, (rules, isOn) => setRule(rules, name, isOn)),
    );
    return [...sorts, ...flags];
  }

  /**
   * @param {Spelling} spelling
   * @param {Rules} rules
   */
  number({ name, field }, rules) {
    const input = html("input", { type: "number", min: 0, max: HIGHEST_NUMBER, value: rules[name] ?? "" });
    input.addEventListener("input", () => {
      const value = input.value === "" ? "" : input.valueAsNumber;
      if (input.validity.valid) this.edit((rules) => setRule(rules, name, value), input);
    });
    return html("label", { class: "field" }, field ?? name, input);
  }

  /**
   * @param {Spelling} spelling
   * @param {Rules} rules
   */
  words({ name, field, first }, rules) {
    const value = wordsOf(rules[name]).join(" ");
    const input = html("input", { value, placeholder: String(first), autocapitalize: "off" });
    input.addEventListener("input", () => this.edit((rules) => setRule(rules, name, input.value.trim()), input));
    return html("label", { class: "field" }, field ?? name, input);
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
