use nidaviz::figure::drawing::{Align2, Drawing, Format, Ink, Rect, Style, Text, elided, pos2, text_width};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn rect(left: f32, top: f32, right: f32, bottom: f32) -> Rect {
    Rect::from_min_max(pos2(left, top), pos2(right, bottom))
}

fn sample() -> Drawing {
    let mut drawing = Drawing::new(rect(100.0, 100.0, 300.0, 200.0), [255; 3]);
    drawing
        .clipped(rect(100.0, 100.0, 120.0, 200.0), |inside| inside.circle(pos2(120.0, 120.0), 15.0, Style::fill(RED)));
    drawing.raster(rect(150.0, 100.0, 170.0, 120.0), 2, vec![RED, BLUE, BLUE, BLUE]);
    drawing
        .polygon([pos2(180.0, 100.0), pos2(220.0, 100.0), pos2(180.0, 140.0)], Style::fill(Ink::from(BLUE).faded(0.5)));
    drawing.line([pos2(100.0, 100.0), pos2(f32::NAN, 200.0)], 3.0, RED);
    drawing.text(Text::new(pos2(200.0, 200.0), Align2::CENTER_BOTTOM, "<b> & \u{7}é", 14.0, [0; 3]));
    drawing.text(Text::new(pos2(280.0, 150.0), Align2::LEFT_TOP, "HHH", 14.0, [0; 3]).upward());
    drawing
}

fn saved(format: Format) -> Vec<u8> {
    let mut file = Vec::new();
    sample().write(&mut file, format).unwrap();
    file
}

#[test]
fn a_png_has_each_shape_in_its_place() {
    let mut reader = png::Decoder::new(std::io::Cursor::new(saved(Format::Png))).read_info().unwrap();
    let mut rgba = vec![0; 400 * 200 * 4];
    assert_eq!(reader.next_frame(&mut rgba).unwrap().width, 400);
    let at = |x: usize, y: usize| <[u8; 3]>::try_from(&rgba[((y - 100) * 400 + x - 100) * 8..][..3]).unwrap();
    assert_eq!([at(115, 120), at(125, 120)], [RED, [255; 3]], "the circle is clipped");
    assert_eq!([at(159, 109), at(160, 109), at(159, 110)], [RED, BLUE, BLUE]);
    assert_eq!(at(185, 105), [127, 127, 255]);
    let inked = |ys: std::ops::Range<usize>| ys.flat_map(|y| (280..300).map(move |x| at(x, y))).any(|ink| ink[0] < 128);
    assert!(inked(120..150) && !inked(151..200), "the turned text runs up from its anchor");
}

#[test]
fn an_svg_keeps_text_as_text_and_leaves_out_what_is_not_finite() {
    let svg = String::from_utf8(saved(Format::Svg)).unwrap();
    assert!(svg.contains(">&lt;b&gt; &amp;  é</text>") && svg.contains("viewBox='100 100 200 100'"), "{svg}");
    assert!(!svg.contains("NaN") && !svg.contains("polyline"));
}

#[test]
fn a_pdf_carries_its_font_and_what_its_letters_mean() {
    let pdf = String::from_utf8_lossy(&saved(Format::Pdf)).into_owned();
    assert!(["%PDF-", "/MediaBox [0 0 200 100]", "/FontFile2", "<00E9>"].iter().all(|part| pdf.contains(part)));
}

#[test]
fn long_text_is_cut_to_fit() {
    assert_eq!(elided("short", 12.0, 100.0), "short");
    let cut = elided("a name that is far too long for its place", 12.0, 100.0);
    assert!(cut.ends_with('…') && (85.0..=100.0).contains(&text_width(&cut, 12.0)), "{cut}");
}
