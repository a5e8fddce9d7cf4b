//! A drawing as a one-page vector PDF, whose text can be searched and copied.

use std::collections::BTreeSet;

use pdf_writer::types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Ref, Str};
use tiny_skia::PathSegment;

use super::{Drawing, Ink, Outline, Pos2, Raster, Shape, Style, Text, font, pos2};

const FONT_NAME: Name = Name(b"Ubuntu-Light");
/// PDF measures glyphs at this size.
const GLYPH_UNITS: f32 = 1000.0;

pub(super) fn document(drawing: &Drawing) -> Vec<u8> {
    let mut page = Page { content: Content::new(), alphas: BTreeSet::new(), letters: Vec::new(), rasters: Vec::new() };
    let area = drawing.page;
    page.content.transform([1.0, 0.0, 0.0, -1.0, -area.left(), area.bottom()]);
    page.content.set_line_join(LineJoinStyle::RoundJoin);
    page.shapes(&drawing.shapes);

    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let [catalog, tree, leaf, content] = [(); 4].map(|()| next.bump());
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).kids([leaf]).count(1);
    pdf.stream(content, &deflated(&page.content.finish())).filter(Filter::FlateDecode);
    let font = (!page.letters.is_empty()).then(|| embed_font(&mut pdf, &mut next, &page.letters));
    let images: Vec<_> = page.rasters.iter().map(|raster| embed_image(&mut pdf, next.bump(), raster)).collect();

    let mut entry = pdf.page(leaf);
    entry.parent(tree).contents(content).media_box(pdf_writer::Rect::new(0.0, 0.0, area.width(), area.height()));
    let mut resources = entry.resources();
    resources.fonts().pairs(font.map(|font| (FONT_NAME, font)));
    let image_names: Vec<_> = (0..images.len()).map(image_name).collect();
    resources.x_objects().pairs(image_names.iter().map(|name| Name(name.as_bytes())).zip(images));
    let mut states = resources.ext_g_states();
    for &[fill, line] in &page.alphas {
        let mut state =
            states.insert(Name(alpha_name([fill, line]).as_bytes())).start::<pdf_writer::writers::ExtGraphicsState>();
        state.non_stroking_alpha(f32::from(fill) / 255.0).stroking_alpha(f32::from(line) / 255.0);
    }
    states.finish();
    resources.finish();
    entry.finish();
    pdf.finish()
}

struct Page<'a> {
    content: Content,
    /// The pairs of fill and line opacity in use.
    alphas: BTreeSet<[u8; 2]>,
    /// The characters in use. Each one's code is its place here, from 1.
    letters: Vec<char>,
    rasters: Vec<&'a Raster>,
}

impl<'a> Page<'a> {
    fn shapes(&mut self, shapes: &'a [Shape]) {
        for shape in shapes {
            self.content.save_state();
            match shape {
                Shape::Outline(outline, style) => self.outline(outline, style),
                Shape::Text(text) => self.text(text),
                Shape::Raster(raster) => {
                    let rect = raster.rect;
                    self.content.transform([rect.width(), 0.0, 0.0, -rect.height(), rect.left(), rect.bottom()]);
                    self.content.x_object(Name(image_name(self.rasters.len()).as_bytes()));
                    self.rasters.push(raster);
                }
                Shape::Clipped(rect, inside) => {
                    self.content.rect(rect.left(), rect.top(), rect.width(), rect.height()).clip_nonzero().end_path();
                    self.shapes(inside);
                }
            }
            self.content.restore_state();
        }
    }

    fn set_style(&mut self, style: &Style) {
        let shares = |ink: Ink| ink.colour.map(|channel| f32::from(channel) / 255.0);
        if style.is_filled() {
            let [red, green, blue] = shares(style.fill);
            self.content.set_fill_rgb(red, green, blue);
        }
        if style.is_outlined() {
            let [red, green, blue] = shares(style.line);
            self.content.set_stroke_rgb(red, green, blue).set_line_width(style.width);
        }
        let alphas = [style.fill.alpha, style.line.alpha];
        if alphas.iter().any(|alpha| (1..u8::MAX).contains(alpha)) {
            self.alphas.insert(alphas);
            self.content.set_parameters(Name(alpha_name(alphas).as_bytes()));
        }
    }

