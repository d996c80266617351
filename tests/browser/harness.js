// Runs tests in each browser, through puppeteer. `tests/browser/run` sets the environment.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before, describe, it } from "node:test";
import puppeteer from "puppeteer-core";

/** The piecewalk binary. */
export const program = process.env.PIECEWALK;
/** A folder that is removed when the tests end. */
export const folder = mkdtempSync(join(tmpdir(), "piecewalk-browser-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

const PATIENCE_MS = 180_000;
const LOCAL = /^(file:|data:|blob:|about:|http:\/\/127\.0\.0\.1[:/])/;

function onPath(...names) {
  const paths = process.env.PATH.split(delimiter).flatMap((place) => names.map((name) => join(place, name)));
  return paths.find(existsSync) ?? assert.fail(`${names[0]} is not on the PATH`);
}

const LAUNCH_OPTIONS = {
  chromium: () => ({
    executablePath: onPath("chromium"),
    pipe: true,
    // Chromium's sandbox does not start as root.
    args: ["--disable-gpu", "--disable-quic", "--disable-component-update"].concat(
      process.getuid?.() === 0 ? ["--no-sandbox"] : [],
    ),
  }),
  firefox: () => ({ browser: "firefox", executablePath: onPath("firefox-esr", "firefox") }),
};

/** @param {string} name `chromium` or `firefox`. */
export function launch(name) {
  return puppeteer.launch({ ...LAUNCH_OPTIONS[name](), timeout: PATIENCE_MS });
}

/** Gives a test a new page, and fails it on any error in the page or any request to a network. */
async function withPage(browser, test, name) {
  const page = await browser.newPage();
  const faults = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => LOCAL.test(request.url()) || faults.push(request.url()));
  try {
    await test(page, { browser: name, faults });
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}

/**
 * @param {string} title
 * @param {Record<string, (page: import("puppeteer-core").Page, context: {browser: string, faults: string[]}) => Promise<void>>} tests
 * A test that expects faults takes them out of `faults`.
 */
export function inBrowsers(title, tests) {
  const chosen = Object.entries(tests).filter(([name]) => new RegExp(process.env.ONLY ?? "").test(name));
  if (chosen.length === 0) return;
  for (const name of process.env.BROWSERS.split(" ")) {
    describe(`${title} in ${name}`, () => {
      let browser;
      before(async () => {
        browser = await launch(name);
      });
      after(() => browser?.close());
      for (const [description, test] of chosen) {
        it(description, () => withPage(browser, test, name));
      }
    });
  }
}
