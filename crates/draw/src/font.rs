//! A single-stroke font for PNG: printable ASCII, and a box for anything else.

use super::drawing::{Anchor, Point, Style};

/// The side of the glyphs' grid, in ems.
const UNIT: f64 = 0.105;
/// The grid row at the middle of a digit.
const MIDDLE: f64 = 3.0;
const GAP: f64 = 1.7;

/// The glyphs from `!` to `~`, with spaces between their strokes. A point is a column and a row: capitals stand
/// on row 6, and small letters begin on row 2. A point after `~` is a corner that the stroke curves past.
const GLYPHS: [&str; 94] = [
    "0004 0606",
    "0001 2021",
    "2016 4036 0252 0454",
    "41~3020~0001~0323~4345~4626~1605 2027",
    "0650 0010110100 4555564645",
    "4612~1020~303203~0626~3644",
    "0001",
    "10~0103~0516",
    "00~1113~1506",
    "2125 0244 0442",
    "2125 0343",
    "1507",
    "0323",
    "0606",
    "0630",
    // Digits.
    "20~0003~0626~4643~4020",
    "012026",
    "01~1020~4042~430646",
    "01~1020~4041~4323~4345~4626~1605",
    "36300444",
    "401003~1222~4244~4626~1605",
    "30~0004~0626~4644~4222~0204",
    "004016",
    "23~0301~0020~4041~4323~0305~0626~4645~4323",
    "16~4642~4020~0002~0424~4442",
    "0202 0606",
    "1212 1507",
    "410345",
    "0242 0444",
    "014305",
    "01~0020~4041~422324 2626",
    "4232~1214~153444 4245~6563~6030~0003~0737",
    // Capitals.
    "062046 1434",
    "23~4341~4020000626~4645~432303",
    "41~4020~0003~0626~4645",
    "000616~4643~401000",
    "40000646 0333",
    "400006 0333",
    "41~4020~0003~0626~464323",
    "0006 4046 0343",
    "0006",
    "3034~3616~0605",
    "0006 4004 1346",
    "000636",
    "0600356066",
    "06004640",
    "20~0003~0626~4643~4020",
    "060020~4042~442404",
    "20~0003~0626~4643~4020 3547",
    "060020~4041~432303 2346",
    "41~4020~0001~0223~4445~4626~0605",
    "0040 2026",
    "0004~0626~464440",
    "002640",
    "0016314660",
    "0046 4006",
    "002340 2326",
    "00400646",
    "10000717",
    "0036",
    "00101707",
    "022042",
    "0747",
    "0011",
    // Small letters.
    "4246 44~4222~0204~0626~4644",
    "0006 04~0222~4244~4626~0604",
    "3222~0204~062636",
    "4046 44~4222~0204~0626~4644",
    "0444~4222~0204~062636",
    "30~101116 0232",
    "4246~482818 44~4222~0204~0626~4644",
    "0006 04~0222~424446",
    "0000 0206",
    "1010 1217~1808",
    "0006 3205 1436",
    "0006",
    "0206 03~0212~323336 33~4252~626366",
    "0206 04~0222~424446",
    "22~0204~0626~4644~4222",
    "0208 04~0222~4244~4626~0604",
    "4248 44~4222~0204~0626~4644",
    "0206 04~0222",
    "3212~0203~0414~3435~362606",
    "1015~1636 0232",
    "0204~0626~4644 4246",
    "022642",
    "0216335662",
    "0246 4206",
    "0226 422617~1808",
    "02320636",
    "20~1011~1303~1315~1626",
    "0007",
    "00~1011~1323~1315~1606",
    "03~1223~3443",
];
const UNKNOWN: &str = "0030360600";

fn glyph(c: char) -> Vec<Vec<Point>> {
    let text = if c == ' ' {
        ""
    } else {
        GLYPHS
            .get((c as usize).wrapping_sub(33))
            .unwrap_or(&UNKNOWN)
    };
    text.split_whitespace()
        .map(|stroke| points(stroke.as_bytes()))
        .collect()
}

fn points(mut stroke: &[u8]) -> Vec<Point> {
    let point = |x: u8, y: u8| [x, y].map(|digit| f64::from(digit - b'0'));
    let mut points: Vec<Point> = Vec::new();
    loop {
        stroke = match (stroke, points.last()) {
            (&[b'~', corner_x, corner_y, x, y, ref rest @ ..], Some(&from)) => {
                let (corner, to) = (point(corner_x, corner_y), point(x, y));
                let curve = |t: f64, axis: usize| {
                    (1.0 - t) * (1.0 - t) * from[axis]
                        + 2.0 * t * (1.0 - t) * corner[axis]
                        + t * t * to[axis]
                };
                points.extend(
                    (1..=6).map(|sixth| [0, 1].map(|axis| curve(f64::from(sixth) / 6.0, axis))),
                );
                rest
            }
            (&[x, y, ref rest @ ..], _) => {
                points.push(point(x, y));
                rest
            }
            _ => return points,
        };
    }
}

/// The lines that write a text.
pub fn strokes(text: &str, at: Point, style: Style) -> Vec<Vec<Point>> {
    let (mut strokes, mut pen) = (Vec::new(), 0.0);
    for glyph in text.chars().map(glyph) {
        let width = glyph
            .iter()
            .flatten()
            .map(|&[x, _]| x)
            .reduce(f64::max)
            .unwrap_or(1.0);
        let placed = |stroke: Vec<Point>| {
            stroke
                .into_iter()
                .map(|[x, y]| [pen + x, y])
                .collect::<Vec<_>>()
        };
        strokes.extend(glyph.into_iter().map(placed));
        pen += width + GAP;
    }
    let left = match style.anchor {
        Anchor::Start => -GAP / 2.0,
        Anchor::Middle => (pen - GAP) / 2.0,
        Anchor::End => pen - GAP / 2.0,
    };
    // The grid is a little taller than wide, as print is.
    let (across, down) = (0.95 * UNIT * style.size, 1.08 * UNIT * style.size);
    for [x, y] in strokes.iter_mut().flatten() {
        (*x, *y) = (at[0] + (*x - left) * across, at[1] + (*y - MIDDLE) * down);
    }
    strokes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_glyph_is_well_formed_and_distinct_but_for_plain_bars_and_rings() {
        for stroke in GLYPHS.iter().flat_map(|glyph| glyph.split(' ')) {
            let digits = stroke.replace('~', "");
            assert!(
                digits.len() >= 4
                    && digits.len() % 2 == 0
                    && digits.bytes().all(|b| b.is_ascii_digit()),
                "{stroke}"
            );
        }
        let twins = |c: char| {
            ('!'..='~')
                .filter(|&other| glyph(other) == glyph(c))
                .count()
                > 1
        };
        assert_eq!(
            ('!'..='~').filter(|&c| twins(c)).collect::<String>(),
            "0IOl"
        );
    }
}
