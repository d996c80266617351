//! Other people's grids.

use super::support::Given;

const NUMBERS: Given = Given::legend("0=none 1=floor -1=fragile 2=start 10=goal");
const DIGITS: Given = Given::legend("0=none 1=floor 2=start 3=goal");
const WIDE: Given = Given {
    cell_width: 2,
    ..Given::legend("XX=floor II=start GG=goal 7=fragile")
};

#[test]
fn a_grid_of_numbers_is_the_same_however_it_was_saved() {
    for text in [
        "2 1 0\n-1 1 10",
        " 2   1   0\n-1   1  10\n",
        "2,1,0\n-1,1,10",
        "2,  1, 0, \n-1, 1, 10,\n,,\n",
        "sep=;\r\n\"2\";\"1\";\"0\"\r\n\"-1\";\"1\";\"10\"\r\n",
        "2\t1\t\n−1\t1\t10",
        "2.0 1.0 0.0\n-1.000e+00 1. 1.0e+01",
        "The first maze\n\n2,1,0,0\n-1,1,10,0",
        "[[2, 1, 0], [-1, 1, 10]]",
        "[[\"2\", \"1\", null], [\"-1\", 1.0, 10]]",
        "[[2, 1], [-1, 1, 10]]",
        "[\"2 1 0\", \"-1 1 10\"]",
        "{\"size\": [2, 3], \"tags\": [\"easy\"], \"cells\": [[2, 1, 0], [-1, 1, 10]]}",
        "map = [[2, 1, 0], [-1, 1, 10]]",
        "map = '''\n 2 1  0\n-1 1 10\n'''",
    ] {
        let drawn = NUMBERS.drawn(text);
        assert!(
            ["S.#/!.G", "S.##/!.G#"].contains(&&*drawn),
            "{text}\n{drawn}"
        );
    }
}

#[test]
fn spaces_between_digits_are_gaps_or_holes_as_the_rows_show() {
    for (text, drawn) in [
        ("210\n113", "S.#/..G"),
        ("2 1 0\n1 1 3", "S.#/..G"),
        ("2  1  0\n1  1  3", "S.#/..G"),
        ("2   1   0\n1   1   3", "S.#/..G"),
        ("2   1\n1 1 3", "S#./..G"),
        ("21 11\n11113", "S.#../....G"),
        ("2\n11\n13", "S#/../.G"),
        (",1,2\n1,1,1\n3,1,1", "#.S/.../G.."),
        // A level file is read literally unless it is all numbers.
        ("map = ['2 . 3', '. . .']", "S#.#G/.#.#."),
    ] {
        assert_eq!(DIGITS.drawn(text), drawn, "{text}");
    }
    let first_release = "map = ['1 1', '1 1']\n[tiles]\n1 = { is = 'floor' }";
    assert_eq!(Given::NOTHING.drawn(first_release), ".#./.#.");
}

#[test]
fn cells_may_have_a_width() {
    assert_eq!(WIDE.drawn("  XXII\n 77 GG   \n\nXX"), "#.S/!!G/###/.##");
    assert_eq!(WIDE.drawn("map = ['    ', 'II7 ']"), "##/S!");
    WIDE.refuses("XXII\nXXG", "file:2:3", "no whole number of cells");
    // A row of unknown letters is not dropped as a title.
    WIDE.refuses("ABCDEF\nIIGG", "file:1:1", "--legend \"AB=? CD=? EF=?\"");
    let no_width = Given::legend("..=floor SS=start");
    no_width.refuses("SS..\n....", "legend", "give `cell_width`");
}

#[test]
fn a_legend_makes_a_bare_map_of_any_file() {
    for (legend, text, drawn) in [
        ("0=floor 1=none B=fragile X=goal", "B01\n00X", "!.#/..G"),
        ("#=floor .=none", "S#.\n.#G", "S.#/#.G"),
        ("o=floor ==none", "So=o\noo=G", "S.#./..#G"),
        ("space=floor", "#S \n   \n#G#", "#S./.../#G#"),
        (",=floor [=none", "[S,\n,,G", "#S./..G"),
        (
            "wall = none, road=floor;me=start",
            "wall road\nme   road",
            "#./S.",
        ),
    ] {
        assert_eq!(Given::legend(legend).drawn(text), drawn, "{legend}");
    }
    let below_header = Given {
        skip_lines: Some(2),
        ..DIGITS
    };
    assert_eq!(
        below_header.drawn("name = \"x\"\n2 3\n2 1 0\n1 1 3"),
        "S.#/..G"
    );
    below_header.refuses("a\nb\n2 1\n1 7", "file:4:3", "`7` is not a symbol");
    below_header.refuses("2 1\n1 3\n", "file", "lower `skip_lines`");
}

#[test]
fn a_faulty_legend_is_refused() {
    for (legend, cause) in [
        ("0=floor 1=none 0=ice", "`0` is named twice"),
        ("0=flor", "did you mean `floor`"),
        ("0=floor ice 1=none", "`ice 1` is not a symbol"),
        ("0", "has no meaning"),
        ("0=", "a word is missing"),
        ("0=none,ice", "combines with nothing"),
        ("0=pit,start", "combines with nothing"),
    ] {
        Given::legend(legend).refuses("S.G", "legend", cause);
    }
    let in_level = "map = 'S.G'\nlegend = 'a=ice a=pit'";
    Given::NOTHING.refuses(in_level, "file:2:1", "named twice");
}

