// A level that is open: its painting, its history, and its copy in the browser's storage.

import { Pad } from "./pad.js";

/** @import { Opened, Painting } from "./types.js" */

const MOST_UNDOS = 500;

/** @param {string} folder */
const storagePrefix = (folder) => `piecewalk-edit:${folder}/`;

/**
 * The drafts of a folder that were not saved, by their names.
 * @param {string} folder
 */
export function storedDrafts(folder) {
  const prefix = storagePrefix(folder);
  /** @type {Map<string, Draft>} */
  const drafts = new Map();
  try {
    // This tab's own copy goes before one that another tab may have left.
    const stored = { ...localStorage, ...sessionStorage };
    for (const key of Object.keys(stored).filter((key) => key.startsWith(prefix))) {
      const { file, painting } = JSON.parse(stored[key]);
      const name = key.slice(prefix.length);
      drafts.set(name, Object.assign(new Draft(folder, name, file, painting), { stored: stored[key] }));
    }
  } catch {
    // Storage is forbidden. Each draft says so when it cannot be kept.
  }
  return drafts;
}

export class Draft {
  /** @type {Painting[]} */
  past = [];
  /** @type {Painting[]} */
  future = [];
  /** @type {unknown} */
  gesture;
  isStored = true;
  /** What it has last put in the storage. */
  stored = "";

  /**
   * @param {string} folder
   * @param {string} name
   * @param {Opened} file As it was opened or last saved.
   * @param {Painting} painting It is never changed in place.
   */
  constructor(folder, name, file, painting = file.painting) {
    this.key = storagePrefix(folder) + name;
    this.name = name;
    this.file = file;
    this.painting = painting;
  }

  get pad() {
    return new Pad(this.painting, this.file.inherited);
  }

  /** What the server needs to know of it. */
  get sent() {
    return { base: this.file.base, painting: this.painting };
  }

  get isSaved() {
    return this.file.disk !== null && JSON.stringify(this.painting) === JSON.stringify(this.file.painting);
  }

  /**
   * Tells whether the edit changed anything.
   * @param {(pad: Pad) => void} edit
   * @param {unknown} [gesture] Edits in a row with the same gesture are undone together.
   */
  change(edit, gesture) {
    const pad = new Pad(structuredClone(this.painting), this.file.inherited);
    edit(pad);
    pad.tidy(this.pad);
    if (JSON.stringify(pad.painting) === JSON.stringify(this.painting)) return false;
    if (gesture === undefined || gesture !== this.gesture) this.past = [...this.past.slice(-MOST_UNDOS), this.painting];
    this.future = [];
    this.gesture = gesture;
    this.painting = pad.painting;
    this.store();
    return true;
  }

  undo() {
    this.travel(this.past, this.future);
  }

  redo() {
    this.travel(this.future, this.past);
  }

  /**
   * @param {Painting[]} from
   * @param {Painting[]} to
   */
  travel(from, to) {
    const painting = from.pop();
    if (painting === undefined) return;
    to.push(this.painting);
    this.gesture = undefined;
    this.painting = painting;
    this.store();
  }

  /** One copy is the tab's own. The other outlives the tab, and is shared with any others. */
  store() {
    try {
      this.discard();
      if (!this.isSaved) {
        this.stored = JSON.stringify({ file: this.file, painting: this.painting });
        sessionStorage.setItem(this.key, this.stored);
        localStorage.setItem(this.key, this.stored);
      }
      this.isStored = true;
    } catch {
      this.isStored = false;
    }
  }

  discard() {
    if (this.stored === "") return;
    sessionStorage.removeItem(this.key);
    if (localStorage.getItem(this.key) === this.stored) localStorage.removeItem(this.key);
  }
}
