//! A drawing as SVG.

use std::fmt::{self, Display};
use std::io::{self, Write};

use super::{Align, Drawing, Ink, Outline, Pos2, Raster, Rect, Shape, Style, Text};

pub(super) fn write(out: &mut dyn Write, drawing: &Drawing) -> io::Result<()> {
    let page = drawing.page;
    let [x, y, width, height] = [page.left(), page.top(), page.width(), page.height()].map(rounded);
    writeln!(
        out,
        "<svg xmlns='http://www.w3.org/2000/svg' \
         width='{width}' height='{height}' viewBox='{x} {y} {width} {height}' xml:space='preserve' \
         font-family='Ubuntu, Helvetica, Arial, sans-serif' font-weight='300' stroke-linejoin='round'>"
    )?;
    shapes(out, &drawing.shapes, &mut 0)?;
    writeln!(out, "</svg>")
}

fn shapes(out: &mut dyn Write, list: &[Shape], clips: &mut u32) -> io::Result<()> {
    list.iter().try_for_each(|shape| match shape {
        Shape::Outline(outline, style) => writeln!(out, "<{}{}/>", element(outline), styled(style)),
        Shape::Text(text) => lettering(out, text),
        Shape::Raster(raster) => image(out, raster),
        Shape::Clipped(rect, inside) => {
            *clips += 1;
            writeln!(out, "<clipPath id='clip{clips}'><rect {}/></clipPath>", placed(*rect))?;
            writeln!(out, "<g clip-path='url(#clip{clips})'>")?;
            shapes(out, inside, clips)?;
            writeln!(out, "</g>")
        }
    })
}

fn element(outline: &Outline) -> String {
    let listed = |points: &[Pos2]| {
        points.iter().map(|point| format!("{},{}", rounded(point.x), rounded(point.y))).collect::<Vec<_>>().join(" ")
    };
    match outline {
        Outline::Rect(rect) => format!("rect {}", placed(*rect)),
        Outline::Ellipse(bounds) => {
            let (centre, radius) = (bounds.center(), bounds.size() / 2.0);
            let [cx, cy, rx, ry] = [centre.x, centre.y, radius.x, radius.y].map(rounded);
            format!("ellipse cx='{cx}' cy='{cy}' rx='{rx}' ry='{ry}'")
        }
        Outline::Polygon(corners) => format!("polygon points='{}'", listed(corners)),
        Outline::Polyline(points) => format!("polyline points='{}'", listed(points)),
    }
}

fn lettering(out: &mut dyn Write, text: &Text) -> io::Result<()> {
    // The reader's own anchoring keeps the text in place if it has to use another typeface.
    let anchor = match text.anchor.x() {
        Align::Min => "start",
        Align::Center => "middle",
        Align::Max => "end",
    };
    let [x, y, baseline, size] = [text.at.x, text.at.y, text.at.y + text.baseline_start().y, text.size].map(rounded);
    let turn = if text.upward { format!(" transform='rotate(-90 {x} {y})'") } else { String::new() };
    let content = crate::text::xml_text(&text.text);
    let fill = inked("fill", text.ink);
    writeln!(out, "<text x='{x}' y='{baseline}' font-size='{size}' text-anchor='{anchor}'{fill}{turn}>{content}</text>")
}

/// As rectangles, since some readers blur an embedded image whatever it asks for.
fn image(out: &mut dyn Write, raster: &Raster) -> io::Result<()> {
    writeln!(out, "<g shape-rendering='crispEdges'>")?;
    raster.runs().try_for_each(|(rect, ink)| writeln!(out, "<rect {}{}/>", placed(rect), inked("fill", ink)))?;
    writeln!(out, "</g>")
}

fn placed(rect: Rect) -> String {
    let [x, y, right, bottom] = [rect.left(), rect.top(), rect.right(), rect.bottom()].map(rounded);
    let [width, height] = [right - x, bottom - y].map(rounded);
    format!("x='{x}' y='{y}' width='{width}' height='{height}'")
}

fn styled(style: &Style) -> impl Display {
    fmt::from_fn(move |f| {
        if style.is_filled() { inked("fill", style.fill).fmt(f) } else { f.write_str(" fill='none'") }?;
        if style.is_outlined() {
            write!(f, "{} stroke-width='{}'", inked("stroke", style.line), rounded(style.width))?;
        }
        Ok(())
    })
}

fn inked(part: &str, ink: Ink) -> impl Display {
    fmt::from_fn(move |f| {
        let [red, green, blue] = ink.colour;
        write!(f, " {part}='#{red:02x}{green:02x}{blue:02x}'")?;
        if ink.alpha < u8::MAX { write!(f, " {part}-opacity='{}'", rounded(ink.opacity())) } else { Ok(()) }
    })
}

fn rounded(value: f32) -> f32 {
    (value * 100.0).round() / 100.0
}
