//! Streams of text in UTF-8 or UTF-16, read as UTF-8.

use std::io::{self, BufRead, BufReader, Read};

const BUFFER_BYTES: usize = 1 << 16;

/// Tells UTF-16 by its mark, or by a zero byte beside the first character. A mark is dropped.
pub struct Decoded<R> {
    reader: BufReader<R>,
    encoding: Encoding,
    /// Decoded bytes that were not yet handed out, last first.
    pending: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Encoding {
    Unknown,
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

pub fn decoded<R: Read>(reader: R) -> BufReader<Decoded<R>> {
    let reader = BufReader::with_capacity(BUFFER_BYTES, reader);
    let decoded = Decoded {
        reader,
        encoding: Encoding::Unknown,
        pending: Vec::new(),
    };
    BufReader::with_capacity(BUFFER_BYTES, decoded)
}

impl<R: Read> Decoded<R> {
    fn detect(&mut self) -> io::Result<()> {
        let (encoding, mark) = match self.reader.fill_buf()? {
            [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8, 3),
            [0xff, 0xfe, ..] => (Encoding::Utf16(u16::from_le_bytes), 2),
            [0xfe, 0xff, ..] => (Encoding::Utf16(u16::from_be_bytes), 2),
            [1..=255, 0, ..] => (Encoding::Utf16(u16::from_le_bytes), 0),
            [0, 1..=255, ..] => (Encoding::Utf16(u16::from_be_bytes), 0),
            _ => (Encoding::Utf8, 0),
        };
        self.encoding = encoding;
        self.reader.consume(mark);
        Ok(())
    }

    /// Decodes what has arrived, without waiting for more than one character.
    fn refill(&mut self, unit_of: fn([u8; 2]) -> u16) -> io::Result<()> {
        let damaged = || {
            io::Error::new(
                io::ErrorKind::InvalidData,
                "this is damaged UTF-16; save it as UTF-8",
            )
        };
        let mut units = Vec::new();
        let mut wants_more = !self.reader.fill_buf()?.is_empty();
        while wants_more {
            let mut pair = [0; 2];
            self.reader.read_exact(&mut pair).map_err(|_| damaged())?;
            units.push(unit_of(pair));
            let is_half = (0xd800..0xdc00).contains(&unit_of(pair));
            wants_more = is_half || self.reader.buffer().len() >= 2 && units.len() < BUFFER_BYTES;
        }
        self.pending = String::from_utf16(&units)
            .map_err(|_| damaged())?
            .into_bytes();
        self.pending.reverse();
        Ok(())
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if matches!(self.encoding, Encoding::Unknown) {
            self.detect()?;
        }
        let Encoding::Utf16(unit_of) = self.encoding else {
            return self.reader.read(into);
        };
        if self.pending.is_empty() {
            self.refill(unit_of)?;
        }
        let count = into.len().min(self.pending.len());
        into[..count].fill_with(|| self.pending.pop().unwrap_or_default());
        Ok(count)
    }
}
