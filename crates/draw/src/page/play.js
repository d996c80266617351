
// Plays the level by following the graph of its states. No rule of the game is known here.

const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const board = byId("board");
// A piece with moves other than the four directions is aimed at a square.
const isAimed = game.words.some((word) => !WAYS[word] && word !== "swap");
const tallest = Math.max(...game.poses.map((solid) => solid.height ?? 1));
const NAMES = { U: "up", D: "down", L: "left", R: "right", swap: "swap cubes" };
const KEYS = { ArrowUp: "U", ArrowDown: "D", ArrowLeft: "L", ArrowRight: "R", w: "U", s: "D", a: "L", d: "R" };
const MOVE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 150;

let path = []; // The exits taken so far.
let advice = null; // The exit that the hint shows.
let cursor = null; // The square that the arrow keys aim at.
let isHelped = false;
let replayTimer = null;
let frame = null;

function state(number) {
  const [pose, squares, setting, left, links] = game.states[number];
  const part = (index) => ({ y: squares[2 * index], x: squares[2 * index + 1], solid: game.poses[pose] ?? CUBE, isIdle: index > 0 });
  const exits = links.flatMap((word, index) => (index % 2 ? [] : { word: game.words[word], to: links[index + 1] }));
  return { parts: pose === null ? [part(0), part(1)] : [part(0)], bridges: game.settings[setting], left, exits };
}

const now = () => state(path.at(-1)?.to ?? 0);
const isMove = (exit) => exit.word !== "swap";
const landing = (exit) => state(exit.to).parts[0];
const counted = (count) => `${count} move${count === 1 ? "" : "s"}`;

// The first exit of a shortest way to the goal. If the active cube has none, the other one has.
function bestExit({ left, exits }) {
  if (!left) return null;
  return exits.find((exit) => isMove(exit) && state(exit.to).left === left - 1) ?? exits.find((exit) => !isMove(exit));
}

function notice({ left }, moves) {
  const where = game.fenced ? " within the part of the board shown" : "";
  if (left === 0) {
    const verdict = moves === game.par ? "That is par." : `Par is ${game.par}.`;
    return ["won", `${isHelped ? "Reached the goal" : "Solved"} in ${counted(moves)}. ${verdict}`];
  }
  if (game.par === null) return ["lost", `No route reaches the goal${where}.`];
  if (left === null) return ["lost", `The goal can no longer be reached${where}. Undo or restart.`];
  if (advice) return ["", `Hint: ${NAMES[advice.word] ?? "the marked square"}. ${counted(left)} to go.`];
  if (path.length) return ["", ""];
  const how = isAimed ? "Tap a marked square, or aim with the arrow keys and press Enter." : "Use the arrow keys, swipe, or tap beside the piece.";
  return ["", `Reach the green ${byId("notice").dataset.goal}. ${how}`];
}

function drawMarks({ exits, left }) {
  const dot = ({ x, y }) => shape("circle", { cx: x + 0.5, cy: y + 0.5, r: 0.14, class: "target" });
  const glow = ({ x, y, solid }) => solid.squares.map(([row, col]) => slab(x + col, y + row, { class: "hint" }));
  byId("marks").replaceChildren(
    ...(advice ? glow(landing(advice)) : []),
    ...(isAimed && left !== 0 ? exits.map(landing).map(dot) : []),
    ...(cursor ? [slab(cursor.x, cursor.y, { class: "cursor" })] : []),
  );
}

// Draws the piece a `share` of the way through the move `word`, from the state `before`.
function drawPiece(before, word, share) {
  const after = now(), parts = share < 1 ? before.parts : after.parts;
  const drawn = (part) => {
    if (share >= 1 || part.isIdle) return drawPart(part, tallest);
    if (part.solid.height && WAYS[word]) return drawPart(part, tallest, tipping(part, WAYS[word], share));
    const { x, y } = after.parts[0];
    return drawPart({ ...part, x: part.x + (x - part.x) * share, y: part.y + (y - part.y) * share }, tallest);
  };
  byId("piece").replaceChildren(...[...parts].sort((a, b) => a.y - b.y || a.x - b.x).flatMap(drawn));
}

function show(before, word) {
  const current = now(), moves = path.filter(isMove).length, began = performance.now();
  [byId("notice").className, byId("notice").textContent] = notice(current, moves);
  byId("moves").textContent = moves;
  byId("moves").classList.toggle("over", game.par !== null && moves > game.par);
  byId("undo").disabled = byId("restart").disabled = !path.length;
  byId("hint").disabled = !current.left;
  byId("swap").disabled = current.parts.length < 2;
  byId("replay").firstChild.textContent = replayTimer ? "Stop" : "Solution";
  for (const button of document.querySelectorAll("[data-word]")) button.classList.toggle("advised", button.dataset.word === advice?.word);
  for (const bridge of board.querySelectorAll("[data-bridge]")) bridge.classList.toggle("on", current.bridges.includes(Number(bridge.dataset.bridge)));
  drawMarks(current);
  cancelAnimationFrame(frame);
  (function animate() {
    const share = before && MOVE_MS ? (performance.now() - began) / MOVE_MS : 1;
    drawPiece(before, word, share);
    if (share < 1) frame = requestAnimationFrame(animate);
  })();
}

