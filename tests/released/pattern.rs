//! Compares a JSON answer with the part of it that is held fixed.

use serde_json::Value;

/// In a pattern, this stands for any string.
pub const ANY_TEXT: &str = "<text>";

/// Whether an answer has all that the pattern has. Its objects may have further members.
pub fn fits(answer: &Value, pattern: &Value) -> bool {
    match (answer, pattern) {
        (Value::String(_), Value::String(text)) if text == ANY_TEXT => true,
        (Value::Array(items), Value::Array(patterns)) => {
            let mut pairs = items.iter().zip(patterns);
            items.len() == patterns.len() && pairs.all(|(item, pattern)| fits(item, pattern))
        }
        (Value::Object(members), Value::Object(patterns)) => {
            patterns
                .iter()
                .all(|(name, pattern)| match members.get(name) {
                    // A formula's exceptions are data, so a further one is another answer.
                    Some(member) if name == "exceptions" => member == pattern,
                    Some(member) => fits(member, pattern),
                    None => false,
                })
        }
        _ => answer == pattern,
    }
}