#[test]
fn what_could_be_read_in_two_ways_is_refused() {
    for (text, place, cause) in [
        ("2 3\n2 1 0\n1 1 3", "file:1:1", "`skip_lines` 1"),
        ("1 1\n0\n2,1,0\n1,1,3\n,,", "file:1:1", "`skip_lines` 2"),
        ("2 3\n2101\n1131", "file:1:1", "`skip_lines` 1"),
        ("2 1 1\n\n1 1 3", "file:2:1", "blank line"),
        ("2 1 1\n1 12 3", "file:2:3", "`12` is not a symbol"),
        ("2 1 1\n1 1.5 3", "file:2:3", "`1.5` is not a symbol"),
        ("about 2,1,1\n1,1,3", "file:1:1", "several symbols"),
        (
            "{\"a\": [[1]],\n\"b\": [[2, 3]]}",
            "file:2:6",
            "both `a` and `b`",
        ),
        ("{\"a\": [[1]],\n\"a\": [[2]]}", "file:2:6", "given twice"),
        ("[1, 2, 3]", "file:1:2", "not a grid"),
        ("[[1, [2]]]", "file:1:6", "not a symbol"),
        ("[[1, 2],\n [3, 1]", "file:2:7", "not valid JSON"),
    ] {
        DIGITS.refuses(text, place, cause);
    }
    let words = Given::legend("XX=floor II=start");
    words.refuses("XX XX\n   II XX", "file:2:1", "blank cells");
    DIGITS.refuses("2 1 1\n1 1 3\n1 1", "file:3:1", "has 2 cells");
    DIGITS.refuses("2,1,1\n1,3\n1,1,1", "file:2:1", "has 2 cells");
}

#[test]
fn a_grid_that_needs_a_legend_is_taken_for_no_other_format() {
    let legend = "--legend \"0=? 1=?\"";
    for (text, cure) in [
        ("0110\n0001", legend),
        ("0 1\n1 0", legend),
        ("2 6\n0 1 1 0 0 1\n1 0 0 0 1 1", "`legend`"),
        ("0,-1\n10,2", "--legend \"-1=? 0=? 2=? 10=?\""),
        ("{\"grid\": [[0, 1], [1, 0]]}", legend),
        ("{\"level\": 1}", "no member of it is a grid"),
    ] {
        let message = Given::NOTHING.levels(text).unwrap_err().to_string();
        assert!(message.contains(cure), "{message}");
        assert!(!message.contains("codewars"), "{message}");
    }
}

#[test]
fn a_file_with_the_sign_of_one_format_may_be_in_another() {
    for text in ["type one\nS.G", "Three\n1 1 1 1 1 1\nB 1 1 1 1 X", "..G\nS"] {
        assert!(Given::NOTHING.drawn(text).contains('G'), "{text}");
    }
}

#[test]
fn a_map_is_limited_by_its_squares_and_not_its_side() {
    let text = format!("S{}G", ".".repeat(999_998));
    let map = Given::NOTHING.level(&text).map.unwrap();
    assert_eq!((map.rows(), map.cols()), (1, 1_000_000));
    assert!((0..map.cols()).all(|col| map.kind(0, col).is_some()));
    assert_eq!(map.goals[0].col, 999_999);
}

#[test]
fn a_header_as_long_as_the_rows_is_refused_until_the_user_decides() {
    let skipping = |lines| Given {
        skip_lines: Some(lines),
        ..DIGITS
    };
    for (text, sign) in [
        ("2 3 0\n2 1 1\n1 1 3", "gives the size"),
        ("3,2,1\n2,1,1\n1,1,3", "gives the size"),
        ("2\n211\n113", "gives the size"),
        ("0,1,2\n2,1,1\n1,1,3", "numbers the columns"),
        ("123\n211\n113", "numbers the columns"),
    ] {
        DIGITS.refuses(text, "file:1:1", sign);
        assert_eq!(skipping(1).drawn(text), "S../..G");
        assert!(skipping(0).drawn(text).ends_with("/S../..G"), "{text}");
    }
    DIGITS.refuses(",0,1\n0,2,1\n1,1,3", "file:1:1", "number the others");
}

#[test]
fn a_title_is_skipped_unless_it_could_be_a_row() {
    for title in [
        "Maze",
        "about.",
        "#Level",
        "Level 1!",
        "Stage #3",
        "one,two,three",
    ] {
        assert_eq!(
            Given::NOTHING.drawn(&format!("{title}\nS,.,.,.\n.,.,.,G")),
            "S.../...G"
        );
    }
    for text in [
        "NaN,NaN,NaN\nS,.,.\n.,.,G",
        "lava,lava\nS,.,.\n.,.,G",
        "#abc#\n#S.G#",
        ".abcd\nS.....G",
    ] {
        let message = Given::NOTHING.levels(text).unwrap_err().to_string();
        assert!(message.contains("a title or a damaged row"), "{message}");
    }
}

#[test]
fn blank_squares_at_an_edge_are_noticed() {
    for (text, has_margin) in [
        ("S. \n.G", true),
        ("S.\n.G\n  ", true),
        ("S,.,\n.,G,", true),
        ("map = ['S. ']", true),
        ("S.#\n.G \n\n", false),
        ("The maze  \n\nS . \n. G ", false),
        ("map = ['S.', '']", false),
    ] {
        assert_eq!(
            Given::NOTHING.level(text).has_blank_margin,
            has_margin,
            "{text}"
        );
    }
}
