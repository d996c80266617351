"""Prints the table that sets piecewalk beside scipy and networkx: a knight across a board with 5% holes.

Each is given the board as a boolean array, and builds what it needs from that.
"""

import time
from collections.abc import Callable

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array

import piecewalk

Board = NDArray[np.bool_]


def leaps(floor: Board) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The two ends of every knight's move, each once."""
    side = len(floor)
    numbers = np.where(floor, np.arange(side * side, dtype=np.int32).reshape(side, side), -1)
    padded = np.pad(numbers, 2, constant_values=-1)
    ends = np.stack([padded[2 + r :, 2 + c :][:side, :side] for r, c in [(1, -2), (1, 2), (2, -1), (2, 1)]], axis=-1)
    legal = floor[..., None] & (ends >= 0)
    return np.broadcast_to(numbers[..., None], ends.shape)[legal], ends[legal]


def with_piecewalk(floor: Board) -> int | None:
    rows = [row.tobytes().decode() for row in np.where(floor, np.uint8(ord(".")), np.uint8(ord("#")))]
    return piecewalk.solve(piece="knight", map=rows, goal=(len(floor) - 1, len(floor) - 1)).value


def with_scipy(floor: Board) -> int:
    sources, targets = leaps(floor)
    graph = csr_array((np.ones(len(sources)), (sources, targets)), shape=(floor.size, floor.size))
    _, parents = csgraph.breadth_first_order(graph, 0, directed=False)
    square, moves = floor.size - 1, 0
    while square > 0:
        square, moves = parents[square], moves + 1
    return moves


def with_networkx(floor: Board) -> int:
    graph = nx.Graph(zip(*(ends.tolist() for ends in leaps(floor)), strict=True))
    return int(nx.shortest_path_length(graph, 0, floor.size - 1))


def timed(solver: Callable[[Board], int | None], floor: Board) -> tuple[int | None, float]:
    """The answer, and the least time of up to five runs."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 3:
        start = time.perf_counter()
        moves = solver(floor)
        times.append(time.perf_counter() - start)
    return moves, min(times)


def main() -> None:
    print("| Board | piecewalk | scipy `csgraph` | networkx |\n|---|---|---|---|")
    for side in (256, 1024, 4096):
        floor = np.random.default_rng(1).random((side, side)) >= 0.05
        floor[:8, :8] = floor[-8:, -8:] = True
        expected, ours = timed(with_piecewalk, floor)
        cells = [f"{side} x {side}", f"{ours * 1000:.2g} ms" if ours < 0.01 else f"{ours * 1000:.0f} ms"]
        for solver in (with_scipy, with_networkx):
            if solver is with_networkx and side > 1024:
                cells.append("not run")
                continue
            moves, seconds = timed(solver, floor)
            assert moves == expected
            cells.append(f"{seconds * 1000:.0f} ms ({seconds / ours:.0f}x)")
        print("| " + " | ".join(cells) + " |")


if __name__ == "__main__":
    main()
