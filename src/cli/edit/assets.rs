//! The page's files, compiled into the program.

use piecewalk_draw::page;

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
        "" => ("text/html", include_str!("page/index.html").into()),
        "editor.js" => ("text/javascript", page::linked(player.chain(MODULES))),
        "editor.css" => ("text/css", STYLES.concat()),
        _ => return None,
    })
}
