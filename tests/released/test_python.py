"""The public surface of the Python package in release 0.1.0, which every later version keeps."""

import json
import subprocess
import sys
from fractions import Fraction
from importlib import metadata, resources
from pathlib import Path

import pytest

import piecewalk

FILES = Path(__file__).parent / "files"
ROLLING_BLOCK = {"piece": "block:1x1x3", "board": "4x5", "start": (3, 0), "goal": [2, 4]}


def test_every_name_is_exported():
    functions = {"check", "count", "distances", "formula", "reach", "solve", "table", "verify"}
    answers = {"Answer", "Count", "Distances", "Formula", "Reach", "Report", "Solution", "Table", "Verdict"}
    errors = {"Error", "InputError", "LimitError"}
    assert functions | answers | errors <= set(piecewalk.__all__)
    assert isinstance(piecewalk.__version__, str)
    assert resources.files("piecewalk").joinpath("py.typed").is_file()


@pytest.mark.parametrize(
    ("child", "parent"),
    [
        (piecewalk.Verdict, piecewalk.Answer),
        (piecewalk.Solution, piecewalk.Verdict),
        (piecewalk.Report, piecewalk.Solution),
        (piecewalk.Reach, piecewalk.Answer),
        (piecewalk.Count, piecewalk.Reach),
        (piecewalk.Distances, piecewalk.Answer),
        (piecewalk.Table, piecewalk.Answer),
        (piecewalk.Formula, piecewalk.Answer),
        (piecewalk.Error, Exception),
        (piecewalk.InputError, piecewalk.Error),
        (piecewalk.InputError, ValueError),
        (piecewalk.LimitError, piecewalk.Error),
    ],
)
def test_classes_keep_their_parents(child, parent):
    assert issubclass(child, parent)


def test_solve_gives_a_route_that_verify_accepts():
    answer = piecewalk.solve(**ROLLING_BLOCK)
    assert isinstance(answer, piecewalk.Solution)
    assert answer.value == 3
    assert answer.json["value"] == "3"
    assert answer.holds is True
    assert answer.reason is None
    assert isinstance(answer.engine, str)
    assert str(answer)
    assert repr(answer)

    verdict = piecewalk.verify(answer.route, shortest=True, **ROLLING_BLOCK)
    assert isinstance(verdict, piecewalk.Verdict)
    assert verdict.value == 3


def test_no_route_is_an_answer():
    answer = piecewalk.solve(piece="wazir", map=["S#", "#G"])
    assert (answer.value, answer.route, answer.holds) == (None, None, True)
    assert isinstance(answer.reason, str)


def test_a_bad_route_is_a_failed_claim():
    verdict = piecewalk.verify(route=["R", "R"], **ROLLING_BLOCK)
    assert (verdict.value, verdict.holds) == (None, False)
    assert isinstance(verdict.reason, str)


def test_solve_goes_on_from_the_moves_played():
    answer = piecewalk.solve(played=["R"], no_route=True, **ROLLING_BLOCK)
    assert (answer.value, answer.route) == (2, None)


@pytest.mark.parametrize(
    ("keys", "moves"),
    [
        ({"piece": "knight", "board": "8x8", "start": "a1", "goal": "h8", "engine": "reference"}, 6),
        ({"piece": "wazir", "board": "3x3", "origin": 1, "goal": (1, 3), "blocked": {(1, 2), (2, 2)}}, 6),
        ({"piece": "wazir", "goal": range(1, 3), "blocked": "0,1", "board": None}, 3),
        ({"piece": "wazir", "goal": (10**18, "1e18-1"), "timeout": 600.5, "max_memory": "1GiB"}, 2 * 10**18 - 1),
        ({"piece": "wazir", "map": "S./.#", "periodic": True, "goal": (1e3, 1001)}, 2001),
        ({"piece": "knight", "directions": iter([(1, 2), (2, 1)]), "goal": (3, 3), "max_memory": 2**30}, 2),
        ({"piece": "block:1x1x2", "start_pose": "1x2x1", "end_pose": ["standing"], "goal": (0, 2)}, 1),
        ({"piece": "block:1x1x2", "board": "4x4", "avoid": ["2x1x1"], "goal": (3, 0)}, 5),
        ({"piece": FILES / "pieces/gaits.toml", "goal": (2, 3)}, 2),
        ({"level": FILES / "foreign/poj3322.txt", "input_format": "poj3322", "pick": 2}, 3),
    ],
)
def test_the_keywords_of_every_question(keys, moves):
    assert piecewalk.solve(**keys).value == moves


@pytest.mark.parametrize(
    ("keys", "number"),
    [
        ({"piece": "knight", "within": 10**18}, 13999999999999999994000000000000000005),
        ({"piece": "knight", "distance": 2}, 32),
        ({"piece": "knight", "length": 2, "modulus": 10}, 3),
        ({"piece": "block:1x1x2", "within": 1, "states": True}, 5),
    ],
)
def test_reach(keys, number):
    answer = piecewalk.reach(**keys)
    assert isinstance(answer, piecewalk.Reach)
    assert answer.value == number


