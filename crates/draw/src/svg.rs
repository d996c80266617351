//! A drawing as SVG.

use piecewalk_core::error::Result;

use super::colour::{PAPER, TEXT};
use super::drawing::{Anchor, Drawing, Ink, Plate, Shape};
use super::raster;

pub const FONT: &str = "font-family=\"system-ui,'Segoe UI',Helvetica,Arial,sans-serif\"";

pub fn document(drawing: &Drawing) -> Result<String> {
    let [width, height] = drawing.size;
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         role=\"img\" color=\"{TEXT}\" {FONT}>\n<title>{}</title>\n\
         <rect class=\"paper\" width=\"{width}\" height=\"{height}\" rx=\"12\" fill=\"{PAPER}\"/>\n{}</svg>\n",
        escaped(&drawing.description),
        elements(drawing)?
    ))
}

/// The shapes alone, one a line.
pub fn elements(drawing: &Drawing) -> Result<String> {
    drawing
        .shapes
        .iter()
        .map(|shape| Ok(element(shape)? + "\n"))
        .collect()
}

fn element(shape: &Shape) -> Result<String> {
    let stroke = |width: f64, ink: Ink| {
        format!(
            "fill=\"none\" {} stroke-width=\"{}\"",
            paint("stroke", ink),
            short(width)
        )
    };
    Ok(match *shape {
        Shape::Fill(plate, ink) => format!("<{} {}/>", outline(plate), paint("fill", ink)),
        Shape::Border { plate, width, ink } => {
            format!("<{} {}/>", outline(plate), stroke(width, ink))
        }
        Shape::Line {
            ref points,
            width,
            ink,
        } => {
            let points: Vec<String> = points
                .iter()
                .map(|&[x, y]| format!("{},{}", short(x), short(y)))
                .collect();
            let round = "stroke-linecap=\"round\" stroke-linejoin=\"round\"";
            format!(
                "<polyline points=\"{}\" {} {round}/>",
                points.join(" "),
                stroke(width, ink)
            )
        }
        Shape::Text {
            at: [x, y],
            ref text,
            style,
            ink,
        } => {
            let anchor = match style.anchor {
                Anchor::Start => "",
                Anchor::Middle => " text-anchor=\"middle\"",
                Anchor::End => " text-anchor=\"end\"",
            };
            let weight = if style.bold {
                " font-weight=\"600\""
            } else {
                ""
            };
            let [x, y, size] = [x, y + 0.36 * style.size, style.size].map(short);
            let (fill, text) = (paint("fill", ink), escaped(text));
            format!(
                "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\"{anchor}{weight} {fill}>{text}</text>"
            )
        }
        Shape::Image {
            corner: [x, y],
            size: [width, height],
            ref bitmap,
        } => format!(
            "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"none\" \
             style=\"image-rendering:pixelated\" href=\"data:image/png;base64,{}\"/>",
            base64(&raster::encoded(bitmap)?)
        ),
    })
}

fn outline(
    Plate {
        centre: [x, y],
        size: [width, height],
        radius,
    }: Plate,
) -> String {
    let [x, y, width, height, radius] =
        [x - width / 2.0, y - height / 2.0, width, height, radius].map(short);
    format!("rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\"")
}

fn paint(attribute: &str, Ink { colour, opacity }: Ink) -> String {
    let colour = if colour == TEXT {
        "currentColor".into()
    } else {
        colour.to_string()
    };
    let opacity = if opacity < 1.0 {
        format!(" opacity=\"{}\"", short(opacity))
    } else {
        String::new()
    };
    format!("{attribute}=\"{colour}\"{opacity}")
}

fn short(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

/// Text that stays text in XML and HTML, between tags or in a quoted attribute.
pub fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", u32::from(c)),
        // XML cannot hold these, even escaped.
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits = |chunk: &[u8]| {
        let word = (0..3).fold(0, |word, at| {
            word << 8 | usize::from(chunk.get(at).copied().unwrap_or(0))
        });
        [0, 1, 2, 3].map(|at| {
            if at > chunk.len() {
                '='
            } else {
                DIGITS[word >> (18 - 6 * at) & 63].into()
            }
        })
    };
    bytes.chunks(3).flat_map(digits).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn base64_pads() {
        assert_eq!(
            ["foo", "foob", "fooba"].map(|text| super::base64(text.as_bytes())),
            ["Zm9v", "Zm9vYg==", "Zm9vYmE="]
        );
    }
}
