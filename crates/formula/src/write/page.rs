//! Lines of code with their indentation.

use piecewalk_text::words::wrapped;

const INDENT: &str = "    ";
pub const WIDTH: usize = 100;
/// A longer table drops the space after each comma, to stay within a judge's limit on source.
const SPACIOUS_ENTRIES: usize = 400;

#[derive(Default)]
pub struct Page {
    text: String,
    depth: usize,
}

impl Page {
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += &INDENT.repeat(self.depth);
        self.text += line.as_ref();
        self.text.push('\n');
    }

    /// Leaves one empty line, except at the top.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// A fixed passage between empty lines.
    pub fn passage(&mut self, text: &str) {
        self.gap();
        self.line(text.trim_end());
        self.gap();
    }

    pub fn indented(&mut self, fill: impl FnOnce(&mut Self)) {
        self.depth += 1;
        fill(self);
        self.depth -= 1;
    }

    pub fn fits(&self, line: &str) -> bool {
        self.depth * INDENT.len() + line.len() <= WIDTH
    }

    /// Wraps the text, with `mark` before each line.
    pub fn comment(&mut self, mark: &str, text: &str) {
        let words = text.split_whitespace().map(|word| format!(" {word}"));
        for line in self.wrapped(words, mark.len()) {
            self.line(format!("{mark}{line}"));
        }
    }

    /// Entries between an opening and a closing text, on as few lines as they need.
    pub fn list(&mut self, open: &str, entries: &[String], close: &str) {
        self.list_with(comma(entries.len()), open, entries, close);
    }

    /// Rows that each stand between `brackets`.
    pub fn rows(&mut self, open: &str, rows: &[Vec<String>], brackets: [&str; 2], close: &str) {
        let comma = comma(rows.iter().map(Vec::len).sum());
        self.line(open);
        self.indented(|page| {
            for (number, row) in rows.iter().enumerate() {
                // PARI allows no comma after the last.
                let after = if number + 1 < rows.len() { "," } else { "" };
                page.list_with(comma, brackets[0], row, &format!("{}{after}", brackets[1]));
            }
        });
        self.line(close);
    }

    fn list_with(&mut self, comma: &str, open: &str, entries: &[String], close: &str) {
        let joined = entries.join(comma);
        let whole = format!("{open}{joined}{close}");
        if self.fits(&whole) {
            return self.line(whole);
        }
        self.line(open);
        self.indented(|page| {
            for line in page.wrapped(joined.split_inclusive(comma).map(String::from), 0) {
                page.line(line.trim_end());
            }
        });
        self.line(close);
    }

    fn wrapped(&self, pieces: impl Iterator<Item = String>, margin: usize) -> Vec<String> {
        let room = WIDTH.saturating_sub(self.depth * INDENT.len() + margin);
        wrapped(pieces, "", |line, piece| line.len() + piece.len() <= room)
    }

    pub fn finish(self) -> String {
        self.text.trim_end().into()
    }
}

fn comma(entries: usize) -> &'static str {
    if entries > SPACIOUS_ENTRIES {
        ","
    } else {
        ", "
    }
}

pub fn numerals(entries: &[i128]) -> Vec<String> {
    entries.iter().map(i128::to_string).collect()
}

pub fn rows_of_numerals(rows: &[Vec<i128>]) -> Vec<Vec<String>> {
    rows.iter().map(|row| numerals(row)).collect()
}
