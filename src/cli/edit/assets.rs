//! The page's files, compiled into the program.

use piecewalk_draw::page;

use super::symbols;

/// The content of the page's element that is to hold the rules.
const NO_SPELLINGS: &str = ">[]<";

/// Each after those that it imports. They share one scope with the player's modules.
const MODULES: [&str; 10] = [
    include_str!("page/elements.js"),
    include_str!("page/server.js"),
    include_str!("page/pad.js"),
    include_str!("page/draft.js"),
    include_str!("page/board.js"),
    include_str!("page/brush.js"),
    include_str!("page/inspector.js"),
    include_str!("page/report.js"),
    include_str!("page/levels.js"),
    include_str!("page/main.js"),
];

const STYLES: [&str; 5] = [
    page::STYLE,
    include_str!("page/frame.css"),
    include_str!("page/panels.css"),
    include_str!("page/board.css"),
    include_str!("page/phone.css"),
];

/// A file's media type and its text.
pub fn file(name: &str) -> Option<(&'static str, String)> {
    let player = page::MODULES.into_iter().map(|(_, source)| source);
    Some(match name {
        "" => {
            let spellings = symbols::spellings().to_string();
            (
                "text/html",
                include_str!("page/index.html").replace(NO_SPELLINGS, &format!(">{spellings}<")),
            )
        }
        "editor.js" => ("text/javascript", page::linked(player.chain(MODULES))),
        "editor.css" => ("text/css", STYLES.concat()),
        _ => return None,
    })
}
