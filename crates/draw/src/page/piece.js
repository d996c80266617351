"use strict";
// Draws the piece. A point is [x, y, z] in squares: east, south and up.

const WAYS = { U: [0, -1], D: [0, 1], L: [-1, 0], R: [1, 0] };
const CUBE = { squares: [[0, 0]], height: 1, pips: null };
// Each face of the unit cube as a corner and two edges: top, bottom, north, south, east, west.
const FACES = [
  [[0, 0, 1], [1, 0, 0], [0, 1, 0]], [[0, 0, 0], [0, 1, 0], [1, 0, 0]],
  [[0, 0, 0], [1, 0, 0], [0, 0, 1]], [[0, 1, 0], [0, 0, 1], [1, 0, 0]],
  [[1, 0, 0], [0, 1, 0], [0, 0, 1]], [[0, 0, 0], [0, 0, 1], [0, 1, 0]],
];
// Which cells of a 3 x 3 grid hold the pips of each number.
const PIPS = [[], [4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

function shape(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

const slab = (x, y, attributes) => shape("rect", { x: x + 0.08, y: y + 0.08, width: 0.84, height: 0.84, rx: 0.12, ...attributes });

// The box round a part, as its least corner and its sides.
function boxOf({ x, y, solid }) {
  const side = (axis) => 1 + Math.max(...solid.squares.map((square) => square[axis]));
  return { corner: [x, y, 0], sides: [side(1), side(0), solid.height] };
}

// Tips points over the bottom edge of a part that lies toward `way`; a `turn` of 1 is a whole roll.
function tipping(part, way, turn) {
  const axis = way[0] ? 0 : 1, sign = way[axis], { corner, sides } = boxOf(part);
  const edge = corner[axis] + (sign > 0 ? sides[axis] : 0);
  const cos = Math.cos(turn * Math.PI / 2), sin = Math.sin(turn * Math.PI / 2);
  return (point) => {
    const ahead = (point[axis] - edge) * sign, moved = [...point];
    moved[axis] = edge + sign * (ahead * cos + point[2] * sin);
    moved[2] = point[2] * cos - ahead * sin;
    return moved;
  };
}

// The faces of a box that the viewer sees, from above and a little to the south-east.
function box({ corner, sides }, { pips, isIdle, tallest, move }) {
  const lean = Math.min(pips ? 0.4 : 0.26, 0.56 / tallest);
  return FACES.flatMap(([origin, across, along], face) => {
    const place = (u, v) => move(corner.map((least, axis) => {
      const inset = axis < 2 ? 0.07 : 0;
      return least + inset + (origin[axis] + u * across[axis] + v * along[axis]) * (sides[axis] - 2 * inset);
    }));
    const [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]].map(([u, v]) => place(u, v));
    const flat = ([x, y, z]) => [x - z * lean * 0.55, y - z * lean];
    const [from, u, v] = [flat(a), flat(b), flat(d)].map((point, index) => point.map((value, axis) => value - (index ? flat(a)[axis] : 0)));
    if (u[0] * v[1] - u[1] * v[0] <= 1e-6) return [];
    const [p, q] = [b, d].map((point) => point.map((value, axis) => value - a[axis]));
    const normal = [0, 1, 2].map((axis) => p[(axis + 1) % 3] * q[(axis + 2) % 3] - p[(axis + 2) % 3] * q[(axis + 1) % 3]);
    const light = (normal[2] - 0.45 * normal[0]) / Math.hypot(...normal);
    const fill = pips ? `hsl(220 45% ${85 + 14 * light}%)` : `hsl(220 ${isIdle ? 14 : 76}% ${44 + 17 * light}%)`;
    const points = [a, b, c, d].map(flat).join(" "), transform = `matrix(${[u, v, from]})`;
    const pip = (cell) => shape("circle", { cx: 0.24 + 0.26 * (cell % 3), cy: 0.24 + 0.26 * Math.floor(cell / 3), r: 0.095, fill: "#1b2f5e", transform });
    return [shape("polygon", { points, fill, stroke: "#1b2f5e", "stroke-width": 0.025 }), ...(PIPS[pips?.[face]] ?? []).map(pip)];
  });
}

// The shapes of a part: the whole piece, or one cube. It rolls if `move` is given.
function drawPart(part, tallest, move = (point) => point) {
  const { x, y, solid, isIdle } = part, { squares, height, pips } = solid, whole = boxOf(part);
  if (height && squares.length === whole.sides[0] * whole.sides[1]) return box(whole, { pips, isIdle, tallest, move });
  if (squares.length > 1) return squares.map(([row, col]) => slab(x + col, y + row, { fill: "#2563d9" }));
  const disc = (rise, r, fill) => shape("circle", { cx: x + 0.5, cy: y + 0.5 - rise, r, fill });
  return [disc(-0.03, 0.36, "#1b2f5e"), disc(0.04, 0.36, "#2563d9"), disc(0.04, 0.2, "#6c9af0")];
}
