//! Whole pictures, in every format.

use std::sync::Arc;

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::tally::{DistanceGrid, Tally};
use piecewalk_core::engine::{Unit, explorer};
use piecewalk_core::math::square::Square;
use piecewalk_core::model::board::Board;
use piecewalk_core::model::goal::Goal;
use piecewalk_core::model::route::Route;
use piecewalk_core::rules::compiled::Compiled;
use piecewalk_core::rules::problem::Problem;
use piecewalk_text::level::levels;
use piecewalk_text::route::route;
use piecewalk_text::source::Source;

use super::{Overlay, Picture, Scene, colour, render};
use crate::testing::{open, setup};

fn scene(problem: Problem, goal: Option<Square>, overlay: Overlay) -> Scene {
    Scene {
        caption: "caption".into(),
        goal: goal.map(Goal::from),
        overlay,
        ..Scene::new(problem)
    }
}

fn along(route: Route) -> Overlay {
    Overlay::Route { route, from: None }
}

fn bytes(scene: &Scene, picture: Picture) -> Vec<u8> {
    render(std::slice::from_ref(scene), picture, &Budget::default()).unwrap()
}

fn routed(piece: &str, area: &str, text: &str) -> Scene {
    scene(
        open(piece, area, Square::default()),
        None,
        along(route(text).unwrap()),
    )
}

fn solved(piece: &str, text: &str) -> Scene {
    let level = levels(&Source::new("level.toml", text), None)
        .unwrap()
        .remove(0);
    let map = level.map.unwrap();
    let (start, goal) = (
        map.starts.first().copied().unwrap(),
        map.goals
            .first()
            .copied()
            .or(map.starts.first().copied())
            .unwrap(),
    );
    let board = Board::drawn(map.clone());
    let problem = Problem::new(Arc::new(Compiled::new(setup(piece), false)), board, start);
    let route = explorer::solve(&problem, &goal.into(), &Budget::default())
        .unwrap()
        .and_then(|solution| solution.route);
    Scene {
        title: level.title,
        ..scene(problem, Some(goal), route.map_or(Overlay::Reachable, along))
    }
}

fn heat_map(piece: &str, area: &str, moves: u128) -> Scene {
    let (problem, budget) = (open(piece, area, Square::default()), Budget::default());
    let mut tally = Tally::new(Unit::Squares)
        .with_field(DistanceGrid::new(problem.window(moves), &budget).unwrap());
    explorer::explore(&problem, moves, &mut tally, &budget).unwrap();
    scene(problem, None, Overlay::Distances(tally.field.unwrap()))
}

fn text(scene: &Scene, picture: Picture) -> String {
    String::from_utf8(bytes(scene, picture)).unwrap()
}

const BRIDGE: &str = r#"
title = "</script><b>\"A\" & 'B'\u001b[2J"
map = """
....###...
S..<&&.!.G
....###...
"""
[tiles]
"&" = { bridge = "off" }
"<" = { switch = "soft", on = ["&"] }
"#;

#[test]
fn the_terminal_numbers_footprints_from_the_origin() {
    let scene = Scene {
        origin: 1,
        goal: Some(Square::new(1, 3).into()),
        ..routed("block:1x1x2", "3x5", "R R D")
    };
    let expected = "   1  2  3  4  5
1  S  1  1  2  .
2  .  .  .  G  .
3  .  .  .  3  .
S start   G goal, standing   numbers: the last move to land there
";
    assert_eq!(text(&scene, Picture::Text), expected);
}

#[test]
fn colour_changes_no_character() {
    let scene = solved("block:1x1x2", BRIDGE);
    let coloured = text(&scene, Picture::Ansi);
    let pieces = coloured.split('\x1b').enumerate();
    let bare: String = pieces
        .map(|(index, piece)| {
            if index == 0 {
                piece
            } else {
                piece.split_once('m').unwrap().1
            }
        })
        .collect();
    assert_ne!(bare, coloured);
    assert!(
        bare.lines()
            .map(str::trim_end)
            .eq(text(&scene, Picture::Text).lines())
    );
}

