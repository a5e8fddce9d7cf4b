//! The grid figure, through the shapes that it is described by.

use nidaviz::danna::{Cell, Configuration, Translation, random};
use nidaviz::figure::drawing::{Ink, Outline, Pos2, Rect, Shape, Style, pos2, vec2};
use nidaviz::figure::grid::{Frame, Grid, GridColours, GridOptions, Layout, Marks, Reach, events_of};
use nidaviz::scene::{Command, Emphasis, PaletteName, Scene, TraceRequest};
use serde_json::{Value, json};

use crate::danna::{adder, adder_folder, array_of};
use crate::support::{assert_mentions, simulate};

const PAGE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1000.0, 700.0));

struct Picture {
    layout: Layout,
    cells: Vec<Shape>,
    words: Vec<String>,
}

impl Picture {
    fn new(translation: Translation, frame: Frame, options: GridOptions, marks: &Marks) -> Self {
        let drawing = Grid { translation, palette: PaletteName::Print, options, frame, marks }.draw(PAGE, 1.0);
        let mut picture = Self { layout: frame.layout(Grid::room(PAGE)), cells: Vec::new(), words: Vec::new() };
        for shape in drawing.shapes() {
            match shape {
                Shape::Clipped(_, inside) => picture.cells.clone_from(inside),
                Shape::Text(text) => picture.words.push(text.text.clone()),
                _ => {}
            }
        }
        picture
    }

    fn of(file: &Value, arrows: bool, hovered: Option<Cell>) -> Self {
        let network = array_of(file).translate();
        let translation = Translation::of(&network).unwrap();
        let marks = Marks::none(translation).hovering(translation.array(), hovered, Reach::None);
        Self::new(
            translation,
            Frame::whole(translation.array().configuration()),
            GridOptions { arrows, links: false },
            &marks,
        )
    }

    /// The outlines that lie wholly in a cell.
    fn inside(&self, row: u32, column: u32) -> Vec<(&Outline, &Style)> {
        let cell = self.layout.rect(Cell::new(row, column)).expand(0.5);
        let outlines = self.cells.iter().filter_map(|shape| match shape {
            Shape::Outline(outline, style) => Some((outline, style)),
            _ => None,
        });
        let bounds = |outline: &Outline| match outline {
            Outline::Rect(rect) | Outline::Ellipse(rect) => *rect,
            Outline::Polygon(points) | Outline::Polyline(points) => Rect::from_points(points),
        };
        outlines.filter(|(outline, _)| cell.contains_rect(bounds(outline))).collect()
    }

    /// The side of the cell that each chevron of a colour is on, and whether it points out.
    fn chevrons(&self, row: u32, column: u32, ink: Ink) -> Vec<([i32; 2], bool)> {
        let centre = self.layout.rect(Cell::new(row, column)).center();
        let chevrons = self.inside(row, column).into_iter().filter_map(|(outline, style)| match outline {
            Outline::Polyline(points) if style.line == ink => {
                let side = (points[1] - centre).normalized().round();
                Some(([side.x as i32, side.y as i32], (points[1] - points[0].lerp(points[2], 0.5)).dot(side) > 0.0))
            }
            _ => None,
        });
        chevrons.collect()
    }
}

fn colours() -> GridColours {
    GridColours::of(PaletteName::Print)
}

fn adding() -> Scene {
    Scene::new(simulate(&adder(), include_str!("../../networks/serial-adder.csv"), None))
}

#[test]
fn each_kind_has_its_shape_and_each_role_its_colour() {
    let (picture, colours) = (Picture::of(&adder(), false, None), colours());
    let glyph = |row, column| match picture.inside(row, column)[0] {
        (Outline::Ellipse(_), style) => (0, style.fill, Ink::NONE),
        (Outline::Polygon(corners), style) => (corners.len(), style.fill, style.line),
        other => panic!("{other:?}"),
    };
    assert_eq!(glyph(2, 3), (0, colours.hidden, Ink::NONE));
    assert_eq!(glyph(0, 4), (3, colours.hidden, Ink::NONE));
    assert_eq!(glyph(1, 5), (3, colours.inhibitory, Ink::NONE));
    assert_eq!(glyph(2, 7), (3, colours.output, Ink::NONE));
    assert_eq!(glyph(0, 0), (5, colours.ground, colours.input));
    assert!(picture.inside(1, 0).is_empty());
}

#[test]
fn an_arrow_runs_from_the_source_side_to_the_target_side() {
    let picture = Picture::of(&adder(), true, None);
    let centre = picture.layout.rect(Cell::new(1, 5)).center();
    let [(Outline::Polyline(shaft), _), (Outline::Polygon(head), _), ..] = picture.inside(1, 5)[..] else { panic!() };
    let side = |point: Pos2| (point - centre).normalized().round();
    assert_eq!([side(shaft[0]), side(head[0])], [vec2(-1.0, 0.0), vec2(1.0, 1.0)]);
}

#[test]
fn a_port_has_a_mark_for_each_ring_on_the_side_of_its_partner() {
    let file = json!({"format": "danna-array", "version": 1, "configuration": {"rows": 1, "columns": 1, "rings": 4}, "elements": [
        {"row": 0, "column": 0, "kind": "neuron", "threshold": 1, "in": ["W", "S2"], "out": ["W", "NE4"]},
    ]});
    let picture = Picture::of(&file, false, None);
    assert_eq!(picture.chevrons(0, 0, colours().input), [([-1, 0], false), ([0, 1], false), ([0, 1], false)]);
    assert_eq!(picture.chevrons(0, 0, colours().output), [vec![([-1, 0], true)], vec![([1, -1], true); 4]].concat());
    let faults = picture.inside(0, 0).into_iter().filter(|(_, style)| style.line == colours().fault);
    assert_eq!(faults.count(), 4, "each loose port is ringed");
}

