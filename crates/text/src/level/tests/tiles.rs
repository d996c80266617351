//! Tile rules, in a level and shared.

use piecewalk_core::math::square::Square;
use piecewalk_core::model::tile::{Rule, Switch};

use super::support::{Given, assert_survives_writing};
use crate::key::Key;
use crate::level::Level;

fn rules(level: &Level, col: i128) -> Vec<Rule> {
    let map = level.map.as_ref().unwrap();
    let square = Square::new(0, col);
    let kind = map.kind_at(square).or(map.pit_at(square)).unwrap();
    map.kinds[kind].tile.rules.clone()
}

fn in_first_row<const N: usize>(cols: [i128; N]) -> [Square; N] {
    cols.map(|col| Square::new(0, col))
}

#[test]
fn rules_combine() {
    let level = Given::NOTHING.level(
        r#"map = "ScOTUxSGG."
        cost = { U = 2 }
        [tiles]
        S = { is = "start", ice = true }
        c = { needs = "top=4", collect = true }
        O = { is = "pit" }
        T = { teleport = "U", cost = 0 }
        U = { ice = false }
        x = { is = ["goal", "fragile"], crumbles = true }"#,
    );
    assert_eq!(rules(&level, 0), [Rule::Ice]);
    assert_eq!(
        rules(&level, 1),
        [Rule::Collect, Rule::Needs("top=4".into())]
    );
    assert_eq!(rules(&level, 2), [Rule::Pit]);
    assert_eq!(
        rules(&level, 3),
        [Rule::Teleport(Square::new(0, 4)), Rule::Price(0)]
    );
    assert_eq!(rules(&level, 4), []);
    assert_eq!(rules(&level, 5), [Rule::Fragile, Rule::Crumbles]);
    let map = level.map.as_ref().unwrap();
    assert_eq!(map.starts, in_first_row([0, 6]));
    assert_eq!(map.goals, in_first_row([5, 7, 8]));
    assert_eq!(level.keys[&Key::Cost], "U:2");
    assert_survives_writing(&level, "");
}

#[test]
fn a_split_names_its_squares_by_symbol_or_by_place() {
    for split in ["['x', 'G']", "[[1, 3], 'G']", "'1,3 1,5'", "'x G'"] {
        let text =
            format!("origin = 1\nmap = 'SPx.G'\n[tiles]\nx = {{}}\nP = {{ split = {split} }}");
        let level = Given::NOTHING.level(&text);
        assert_eq!(
            rules(&level, 1),
            [Rule::Split(in_first_row([2, 4]))],
            "{split}"
        );
        assert_survives_writing(&level, split);
    }
}

#[test]
fn a_faulty_tile_is_refused_at_its_line() {
    let others = "U = {}\nb = { bridge = 'on' }\nO = { is = 'pit' }\n\
        x = { crumbles = true }\nP = { split = ['S', 'G'] }";
    for (map, rule, cause) in [
        ("STG", "teleport = 'U'", "not on the map"),
        ("STUUG", "teleport = 'U'", "both 0,2 and 0,3"),
        ("STbG", "teleport = 'b'", "a bridge"),
        ("STOG", "teleport = 'O'", "a pit"),
        ("STxG", "teleport = 'x'", "a crumbling tile"),
        ("ST#G", "teleport = '#'", "no floor"),
        ("STG", "teleport = [0, 2]", "names the symbol"),
        ("STUG", "split = ['U', 'G']", "side by side"),
        ("STG", "split = [[0, 0], [0, 9]]", "row 0, column 9"),
        ("STG", "split = ['S']", "two squares"),
        ("SPTG", "ice = true", "a level that splits"),
        ("SPTG", "is = 'pit'", "a level that splits"),
        ("SPTG", "collect = true", "a level that splits"),
        ("SPTG", "crumbles = true", "a level that splits"),
        ("SPTUG", "teleport = 'U'", "a level that splits"),
        ("STG", "is = 'pit', ice = true", "combines with nothing"),
        ("STG", "is = 'ice'", "ice = true"),
        ("STG", "pit = true", "is = \"pit\""),
        ("STG", "ice = 'yes'", "true or false"),
        ("STG", "cost = -1", "negative"),
        ("STG", "cost = 1000000001", "the limit is 10^9"),
        ("STG", "cost = 1.5", "a whole number"),
        ("STG", "on = ['b']", "goes with `switch`"),
        ("STG", "switch = 'soft', on = ['b']", "not on the map"),
        ("STG", "switch = 'soft', on = ['U']", "no bridge"),
        ("STG", "colect = true", "did you mean `collect`"),
    ] {
        let text = format!("map = '{map}'\n[tiles]\nT = {{ {rule} }}\n{others}");
        Given::NOTHING.refuses(&text, "file:3:1", cause);
    }
}

#[test]
fn a_rule_that_we_lack_gets_no_suggestion() {
    for rule in [
        "lava", "key", "door", "oneway", "slide", "spin", "coin", "color", "spike",
    ] {
        let text = format!("map = 'STG'\n[tiles]\nT = {{ {rule} = true }}");
        let message = Given::NOTHING.refuses(&text, "file:3:1", "the rules are");
        assert!(!message.contains("did you mean"), "{message}");
    }
}

#[test]
fn a_map_may_use_a_part_of_the_shared_tiles() {
    let game = Given {
        tiles: "[tiles]
            a = { bridge = 'off' }
            b = { bridge = 'on' }
            A = { switch = 'soft', toggle = ['a', 'b'] }
            P = { split = [[7, 7], [9, 9]] }
            T = { teleport = 'U' }
            '~' = { ice = true }",
        ..Given::NOTHING
    };
    let level = game.level("SAb~G");
    let switch = Switch {
        heavy: false,
        effects: vec![(0, None)],
    };
    assert_eq!(rules(&level, 1), [Rule::Switch(switch)]);
    assert_eq!(rules(&level, 2), [Rule::Bridge { bit: 0, on: true }]);
    assert_survives_writing(&level, "");
    game.refuses("STG", "tiles:6:13", "not on the map");

    let with_legend = Given {
        legend: "~=collect",
        ..game
    };
    assert_eq!(rules(&with_legend.level("S~G"), 1), [Rule::Collect]);
    let own = "map = 'S~G'\n[tiles]\n'~' = { cost = 2 }";
    assert_eq!(rules(&with_legend.level(own), 1), [Rule::Price(2)]);
}
