//! Several level files in one text, as `convert` and `generate` print them.

use std::ops::Range;

use serde::de::IgnoredAny;

/// The line above each of several level files that share one stream.
pub fn heading(number: usize) -> String {
    format!("# level {number}\n")
}

/// Where each level file stands in a text, which is all of it unless the text is a stream.
pub fn parts(text: &str) -> Vec<Range<usize>> {
    if let Some(objects) = json_objects(text) {
        return objects;
    }
    let Some(rest) = text.trim_start().strip_prefix(&heading(1)) else {
        return std::iter::once(0..text.len()).collect();
    };
    let mut parts = Vec::new();
    let mut start = text.len() - rest.len();
    while start < text.len() {
        let next = heading(parts.len() + 2);
        let length = text[start..].find(&format!("\n{next}"));
        let end = length.map_or(text.len(), |length| start + length + 1);
        parts.push(start..end);
        start = end + next.len();
    }
    parts
}

/// JSON levels simply follow one another.
fn json_objects(text: &str) -> Option<Vec<Range<usize>>> {
    if !text.trim_start().starts_with('{') {
        return None;
    }
    let mut objects = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let mut parts = Vec::new();
    let mut start = 0;
    while let Some(object) = objects.next() {
        object.ok()?;
        parts.push(start..objects.byte_offset());
        start = objects.byte_offset();
    }
    Some(parts)
}
