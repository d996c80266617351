// Starts the editor, and does in it what a designer does.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { folder, program } from "./harness.js";
import { text } from "./pages.js";

export const WIDE = { width: 1280, height: 800 };

/** A new folder with these files in it. */
export function folderWith(files = {}) {
  const path = mkdtempSync(join(folder, "levels-"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(path, name), content);
  return path;
}

export async function serve(path, ...flags) {
  const server = spawn(program, ["edit", path, "--no-open", ...flags], { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit");
  const [address] = await once(createInterface(server.stdout), "line");
  return { address, stop: () => server.kill() && ended };
}

/** Runs a test with the editor open on a path. */
export async function editing(page, path, test, screen = WIDE) {
  const server = await serve(path);
  try {
    await page.setViewport(screen);
    await page.goto(server.address);
    await page.waitForSelector("#tools svg");
    await test(server);
    // A page that outlived its server would log the loss as an error.
    await page.goto("about:blank");
  } finally {
    await server.stop();
  }
}

/** The headline, once every search has ended. */
export async function verdict(page) {
  await page.waitForSelector("#editor[data-stage=done]");
  return text(page, "#par");
}

export function untilText(page, selector, pattern) {
  const matches = (selector, source) => new RegExp(source).test(document.querySelector(selector).textContent);
  return page.waitForFunction(matches, { polling: 20 }, selector, pattern.source);
}

/** Where the middle of a square is on the screen. */
export function pointOf(page, [row, col]) {
  const locate = (sheet, row, col) => {
    const { x, y } = new DOMPoint(100 * col + 50, 100 * row + 50).matrixTransform(sheet.getScreenCTM());
    return [Math.round(x), Math.round(y)];
  };
  return page.$eval("#board > svg", locate, row, col);
}

/** Drags the mouse from one square to another, with a tool of the palette or else the present one. */
export async function paint(page, tool, from, to = from) {
  if (tool) await page.click(`[data-tool="${tool}"]`);
  await page.mouse.move(...(await pointOf(page, from)));
  await page.mouse.down();
  await page.mouse.move(...(await pointOf(page, to)));
  await page.mouse.up();
}

export async function chord(page, modifier, key) {
  await page.keyboard.down(modifier);
  await page.keyboard.press(key);
  await page.keyboard.up(modifier);
}

export async function save(page) {
  await page.click("#save");
  await untilText(page, "#saved", /^Saved/);
}
