// A level that is open: its sketch, its history, and its copy in the browser's storage.

import { Sketchpad } from "./sketch.js";

/** @import { Opened, Sketch } from "./types.js" */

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
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(prefix))) {
      const { file, sketch } = JSON.parse(localStorage[key]);
      const name = key.slice(prefix.length);
      drafts.set(name, new Draft(folder, name, file, sketch));
    }
  } catch {
    // Storage is forbidden. Each draft says so when it cannot be kept.
  }
  return drafts;
}

export class Draft {
  /** @type {Sketch[]} */
  past = [];
  /** @type {Sketch[]} */
  future = [];
  /** @type {unknown} */
  gesture;
  isStored = true;

  /**
   * @param {string} folder
   * @param {string} name
   * @param {Opened} file As it was opened or last saved.
   * @param {Sketch} sketch It is never changed in place.
   */
  constructor(folder, name, file, sketch = file.sketch) {
    this.key = storagePrefix(folder) + name;
    this.name = name;
    this.file = file;
    this.sketch = sketch;
  }

  get pad() {
    return new Sketchpad(this.sketch, this.file.inherited);
  }

  /** What the server needs to know of it. */
  get sent() {
    return { base: this.file.base, sketch: this.sketch };
  }

  get isSaved() {
    return this.file.disk !== null && JSON.stringify(this.sketch) === JSON.stringify(this.file.sketch);
  }

  /**
   * Tells whether the edit changed anything.
   * @param {(pad: Sketchpad) => void} edit
   * @param {unknown} [gesture] Edits in a row with the same gesture are undone together.
   */
  change(edit, gesture) {
    const pad = new Sketchpad(structuredClone(this.sketch), this.file.inherited);
    edit(pad);
    pad.tidy(this.pad);
    if (JSON.stringify(pad.sketch) === JSON.stringify(this.sketch)) return false;
    if (gesture === undefined || gesture !== this.gesture) this.past = [...this.past.slice(-MOST_UNDOS), this.sketch];
    this.future = [];
    this.gesture = gesture;
    this.sketch = pad.sketch;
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
   * @param {Sketch[]} from
   * @param {Sketch[]} to
   */
  travel(from, to) {
    const sketch = from.pop();
    if (sketch === undefined) return;
    to.push(this.sketch);
    this.gesture = undefined;
    this.sketch = sketch;
    this.store();
  }

  store() {
    try {
      if (this.isSaved) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, JSON.stringify({ file: this.file, sketch: this.sketch }));
      this.isStored = true;
    } catch {
      this.isStored = false;
    }
  }

  discard() {
    if (this.isStored) localStorage.removeItem(this.key);
  }
}
