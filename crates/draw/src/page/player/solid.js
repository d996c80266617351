// Draws the piece. A point is [x, y, z] in squares: east, south and up.

import { slab, svg } from "./dom.js";

/** @import { Part } from "./types.js" */

/** @typedef {(point: number[]) => number[]} Motion */

/** Each face of the unit cube as a corner and two edges: top, bottom, north, south, east, west. */
// biome-ignore format: a table
const FACES = [
  [[0, 0, 1], [1, 0, 0], [0, 1, 0]],
  [[0, 0, 0], [0, 1, 0], [1, 0, 0]],
  [[0, 0, 0], [1, 0, 0], [0, 0, 1]],
  [[0, 1, 0], [0, 0, 1], [1, 0, 0]],
  [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
  [[0, 0, 0], [0, 0, 1], [0, 1, 0]],
];
/** Which cells of a 3 x 3 grid hold the pips of each number. */
const PIPS = [[], [4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const OUTLINE = "#1b2f5e";
const BLUE = "#2563d9";
/** The gap between a box and the edges of its squares. */
const INSET = 0.07;

/**
 * The box round a part, as its least corner and its sides.
 * @param {Part} part
 */
export function boxOf({ x, y, solid }) {
  const rows = 1 + Math.max(...solid.squares.map(([row]) => row));
  const cols = 1 + Math.max(...solid.squares.map(([, col]) => col));
  return { corner: [x, y, 0], sides: [cols, rows, solid.height ?? 0] };
}

/**
 * Tips points over the bottom edge of a part that lies toward `way`.
 * @param {Part} part
 * @param {number[]} way
 * @param {number} turn 1 is a whole roll.
 * @returns {Motion}
 */
export function tipping(part, way, turn) {
  const { corner, sides } = boxOf(part);
  const axis = way[0] ? 0 : 1;
  const sign = way[axis];
  const edge = corner[axis] + (sign > 0 ? sides[axis] : 0);
  const cos = Math.cos((turn * Math.PI) / 2);
  const sin = Math.sin((turn * Math.PI) / 2);
  return (point) => {
    const ahead = (point[axis] - edge) * sign;
    const moved = [...point];
    moved[axis] = edge + sign * (ahead * cos + point[2] * sin);
    moved[2] = point[2] * cos - ahead * sin;
    return moved;
  };
}

/**
 * @param {number[]} to
 * @param {number[]} from
 */
function difference(to, from) {
  return to.map((value, axis) => value - from[axis]);
}

/**
 * How much light falls on the face with these edges, from -1 to 1.
 * @param {number[]} p
 * @param {number[]} q
 */
function lightOn([px, py, pz], [qx, qy, qz]) {
  const normal = [py * qz - pz * qy, pz * qx - px * qz, px * qy - py * qx];
  return (normal[2] - 0.45 * normal[0]) / Math.hypot(...normal);
}

/**
 * One face of a box, if it is turned to the viewer, who is above and a little to the south-east.
 * @param {Part} part
 * @param {number} face
 * @param {number[][]} corners
 * @param {number} lean How far a unit of height shifts a point up the page.
 */
function drawFace({ solid, isIdle }, face, corners, lean) {
  const flat = corners.map(([x, y, z]) => [x - z * lean * 0.55, y - z * lean]);
  const across = difference(flat[1], flat[0]);
  const along = difference(flat[3], flat[0]);
  if (across[0] * along[1] - across[1] * along[0] <= 1e-6) return [];

  const light = lightOn(difference(corners[1], corners[0]), difference(corners[3], corners[0]));
  const saturation = isIdle ? 14 : 76;
  const fill = solid.pips ? `hsl(220 45% ${85 + 14 * light}%)` : `hsl(220 ${saturation}% ${44 + 17 * light}%)`;
  const transform = `matrix(${[across, along, flat[0]]})`;
  const pips = (PIPS[solid.pips?.[face] ?? 0] ?? []).map((cell) => {
    const cx = 0.24 + 0.26 * (cell % 3);
    const cy = 0.24 + 0.26 * Math.floor(cell / 3);
    return svg("circle", { cx, cy, r: 0.095, fill: OUTLINE, transform });
  });
  return [svg("polygon", { points: flat.join(" "), fill, stroke: OUTLINE, "stroke-width": 0.025 }), ...pips];
}

/**
 * @param {Part} part
 * @param {number} tallest
 * @param {Motion} move
 */
function drawBox(part, tallest, move) {
  const { corner, sides } = boxOf(part);
  const lean = Math.min(part.solid.pips ? 0.4 : 0.26, 0.56 / tallest);
  return FACES.flatMap(([origin, across, along], face) => {
    const place = (/** @type {number} */ u, /** @type {number} */ v) =>
      corner.map((least, axis) => {
        const inset = axis < 2 ? INSET : 0;
        const share = origin[axis] + u * across[axis] + v * along[axis];
        return least + inset + share * (sides[axis] - 2 * inset);
      });
    const corners = [place(0, 0), place(1, 0), place(1, 1), place(0, 1)];
    return drawFace(part, face, corners.map(move), lean);
  });
}

/** @param {Part} part */
function drawCounter({ x, y }) {
  const cx = x + 0.5;
  return [
    svg("circle", { cx, cy: y + 0.53, r: 0.36, fill: OUTLINE }),
    svg("circle", { cx, cy: y + 0.46, r: 0.36, fill: BLUE }),
    svg("circle", { cx, cy: y + 0.46, r: 0.2, fill: "#6c9af0" }),
  ];
}

/**
 * The shapes of a part.
 * @param {Part} part
 * @param {number} tallest The greatest height of any pose.
 * @param {Motion} move Rolls a box.
 * @returns {SVGElement[]}
 */
export function drawPart(part, tallest, move = (point) => point) {
  const { squares, height } = part.solid;
  const [cols, rows] = boxOf(part).sides;
  if (height && squares.length === rows * cols) return drawBox(part, tallest, move);
  if (squares.length === 1 && rows * cols === 1) return drawCounter(part);
  return squares.map(([row, col]) => slab(part.x + col, part.y + row, { fill: BLUE }));
}