function take(exit) {
  const before = now();
  path.push(exit);
  advice = cursor = null;
  show(isMove(exit) ? before : null, exit.word);
}

// Whatever the player does ends a replay.
function interrupt() {
  clearInterval(replayTimer);
  replayTimer = null;
}

function play(isWanted) {
  const { exits, left } = now(), exit = left !== 0 && exits.find(isWanted);
  interrupt();
  if (exit) return take(exit);
  show();
  if (left !== 0) byId("piece").animate({ opacity: [1, 0.55, 1] }, MOVE_MS * 1.5);
}

const playWord = (word) => play((exit) => exit.word === word);
const playTo = ({ x, y }) => play((exit) => landing(exit).x === x && landing(exit).y === y);

function rewind(length) {
  interrupt();
  path = path.slice(0, Math.max(length, 0));
  advice = cursor = null;
  isHelped &&= path.length > 0;
  show();
}

const actions = {
  undo: () => rewind(path.findLastIndex(isMove)),
  restart: () => rewind(0),
  hint() {
    interrupt();
    // Asking twice makes the move.
    if (advice) return take(advice);
    advice = bestExit(now());
    isHelped = true;
    show();
  },
  replay() {
    if (replayTimer || byId("replay").disabled) return rewind(path.length);
    const next = () => (game.replay.length ? now().exits.find((exit) => exit.to === game.replay[path.length + 1]) : bestExit(now()));
    rewind(0);
    isHelped = true;
    replayTimer = setInterval(() => {
      const exit = next();
      if (exit) take(exit);
      else rewind(path.length);
    }, 380);
    show();
  },
};

function aim([across, down]) {
  const { x, y } = cursor ?? now().parts[0], { width, height } = board.viewBox.baseVal;
  const within = (value, side) => Math.max(0, Math.min(value, Math.floor(side / 100) - 1));
  cursor = { x: within(x + across, width), y: within(y + down, height) };
  interrupt();
  show();
}

const wordToward = (x, y) => (Math.abs(x) > Math.abs(y) ? (x > 0 ? "R" : "L") : y > 0 ? "D" : "U");

function tap(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(byId("piece").getScreenCTM().inverse());
  if (isAimed) return playTo({ x: Math.floor(x), y: Math.floor(y) });
  // How far the tap lies outside each part, along each axis.
  const [active, idle] = now().parts.map(boxOf).map(({ corner, sides }) =>
    [x, y].map((at, axis) => at - Math.max(corner[axis], Math.min(at, corner[axis] + sides[axis]))));
  if (idle?.every((gap) => gap === 0)) playWord("swap");
  else if (active.some((gap) => gap !== 0)) playWord(wordToward(...active));
}

// Otherwise a quick swipe starts an unseen fling, and Chromium spends the next tap on stopping it.
board.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });

let press = null;
board.addEventListener("pointerdown", (event) => {
  press = event.button === 0 ? event : null;
  board.setPointerCapture(event.pointerId);
});
board.addEventListener("pointerup", (event) => {
  if (press?.pointerId !== event.pointerId) return;
  const x = event.clientX - press.clientX, y = event.clientY - press.clientY;
  press = null;
  if (isAimed || Math.hypot(x, y) < 24) tap(event);
  else playWord(wordToward(x, y));
});

addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key, word = KEYS[key];
  const action = { z: "undo", u: "undo", Backspace: "undo", r: "restart", h: "hint", p: "replay" }[key];
  if (event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
  if (word && isAimed) aim(WAYS[word]);
  else if (word) playWord(word);
  else if (action) actions[action]();
  else if (cursor && (key === "Enter" || key === " ")) playTo(cursor);
  else if (key === " " && !byId("swap").disabled) playWord("swap");
  else return;
  event.preventDefault();
});

for (const button of document.querySelectorAll("button")) {
  button.addEventListener("click", () => (button.dataset.word ? playWord(button.dataset.word) : actions[button.id]()));
}
byId("par").textContent = game.par ?? "none";
byId("pad").hidden = isAimed;
byId("swap").hidden = !game.words.includes("swap");
byId("replay").disabled = game.par === null && game.replay.length < 2;
// Squares are drawn no larger than 96 pixels.
board.style.maxWidth = `${board.viewBox.baseVal.width * 0.96}px`;
show();
