"use strict";
// Drives one tab of headless Chromium over its debugging pipe, so that no package and no port is needed.

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { pathToFileURL } = require("node:url");

const FLAGS = [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
  "--disable-component-update", "--disable-sync", "--remote-debugging-pipe",
];
const PATIENCE_MS = 60_000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

class Tab {
  /** Uncaught exceptions, logged errors and requests for anything but local data. */
  faults = [];
  #child;
  #session;
  #calls = new Map();
  #sent = 0;

  static async launch(profile) {
    const tab = new Tab();
    const flags = [...FLAGS, `--user-data-dir=${profile}`, ...(process.getuid() === 0 ? ["--no-sandbox"] : [])];
    tab.#child = spawn("chromium", [...flags, "about:blank"], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    await once(tab.#child, "spawn");
    let unread = "";
    tab.#child.stdio[4].setEncoding("utf8").on("data", (chunk) => {
      const messages = (unread + chunk).split("\0");
      unread = messages.pop();
      messages.forEach((message) => tab.#hear(JSON.parse(message)));
    });
    const { targetId } = await tab.send("Target.createTarget", { url: "about:blank" });
    tab.#session = (await tab.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Runtime", "Log", "Network"]) await tab.send(`${domain}.enable`);
    return tab;
  }

  #hear({ id, result, error, method, params }) {
    this.#calls.get(id)?.(result, error);
    if (method === "Runtime.exceptionThrown") this.faults.push(params.exceptionDetails.exception.description);
    if (method === "Log.entryAdded" && params.entry.level === "error") this.faults.push(params.entry.text);
    if (method === "Network.requestWillBeSent" && !/^(file|data):/.test(params.request.url)) this.faults.push(params.request.url);
  }

  send(method, params = {}) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`Chromium did not answer ${method}`)), PATIENCE_MS);
      this.#calls.set(++this.#sent, (result, error) => {
        clearTimeout(timer);
        error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result);
      });
      this.#child.stdio[3].write(`${JSON.stringify({ id: this.#sent, method, params, sessionId: this.#session })}\0`);
    });
  }

  async value(expression) {
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression, returnByValue: true });
    if (exceptionDetails) throw new Error(`${expression}: ${exceptionDetails.exception.description}`);
    return result.value;
  }

  async until(expression) {
    for (const deadline = Date.now() + PATIENCE_MS; !(await this.value(expression)); await pause(25)) {
      if (Date.now() > deadline) throw new Error(`never true: ${expression}`);
    }
  }

  async open(file, { phone = false, dark = false } = {}) {
    const [width, height] = phone ? [375, 667] : [1100, 800];
    await this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: phone });
    await this.send("Emulation.setTouchEmulationEnabled", { enabled: phone });
    await this.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: dark ? "dark" : "light" }] });
    await this.value("window.isStale = true");
    await this.send("Page.navigate", { url: pathToFileURL(file).href });
    await this.until("!window.isStale && document.readyState === 'complete'");
  }

  async press(key) {
    for (const type of ["keyDown", "keyUp"]) await this.send("Input.dispatchKeyEvent", { type, key });
  }

  /** A tap at one point, or a swipe through several. */
  async touch(first, ...rest) {
    await this.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [first] });
    for (const point of rest) await this.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [point] });
    await this.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  async click(point) {
    for (const type of ["mousePressed", "mouseReleased"]) {
      await this.send("Input.dispatchMouseEvent", { type, ...point, button: "left", clickCount: 1 });
    }
  }

  async close() {
    const exited = once(this.#child, "exit");
    // Chromium shuts down when its pipe closes.
    this.#child.stdio[3].end();
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), 10_000);
    if (this.#child.exitCode === null && this.#child.signalCode === null) await exited;
    clearTimeout(timer);
  }
}

module.exports = { Tab };