@pytest.mark.parametrize(
    ("keys", "number"),
    [
        ({"piece": "wazir", "length": 100}, 4**100),
        ({"piece": "knight", "board": "8x8", "goal": (7, 7), "shortest": True, "modulus": 100}, 8),
        ({"piece": "die", "directions": "UR", "goal": (-4, 4), "end_pose": "top=1", "avoid_between": "top=1"}, 12),
    ],
)
def test_count(keys, number):
    answer = piecewalk.count(**keys)
    assert isinstance(answer, piecewalk.Count)
    assert (answer.value, answer.listed) == (number, [])


def test_count_lists_routes():
    keys = {"piece": "wazir", "directions": "DR", "goal": (1, 1)}
    assert sorted(piecewalk.count(list=2, **keys).listed) == ["D R", "R D"]


def test_distances():
    answer = piecewalk.distances(piece="knight", board="3x3")
    assert isinstance(answer, piecewalk.Distances)
    assert answer.value == [[0, 3, 2], [3, None, 1], [2, 1, 4]]


def test_table():
    answer = piecewalk.table("solve", ["r=0..1", "c=0..2"], piece="ferz", goal=("r", "c"))
    assert isinstance(answer, piecewalk.Table)
    assert answer.value == [[0, None, 2], [None, 1, None]]


@pytest.mark.parametrize(("file", "holds"), [("values.txt", True), ("wrong.txt", False)])
def test_table_is_compared_with_a_file(file, holds):
    answer = piecewalk.table(of="reach", over="n=0..2", piece="king", within="n", expect=FILES / "lists" / file)
    assert (answer.value, answer.holds) == ([1, 9, 25], holds)


def test_formula_as_polynomials():
    answer = piecewalk.formula("reach", piece="knight", within="n", emit="python")
    assert isinstance(answer, piecewalk.Formula)
    assert (answer.kind, answer.period, answer.valid_from) == ("quasi-polynomial", 1, 4)
    assert answer.polynomials == [[Fraction(5), Fraction(-6), Fraction(14)]]
    assert all(isinstance(term, Fraction) for term in answer.polynomials[0])
    assert answer.exceptions == {0: 1, 1: 9, 2: 41, 3: 109}
    for text in (answer.value, answer.status, answer.generating_function):
        assert isinstance(text, str)

    emitted = {}
    exec(answer.code, emitted)
    assert [emitted["f"](n) for n in range(6)] == [1, 9, 41, 109, 205, 325]


def test_formula_with_a_class_that_has_no_route():
    assert piecewalk.formula("solve", piece="ferz", goal=("n", 0)).polynomials == [[0, 1], None]


def test_formula_as_a_recurrence():
    answer = piecewalk.formula(of="count", piece="wazir", board="1x4", length="n")
    assert (answer.kind, answer.period, answer.polynomials, answer.code) == ("recurrence", None, [], None)
    assert answer.json["coefficients"] == ["1", "1"]


def test_check_reports_and_exports(tmp_path):
    level = FILES / "levels/claims.toml"
    hints = tmp_path / "hints.json"
    report = piecewalk.check(level=level, unique=True, export=hints)
    assert isinstance(report, piecewalk.Report)
    assert (report.value, report.routes, report.faults, report.holds) == (4, 1, [], True)
    assert piecewalk.verify(report.route, level=str(level)).value == 4
    assert json.loads(hints.read_text())["par"] == 4


def test_check_finds_a_fault():
    report = piecewalk.check(level=FILES / "levels/false-unique.toml")
    assert (report.routes, len(report.faults), report.holds) == (2, 1, False)


def test_pictures():
    answer = piecewalk.solve(**ROLLING_BLOCK)
    for kind, mark in {"svg": b"<svg", "png": b"PNG", "html": b"<html", "text": b"S"}.items():
        assert mark in answer.draw(kind=kind)
    assert answer.draw() == answer.draw("svg")
    # A notebook calls this to show the answer.
    assert "<svg" in answer._repr_svg_()


@pytest.mark.parametrize("keys", [{"within": -1}, {"within": 1e18}, {"within": object()}, {"nonesuch": 1}])
def test_bad_input_is_refused(keys):
    with pytest.raises(piecewalk.InputError):
        piecewalk.reach(piece="king", board="3x3", **keys)


def test_too_little_memory_is_a_limit():
    with pytest.raises(piecewalk.LimitError):
        piecewalk.distances(piece="knight", board="2000x2000", max_memory="1KiB")


def test_the_package_has_the_command():
    assert "piecewalk" in metadata.entry_points(group="console_scripts").names
    command = [sys.executable, "-m", "piecewalk", "verify", "--piece", "wazir", "--route", "1,1", "--value"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (1, "-1\n")