#[test]
fn hovering_lights_the_cell_its_partners_ports_and_the_paths_from_it() {
    let picture = Picture::of(&adder(), false, Some(Cell::new(0, 1)));
    let is_lit = |&(row, column): &(u32, u32)| {
        picture.inside(row, column).iter().any(|(_, style)| style.fill.colour == colours().hovered.colour)
    };
    let lit: Vec<_> = (0..5).flat_map(|row| (0..8).map(move |column| (row, column))).filter(is_lit).collect();
    assert_eq!(lit, [(0, 0), (0, 1), (0, 2), (1, 2)]);

    let network = array_of(&adder()).translate();
    let translation = Translation::of(&network).unwrap();
    let reached = |reach| {
        let marks = Marks::none(translation).hovering(translation.array(), Some(Cell::new(0, 1)), reach);
        [(2, 3), (2, 6), (2, 7), (4, 1)].map(|(row, column)| marks.is_reached(Cell::new(row, column)))
    };
    assert_eq!(reached(Reach::None), [false; 4]);
    assert_eq!(reached(Reach::NextNeurons), [true, true, false, false]);
    assert_eq!(reached(Reach::Everything), [true, true, true, false]);
}

#[test]
fn activity_passes_from_cell_to_cell_at_the_ticks_of_the_run() {
    let mut scene = adding();
    let network = scene.run().network.clone();
    let translation = Translation::of(&network).unwrap();
    let mut glows = |tick| {
        scene.apply(Command::Seek { tick }).unwrap();
        let marks = Marks::of(&scene, translation);
        [(0, 0), (0, 3), (0, 4), (0, 5), (2, 6), (4, 0)]
            .map(|(row, column)| (10.0 * marks.glow(Cell::new(row, column))).round())
    };
    assert_eq!(glows(40.0), [10.0, 10.0, 4.0, 0.0, 0.0, 0.0]);
    assert_eq!(glows(42.5), [0.0, 0.0, 4.0, 0.0, 0.0, 0.0]);
    assert_eq!(glows(44.0), [0.0, 0.0, 10.0, 10.0, 10.0, 0.0]);
    let events = events_of(&scene, translation, &[Cell::new(0, 4), Cell::new(2, 7)].into());
    assert_eq!(events, [(Cell::new(0, 4), vec![4, 12, 28, 44]), (Cell::new(2, 7), vec![13, 37, 45])]);
}

#[test]
fn a_traced_path_lights_exactly_its_cells() {
    let mut scene = adding();
    scene.apply(Command::Trace(TraceRequest::new("2007@45".parse().unwrap()))).unwrap();
    let translation = Translation::of(scene.network()).unwrap();
    let marks = Marks::of(&scene, translation);
    let bold = translation.array().elements().filter(|&(cell, _)| marks.traced(cell) == Emphasis::Bold);
    assert_eq!(Vec::from_iter(bold.map(|(cell, _)| cell.id().0)), [0, 1, 2, 3, 4, 5, 1006, 2006, 2007]);
}

#[test]
fn at_every_zoom_the_cells_are_whole_the_numbers_and_legend_show_and_the_work_is_bounded() {
    let size = Configuration::new(256, 256, 2).unwrap();
    let network = random::array(size, 1).translate();
    let (translation, room) = (Translation::of(&network).unwrap(), Grid::room(PAGE).size());
    for span in [1.0, 2.0, 7.3, 17.0, 44.0, 90.0, 255.0, 256.0] {
        let frame = Frame::spanning(size, room, span, pos2(253.2, 131.7), vec2(0.1, 0.9));
        assert!(frame == frame.settled() && frame.cells().contains(pos2(253.2, 131.7)), "{frame:?}");
        assert_eq!(frame.cells().height(), span.round());
        let picture = Picture::new(translation, frame, GridOptions::default(), &Marks::none(translation));
        let numbers = picture.words.iter().filter(|word| word.parse::<u32>().is_ok());
        assert!(numbers.count() >= 2 && picture.words.contains(&"passthru".to_owned()), "{:?}", picture.words);
        assert!(picture.cells.len() < 12_000, "{} shapes at a span of {span}", picture.cells.len());
    }
}

#[test]
fn export_draws_any_part_of_an_array_with_no_display() {
    let folder = adder_folder();
    folder
        .succeeds("danna export net.json --input in.csv --rows 2 --columns 5-7 --fire 2007@45 --at 44 --out part.svg");
    let svg = folder.read("part.svg");
    assert_mentions(&svg, &[">A + B<", ">delay 10<", ">traced<", ">tick 44.0<"]);
    assert!(!svg.contains(">carry<") && !svg.contains("<image"));
    for (name, magic) in [("a.pdf", &b"%PDF"[..]), ("a.PNG", b"\x89PNG")] {
        folder.succeeds(&format!("danna export net.json --arrows --rows 0-1 --columns 0-1 --out {name}"));
        assert!(std::fs::read(folder.path(name)).unwrap().starts_with(magic));
    }
    assert_mentions(&folder.fails("danna export net.json --rows 3-9 --out a.svg", 2), &["row 9", "outside"]);
    assert_mentions(&folder.fails("danna export net.json --out a.gif", 2), &[".pdf"]);
}
