//! Where a region's panels lie in memory.

use std::ops::Range;

use super::floor::Floor;
use super::kernel::{COLS, ROWS, Record, Tap};
use crate::budget::{filled, give_back};
use crate::engine::grid::lane::Lane;
use crate::error::Result;
use crate::math::square::{Offset, Rect, Square};
use crate::rules::move_table::Need;

/// Panels are numbered down each strip. Empty panels surround them, so no read needs a test.
pub struct Panelling {
    region: Rect,
    strips: usize,
    pub panels_per_strip: usize,
    /// For each band of rows, the strips that are searched.
    open: Vec<Range<usize>>,
}

/// A square's panel, its row there and its bit.
#[derive(Clone, Copy)]
pub struct PanelPlace {
    pub panel: usize,
    pub row: usize,
    pub bit: u32,
}

/// A rectangle of panels.
pub struct PanelBlock {
    bands: Range<usize>,
    strips: Range<usize>,
}

impl Panelling {
    /// The panels of a region that meet a lane.
    pub fn new(region: Rect, lane: &Lane) -> Self {
        let bands = (region.rows() as usize).div_ceil(ROWS);
        let open_strips = |band: usize| {
            let corner = region.min + Square::new((band * ROWS) as i128, 0);
            let cols = lane.cols(Rect::sized(corner, ROWS as i128, region.cols()));
            cols.start / COLS..cols.end.div_ceil(COLS)
        };
        Self {
            region,
            strips: (region.cols() as usize).div_ceil(COLS),
            panels_per_strip: bands + 1,
            open: (0..bands).map(open_strips).collect(),
        }
    }

    /// With the empty ones.
    pub fn panels(&self) -> usize {
        (self.strips + 2) * self.panels_per_strip + 1
    }

    /// The words of a strip.
    pub fn height(&self) -> usize {
        self.panels_per_strip * ROWS
    }

    /// The words of a plane. Neighbouring planes share one empty strip.
    pub fn plane(&self) -> usize {
        (self.strips + 1) * self.height()
    }

    fn panel(&self, band: usize, strip: usize) -> usize {
        (strip + 1) * self.panels_per_strip + band + 1
    }

    pub fn open_panels(&self) -> impl Iterator<Item = usize> {
        let bands = self.open.iter().cloned().enumerate();
        bands.flat_map(move |(band, strips)| strips.map(move |strip| self.panel(band, strip)))
    }

    pub fn whole(&self) -> PanelBlock {
        PanelBlock {
            bands: 0..self.open.len(),
            strips: 0..self.strips,
        }
    }

    /// The block that holds a panel, where the region is cut into blocks of this size.
    pub fn block_of(&self, panel: usize, [bands, strips]: [usize; 2]) -> PanelBlock {
        let (top, left) = self.corner(panel);
        let span =
            |at: usize, side: usize, end: usize| at / side * side..end.min((at / side + 1) * side);
        PanelBlock {
            bands: span(top / ROWS, bands, self.open.len()),
            strips: span(left / COLS, strips, self.strips),
        }
    }

    /// The panels of a block, strip by strip.
    pub fn runs(&self, block: &PanelBlock) -> impl Iterator<Item = Range<usize>> {
        let Range { start, end } = block.bands;
        let strips = block.strips.clone();
        strips.map(move |strip| self.panel(start, strip)..self.panel(end, strip))
    }

    /// The row and column of the region at which a panel begins.
    pub fn corner(&self, panel: usize) -> (usize, usize) {
        let band = panel % self.panels_per_strip - 1;
        let strip = panel / self.panels_per_strip - 1;
        (band * ROWS, strip * COLS)
    }

    pub fn rect(&self, panel: usize) -> Rect {
        let (top, left) = self.corner(panel);
        let corner = self.region.min + Square::new(top as i128, left as i128);
        Rect::sized(corner, ROWS as i128, COLS as i128)
    }

    pub fn place(&self, square: Square) -> PanelPlace {
        let (row, col) = self.region.local(square);
        PanelPlace {
            panel: self.panel(row / ROWS, col / COLS),
            row: row % ROWS,
            bit: 1 << (col % COLS),
        }
    }

    /// Reads a plane `by` away from each square.
    pub fn tap(&self, plane: usize, by: Offset) -> Tap {
        let strips = by.col.div_euclid(u32::BITS.cast_signed()) as isize;
        let words = by.row as isize + strips * self.height() as isize;
        Tap {
            at: (plane * self.plane()).wrapping_add_signed(words),
            shift: by.col.cast_unsigned() % u32::BITS,
        }
    }

    /// Writes the squares of each open panel of a block on which the needs hold. In `words`, panels
    /// are `gap` apart.
    pub fn lay(
        &self,
        floor: &Floor,
        block: &PanelBlock,
        needs: &[Need],
        words: &mut [u32],
        gap: usize,
    ) {
        // So many words of each row at a time stay in the cache.
        const BATCH: usize = 64;
        // Rows of so few words are quicker to read downward.
        const FEW_WORDS: usize = 4;
        let mut rows = None;
        for band in block.bands.clone() {
            let open = &self.open[band];
            let strips = open.start.max(block.strips.start)..open.end.min(block.strips.end);
            let height = ROWS.min(floor.rows - band * ROWS);
            // A word of a row spans two strips.
            let mut write = |word: usize, column: [u64; ROWS]| {
                for strip in (2 * word).max(strips.start)..(2 * word + 2).min(strips.end) {
                    let halves = &mut words[self.panel(band, strip) * gap..][..ROWS];
                    halves.copy_from_slice(&column.map(|bits| half(bits, strip)));
                    halves[height..].iter_mut().for_each(|below| *below = 0);
                }
            };
            let end = strips.end.div_ceil(2);
            for first in (strips.start / 2..end).step_by(BATCH) {
                let batch = first..end.min(first + BATCH);
                if batch.len() <= FEW_WORDS {
                    batch.for_each(|word| write(word, floor.column(needs, band * ROWS, word)));
                    continue;
                }
                let rows = rows.get_or_insert_with(|| Box::new([[0; BATCH]; ROWS]));
                for (row, bits) in (band * ROWS..).zip(&mut rows[..height]) {
                    floor.meeting(needs, row, first, &mut bits[..batch.len()]);
                }
                batch.for_each(|word| write(word, rows.each_ref().map(|bits| bits[word - first])));
            }
        }
    }
}

#[expect(clippy::cast_possible_truncation, reason = "a word is cut in halves")]
fn half(word: u64, strip: usize) -> u32 {
    (word >> (strip % 2 * COLS)) as u32
}

/// Words whose first lies on a cache line.
#[derive(Default)]
pub struct Aligned {
    all: Vec<u32>,
    skipped: usize,
}

impl Aligned {
    pub fn new(words: usize) -> Result<Self> {
        let all = filled(0, words + ROWS)?;
        let skipped = all.as_ptr().align_offset(4 * ROWS).min(ROWS);
        Ok(Self { all, skipped })
    }

    #[inline(always)]
    pub fn words(&self) -> &[u32] {
        &self.all[self.skipped..]
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u32] {
        &mut self.all[self.skipped..]
    }

    #[inline(always)]
    pub fn records_mut(&mut self) -> &mut [Record] {
        self.words_mut().as_chunks_mut().0
    }
}

/// The next search then gets fresh pages too, of which it takes only those that it lays.
impl Drop for Aligned {
    fn drop(&mut self) {
        const LARGE_BYTES: usize = 1 << 22;
        if size_of_val(&self.all[..]) >= LARGE_BYTES {
            give_back(&mut self.all);
        }
    }
}
