//! The panels that may gain states at this depth and the next.

use fearless_simd::{Simd, prelude::*, u32x16};

use super::kernel::{COLS, ROWS};
use crate::math::bits::low_bits;
use crate::math::square::Rect;
use crate::rules::move_table::MoveTable;

/// A panel in both lists is never added again. The empty border starts so, and a full panel ends so.
const CLOSED: u8 = 3;

pub struct PendingPanels {
    panels_per_strip: usize,
    /// For each panel, a bit if it waits for an even depth, and one for an odd depth.
    listed: Vec<u8>,
    /// The current list, then the next. Each has a spare slot, so that adding needs no branch.
    lists: [Vec<u32>; 2],
    count: usize,
}

/// The list for the next front, while it is filled.
pub struct NextPanels<'a> {
    panels_per_strip: usize,
    listed: &'a mut [u8],
    list: &'a mut [u32],
    bit: u8,
    pub count: usize,
}

impl PendingPanels {
    /// Begins with a panel and those round it. Only the `open` panels are ever visited.
    #[expect(clippy::cast_possible_truncation, reason = "panels are in memory")]
    pub fn new(
        panels: usize,
        panels_per_strip: usize,
        open: impl Iterator<Item = usize>,
        first: usize,
    ) -> Self {
        let mut listed = vec![CLOSED; panels];
        open.for_each(|panel| listed[panel] = 0);
        let around = [first - panels_per_strip, first, first + panels_per_strip]
            .into_iter()
            .flat_map(|middle| middle - 1..=middle + 1);
        let mut lists = [(); 2].map(|()| vec![0; panels + 1]);
        let mut count = 0;
        for panel in around.filter(|&panel| listed[panel] == 0) {
            lists[0][count] = panel as u32;
            count += 1;
        }
        Self {
            panels_per_strip,
            listed,
            lists,
            count,
        }
    }

    pub fn current(&self) -> &[u32] {
        &self.lists[0][..self.count]
    }

    /// Drops some of the current panels for good.
    pub fn close(&mut self, is_useless: impl Fn(usize) -> bool) {
        let mut useless = Vec::new();
        self.exchange(&mut useless, |panel| !is_useless(panel as usize));
        for panel in useless {
            self.listed[panel as usize] = CLOSED;
        }
    }

    /// Of the current panels and some `others`, makes those current that `stay`, and leaves the rest.
    pub fn exchange(&mut self, others: &mut Vec<u32>, stay: impl Fn(u32) -> bool) {
        others.extend_from_slice(self.current());
        self.count = 0;
        for panel in others.extract_if(.., |panel| stay(*panel)) {
            self.lists[0][self.count] = panel;
            self.count += 1;
        }
    }

    /// The panels that wait for `depth`, and the list for the depth after it.
    #[inline(always)]
    pub fn turn(&mut self, depth: u64) -> (&[u32], NextPanels<'_>) {
        let ([current, list], bit) = (&mut self.lists, 1 << (depth % 2));
        (
            &current[..self.count],
            NextPanels {
                panels_per_strip: self.panels_per_strip,
                listed: &mut self.listed,
                list,
                bit,
                count: 0,
            },
        )
    }

    pub fn finish_turn(&mut self, count: usize) {
        self.lists.swap(0, 1);
        self.count = count;
    }
}

impl NextPanels<'_> {
    #[inline(always)]
    pub fn visited(&mut self, panel: usize, is_full: bool) {
        self.listed[panel] = self.listed[panel] & self.bit | (CLOSED * u8::from(is_full));
    }

    #[inline(always)]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "panels are in memory, and a row of one has 32 bits"
    )]
    fn wake(&mut self, panel: usize, is_wanted: bool) {
        let (bit, listed) = (self.bit * u8::from(is_wanted), &mut self.listed[panel]);
        self.list[self.count] = panel as u32;
        self.count += usize::from(bit & !*listed != 0);
        *listed |= bit;
    }

    /// Whether a panel that is not closed waits for the next front.
    #[inline(always)]
    pub fn is_woken(&self, panel: usize) -> bool {
        self.listed[panel] == self.bit
    }

    /// Wakes the panels that a move can reach from the touched rows of `panel`.
    #[inline(always)]
    pub fn wake_round(
        &mut self,
        panel: usize,
        [left, middle, right]: [u64; 3],
        rim: &Rim,
        itself: bool,
    ) {
        let sides = [
            (panel - self.panels_per_strip, left),
            (panel + self.panels_per_strip, right),
        ];
        self.wake(sides[0].0, left != 0);
        self.wake(panel - 1, middle & rim.top != 0);
        self.wake(panel, itself);
        self.wake(panel + 1, middle & rim.bottom != 0);
        self.wake(sides[1].0, right != 0);
        if rim.has_corners && (left | right) & (rim.top | rim.bottom) != 0 {
            for (side, rows) in sides {
                self.wake(side - 1, rows & rim.top != 0);
                self.wake(side + 1, rows & rim.bottom != 0);
            }
        }
    }
}

/// The columns and rows of a panel from which a move can leave it.
pub struct Rim {
    left: u32,
    right: u32,
    top: u64,
    bottom: u64,
    has_corners: bool,
}

impl Rim {
    #[expect(
        clippy::cast_possible_truncation,
        reason = "panels are in memory, and a row of one has 32 bits"
    )]
    pub fn new(rules: &MoveTable) -> Self {
        let stride = rules.stride(Rect::PLANE);
        let highest =
            |count: i128, width: usize| low_bits(width) & !low_bits(width - count as usize);
        Self {
            left: low_bits(-stride.min.col as usize) as u32,
            right: highest(stride.max.col, COLS) as u32,
            top: low_bits(-stride.min.row as usize),
            bottom: highest(stride.max.row, ROWS),
            has_corners: rules
                .moves
                .iter()
                .any(|m| m.step.row != 0 && m.step.col != 0),
        }
    }

    /// The rows with a bit near the left side, anywhere, and near the right side.
    #[inline(always)]
    pub fn touched<S: Simd>(&self, simd: S, bits: u32x16<S>) -> [u64; 3] {
        let zero = u32x16::splat(simd, 0);
        let (left, right) = (
            bits & u32x16::splat(simd, self.left),
            bits & u32x16::splat(simd, self.right),
        );
        [
            left.simd_ne(zero).to_bitmask(),
            bits.simd_ne(zero).to_bitmask(),
            right.simd_ne(zero).to_bitmask(),
        ]
    }
}