#[test]
fn titles_and_symbols_stay_text() {
    let scene = solved("block:1x1x2", BRIDGE);
    for (picture, scripts) in [(Picture::Svg, 0), (Picture::Html, 2)] {
        let text = text(&scene, picture);
        assert!(text.contains("&#60;/script&#62;&#60;b&#62;&#34;A&#34; &#38; &#39;B&#39;"));
        assert!(text.contains(">&#60;</text>") && text.contains(">&#38;</text>"));
        assert!(!text.contains("<b>") && !text.contains('\x1b'));
        assert_eq!(text.matches("</script>").count(), scripts);
    }
    assert!(!text(&scene, Picture::Text).contains('\x1b'));
}

#[test]
fn a_split_leaves_the_footprints_of_both_cubes() {
    let level =
        "map = \"\"\"\nS..X#....G\n####......\n\"\"\"\n[tiles]\nX = { split = [[0, 5], [0, 8]] }";
    let scene = Scene {
        overlay: along(route("R R R swap L R").unwrap()),
        ..solved("block:1x1x2", level)
    };
    assert!(text(&scene, Picture::Text).contains("0  S  1  1  2  #  2 +4  4 +5  G"));
}

#[test]
fn an_illegal_route_is_drawn_as_far_as_it_goes() {
    let drawn = text(&routed("wazir", "1x3", "R R R L"), Picture::Text);
    assert!(drawn.contains("0  S  1  2\n") && drawn.contains("stops being legal after 2 moves"));
}

#[test]
fn a_heat_map_of_the_plane_is_cropped_to_what_is_reached() {
    let drawn = text(&heat_map("knight", "plane", 1), Picture::Text);
    assert!(
        drawn.starts_with("   -4 -3 -2 -1  0  1  2  3  4\n")
            && drawn.contains("-1  .  .  1  .  .  .  1  .  .\n")
    );
    assert!(drawn.contains("(part of the board)"));
}

#[test]
fn a_png_holds_the_colours_of_its_squares_with_smooth_edges() {
    for (area, moves) in [("3x3", 4), ("80x2", 80), ("81x2", 81), ("1500x2", 1500)] {
        let bytes = bytes(&heat_map("wazir", area, moves), Picture::Png);
        let mut reader = png::Decoder::new(std::io::Cursor::new(bytes))
            .read_info()
            .unwrap();
        let mut channels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut channels).unwrap();
        let seen: rustc_hash::FxHashSet<&[u8]> =
            channels.chunks(4).map(|pixel| &pixel[..3]).collect();
        assert!(
            [colour::PAPER, colour::START, colour::heat(1.0)]
                .iter()
                .all(|colour| seen.contains(&colour.0[..]))
        );
        assert!(seen.len() > 200, "{area}");
    }
}

#[test]
fn a_huge_route_is_a_small_overview_in_every_format() {
    let scene = Scene {
        goal: Some(Square::new(3, 1 << 59).into()),
        ..routed("block:1x1x2", "4x1e18", "(R R)*25e16 D D")
    };
    assert!(text(&scene, Picture::Text).contains("0 S * * * "));
    for picture in [Picture::Text, Picture::Svg, Picture::Html] {
        let text = text(&scene, picture);
        assert!(
            text.contains("overview, not to scale") && text.contains("5e17") && text.len() < 20_000
        );
    }
    assert!(text(&scene, Picture::Html).contains("too large to play"));
    assert!(bytes(&scene, Picture::Png).starts_with(b"\x89PNG"));
}

#[test]
fn a_route_is_played_up_to_the_limit_and_outlined_past_it() {
    let footprints = |moves: u32| {
        text(
            &routed("wazir", "2x2", &format!("(R L)*{}", moves / 2)),
            Picture::Text,
        )
    };
    assert!(footprints(20_000).contains("+19999") && footprints(20_002).contains("S  *"));
}

#[test]
fn a_page_is_playable_until_its_graph_is_too_large() {
    let page = |piece, area| {
        text(
            &Scene {
                goal: Some(Square::new(59, 59).into()),
                ..routed(piece, area, "")
            },
            Picture::Html,
        )
    };
    assert!(page("knight", "60x60").contains("\"par\":40,\"fenced\":false"));
    assert!(page("knight", "plane").contains("\"fenced\":true"));
    assert!(page("queen", "60x60").contains("too large to play"));
}