    fn outline(&mut self, outline: &Outline, style: &Style) {
        let Some(path) = super::png::path(outline) else { return };
        self.set_style(style);
        let place = |point: tiny_skia::Point| pos2(point.x, point.y);
        let mut last = Pos2::ZERO;
        for segment in path.segments() {
            match segment {
                PathSegment::MoveTo(to) => {
                    last = place(to);
                    self.content.move_to(to.x, to.y)
                }
                PathSegment::LineTo(to) => {
                    last = place(to);
                    self.content.line_to(to.x, to.y)
                }
                PathSegment::QuadTo(control, to) => {
                    let [a, b] = [last, place(to)].map(|end| end.lerp(place(control), 2.0 / 3.0));
                    last = place(to);
                    self.content.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y)
                }
                PathSegment::CubicTo(a, b, to) => {
                    last = place(to);
                    self.content.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y)
                }
                PathSegment::Close => self.content.close_path(),
            };
        }
        match (style.is_filled(), style.is_outlined()) {
            (true, true) => self.content.fill_nonzero_and_stroke(),
            (true, false) => self.content.fill_nonzero(),
            (false, _) => self.content.stroke(),
        };
    }

    fn text(&mut self, text: &Text) {
        let codes: Vec<_> = text.text.chars().flat_map(|letter| self.code(letter).to_be_bytes()).collect();
        let start = text.baseline_start();
        let ([a, b, c, d], start) = match text.upward {
            true => ([0.0, -1.0, -1.0, 0.0], text.at + start.rot90()),
            false => ([1.0, 0.0, 0.0, -1.0], text.at + start),
        };
        if text.ink.alpha > 0 {
            self.set_style(&Style::fill(text.ink));
            self.content.begin_text().set_font(FONT_NAME, text.size).set_text_matrix([a, b, c, d, start.x, start.y]);
            self.content.show(Str(&codes)).end_text();
        }
    }

    fn code(&mut self, letter: char) -> u16 {
        let place = self.letters.iter().position(|&known| known == letter).unwrap_or_else(|| {
            self.letters.push(letter);
            self.letters.len() - 1
        });
        u16::try_from(place + 1).unwrap_or(0)
    }
}

fn embed_font(pdf: &mut Pdf, next: &mut Ref, letters: &[char]) -> Ref {
    let [font, glyphs, descriptor, file, glyph_map, letter_map] = [(); 6].map(|()| next.bump());
    let system = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
    let used: Vec<_> = font::glyphs(&String::from_iter(letters), GLYPH_UNITS).collect();
    pdf.type0_font(font)
        .base_font(FONT_NAME)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(glyphs)
        .to_unicode(letter_map);
    pdf.cid_font(glyphs)
        .subtype(CidFontType::Type2)
        .base_font(FONT_NAME)
        .system_info(system)
        .font_descriptor(descriptor)
        .cid_to_gid_map_stream(glyph_map)
        .widths()
        .consecutive(1, used.iter().map(|&(_, advance)| advance));

    let metrics = font::metrics(GLYPH_UNITS);
    let bounds = metrics.bounds.unwrap_or_default();
    pdf.font_descriptor(descriptor)
        .name(FONT_NAME)
        .flags(FontFlags::SYMBOLIC)
        .bbox(pdf_writer::Rect::new(bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max))
        .italic_angle(0.0)
        .ascent(metrics.ascent)
        .descent(metrics.descent)
        .cap_height(metrics.cap_height.unwrap_or(metrics.ascent))
        .stem_v(60.0)
        .font_file2(file);
    pdf.stream(file, &deflated(font::FILE)).filter(Filter::FlateDecode).pair(Name(b"Length1"), font::FILE.len() as i32);

    let ids = [0].into_iter().chain(used.iter().map(|(glyph, _)| glyph.to_u32() as u16));
    pdf.stream(glyph_map, &ids.flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    let mut meanings = UnicodeCmap::new(Name(b"Letters"), system);
    (1..=u16::MAX).zip(letters).for_each(|(code, &letter)| meanings.pair(code, letter));
    pdf.cmap(letter_map, &meanings.finish());
    font
}

fn embed_image(pdf: &mut Pdf, id: Ref, raster: &Raster) -> Ref {
    let samples = deflated(raster.cells.as_flattened());
    let mut image = pdf.image_xobject(id, &samples);
    image.filter(Filter::FlateDecode);
    image.width(raster.columns as i32).height(raster.rows as i32).bits_per_component(8).color_space().device_rgb();
    id
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 4)
}

fn image_name(number: usize) -> String {
    format!("I{number}")
}

fn alpha_name([fill, line]: [u8; 2]) -> String {
    format!("A{fill}-{line}")
}
