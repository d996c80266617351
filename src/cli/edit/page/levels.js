// Opens, adds, copies and saves the levels of the folder.

import { html } from "../../../../crates/draw/src/page/player/dom.js";
import { Draft, storedDrafts } from "./draft.js";
import { byId, control, dialog, sentence } from "./elements.js";
import { call } from "./server.js";

/** @import { Listing } from "./types.js" */

export class Levels {
  /** Null if the chosen file cannot be edited. */
  draft = /** @type {Draft | null} */ (null);
  name = "";
  isSaving = false;

  /**
   * @param {Listing} listing
   * @param {() => void} onOpen
   */
  constructor(listing, onOpen) {
    this.listing = listing;
    this.onOpen = onOpen;
    this.drafts = storedDrafts(listing.folder);
    control("levels").addEventListener("change", () => this.open(control("levels").value));
    byId("add").addEventListener("click", () => this.askName(null));
    byId("copy").addEventListener("click", () => this.askName(this.draft));
    byId("no-name").addEventListener("click", () => dialog("naming").close());
    byId("name").addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      byId("create").click();
    });
    byId("postpone").addEventListener("click", () => dialog("conflict").close());
    byId("add").hidden = !listing.isFolder;
    byId("copy").hidden = !listing.isFolder;
  }

  get names() {
    const { names, isFolder } = this.listing;
    const all = new Set([...names, ...(isFolder ? this.drafts.keys() : [])]);
    return [...all].sort(new Intl.Collator("en", { numeric: true }).compare);
  }

  get freeName() {
    const { names } = this;
    for (let number = names.length + 1; ; number++) {
      const name = `${String(number).padStart(2, "0")}.toml`;
      if (!names.includes(name)) return name;
    }
  }

  /** Opens the level that was open before a reload. */
  resume() {
    const last = this.names.find((name) => `#${encodeURIComponent(name)}` === location.hash);
    return this.open(last ?? this.names[0] ?? this.freeName);
  }

  /** @param {string} name */
  async open(name) {
    this.name = name;
    const [listing, file] = await Promise.all([call("list"), call("open", { name })]);
    if (name !== this.name) return;
    if ("names" in listing) this.listing = listing;
    // Unsaved work stays, whatever the file holds now. Saving it will show the conflict.
    const known = this.drafts.get(name);
    const isCurrent = known && (!known.isSaved || ("disk" in file && file.disk === known.file.disk));
    if (!isCurrent) this.drafts.delete(name);
    if (!isCurrent && "painting" in file) this.drafts.set(name, new Draft(this.listing.folder, name, file));
    this.draft = this.drafts.get(name) ?? null;
    byId("editor").hidden = this.draft === null;
    byId("unopened").hidden = this.draft !== null;
    if ("refusal" in file) byId("unopened").textContent = `${name} cannot be edited here. ${sentence(file.refusal)}`;
    history.replaceState(null, "", `#${encodeURIComponent(name)}`);
    this.show();
    this.onOpen();
  }

  /** @param {string} news It stays until the next change. */
  show(news = "") {
    const { draft } = this;
    const marked = (/** @type {string} */ name) => (this.drafts.get(name)?.isSaved === false ? `${name} •` : name);
    control("levels").replaceChildren(...this.names.map((name) => html("option", { value: name }, marked(name))));
    control("levels").value = this.name;
    document.title = `${marked(this.name)} – piecewalk`;
    for (const id of ["copy", "save", "play"]) control(id).disabled = draft === null;
    // These stay in the order of focus, which they would lose if they were disabled while they have it.
    byId("undo").ariaDisabled = String(!draft?.past.length);
    byId("redo").ariaDisabled = String(!draft?.future.length);
    const state = this.isSaving ? "Saving…" : draft?.isSaved ? "Saved" : "Not saved";
    byId("saved").textContent = draft === null ? "" : state;
    const warning = draft?.isStored === false ? "this browser keeps no copy of unsaved work, so save it often" : "";
    const told = news || warning;
    byId("news").textContent = told && sentence(told);
  }

  /** @param {Draft | null} original */
  askName(original) {
    control("name").value = this.freeName;
    byId("name-fault").textContent = "";
    byId("create").onclick = () =>
      this.create(
        control("name")
          .value.trim()
          .replace(/(\.toml)?$/, ".toml"),
        original,
      );
    dialog("naming").showModal();
    control("name").select();
  }

  /**
   * @param {string} name
   * @param {Draft | null} original
   */
  async create(name, original) {
    const blank = await call("open", { name });
    if ("refusal" in blank || blank.disk !== null || this.names.includes(name)) {
      byId("name-fault").textContent = sentence("refusal" in blank ? blank.refusal : "there is such a level already");
      return;
    }
    const file = original ? { ...original.file, disk: null } : blank;
    const draft = new Draft(this.listing.folder, name, file, original?.painting);
    draft.store();
    this.drafts.set(name, draft);
    dialog("naming").close();
    await this.open(name);
  }

  /** @param {string | null | undefined} disk What the file is believed to hold. */
  async save(disk = this.draft?.file.disk) {
    const { draft } = this;
    if (draft === null || this.isSaving) return;
    const { sent } = draft;
    this.isSaving = true;
    this.show();
    const reply = await call("save", { name: draft.name, draft: sent, disk });
    this.isSaving = false;
    if ("refusal" in reply) return this.show(`not saved: ${reply.refusal}`);
    if ("found" in reply) return this.askAboutConflict(draft, reply.found);
    draft.file = { ...draft.file, disk: reply.written, base: reply.written, painting: sent.painting };
    draft.store();
    this.show(reply.passes ? "" : `saved ${draft.name}, which has not passed the check`);
  }

  /**
   * @param {Draft} draft
   * @param {string | null} found
   */
  askAboutConflict(draft, found) {
    if (draft !== this.draft) return this.show(`not saved: ${draft.name} has changed on disk`);
    byId("overwrite").onclick = () => {
      dialog("conflict").close();
      this.save(found);
    };
    byId("reload").onclick = () => {
      dialog("conflict").close();
      draft.discard();
      this.drafts.delete(draft.name);
      this.open(draft.name);
    };
    this.show();
    dialog("conflict").showModal();
  }
}
