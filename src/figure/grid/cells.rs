//! The inside of the grid, layer by layer.

use super::colours::lettering_on;
use super::glyphs::{self, step};
use super::{Grid, GridColours, Layout, Marks};
use crate::danna::{Array, Cell, Element, Flaw, Kind, Port, Role};
use crate::figure::drawing::{Align, Align2, Drawing, Ink, Pos2, Rect, Style, Text, Vec2, elided, text_width, vec2};
use crate::scene::Emphasis;

/// The opacity of the ground behind a cell on a traced path.
pub(super) const TRACED: f32 = 0.42;

/// The sides of a cell, as it is seen, from which each detail shows.
const GLYPHS_FROM: f32 = 6.0;
const LINKS_FROM: f32 = 13.0;
const PORTS_FROM: f32 = 34.0;
const RINGS_FROM: f32 = 44.0;
const NUMBERS_FROM: f32 = 104.0;
/// More cells than this show glyphs only from the size at which they show links, to keep panning quick.
const MOST_SMALL_GLYPHS: f32 = 10_000.0;
/// A hovered cell that is larger than this would dazzle in solid yellow.
const LARGEST_SOLID: f32 = 90.0;

/// The square band that holds the rings of ports, in cells from the centre.
const BAND: (f32, f32) = (0.25, 0.495);

pub(super) struct Cells<'a> {
    grid: &'a Grid<'a>,
    array: &'a Array,
    marks: &'a Marks,
    colours: &'a GridColours,
    layout: Layout,
    /// The side of a cell as it is seen.
    seen: f32,
    shows_ports: bool,
    /// The thinnest line that still shows.
    hair: f32,
}

impl<'a> Cells<'a> {
    pub fn new(grid: &'a Grid<'a>, colours: &'a GridColours, layout: Layout, magnification: f32) -> Self {
        let (seen, hair) = (layout.cell * magnification, 1.0 / magnification);
        let array = grid.translation.array();
        let shows_ports = seen >= if array.configuration().rings() == 1 { PORTS_FROM } else { RINGS_FROM };
        Self { grid, array, marks: grid.marks, colours, layout, seen, shows_ports, hair }
    }

    pub fn draw(&self, drawing: &mut Drawing) {
        let is_crowded = self.grid.frame.cells().area() > MOST_SMALL_GLYPHS;
        if self.seen < if is_crowded { LINKS_FROM } else { GLYPHS_FROM } {
            self.overview(drawing);
        } else {
            self.rules(drawing);
            self.cells(0).for_each(|cell| drawing.rect(self.layout.rect(cell), Style::fill(self.backing(cell))));
            if self.grid.options.links && self.seen >= LINKS_FROM {
                self.links(drawing);
            }
            for (cell, element) in self.elements(0) {
                self.glyph(drawing, cell, element);
            }
        }
        if self.shows_ports {
            self.elements(0).for_each(|(cell, element)| self.ports(drawing, cell, element));
            self.elements(0).for_each(|(cell, element)| self.name(drawing, cell, element));
        }
        self.pointer(drawing);
        self.faults(drawing);
        self.selection(drawing);
    }

    /// The cells on show, and those within a margin of them.
    fn cells(&self, margin: u32) -> impl Iterator<Item = Cell> + use<> {
        let size = self.array.configuration();
        let [columns, rows] = [(0, size.columns()), (1, size.rows())].map(|(axis, count)| {
            let shown = self.grid.frame.numbers(axis);
            shown.start.saturating_sub(margin)..count.min(shown.end + margin)
        });
        rows.flat_map(move |row| columns.clone().map(move |column| Cell::new(row, column)))
    }

    fn elements(&self, margin: u32) -> impl Iterator<Item = (Cell, &'a Element)> {
        self.cells(margin).filter_map(|cell| Some((cell, self.array.get(cell)?)))
    }

    fn centre(&self, cell: Cell) -> Pos2 {
        self.layout.rect(cell).center()
    }

    fn width(&self, in_cells: f32) -> f32 {
        (in_cells * self.layout.cell).max(self.hair)
    }

    /// One raster, however many cells there are.
    fn overview(&self, drawing: &mut Drawing) {
        let colour = |cell: Cell| {
            // Muted, so that activity stands out.
            let own = self.array.get(cell).map_or(self.colours.ground, |element| {
                let strength = match (element.role, element.kind) {
                    (Role::Input | Role::Output, _) => 1.0,
                    (_, Kind::Neuron { .. }) => 0.75,
                    (_, Kind::Synapse { weight, .. }) if weight < 0.0 => 0.55,
                    _ => 0.35,
                };
                self.colours.ground.towards(self.ink(cell, element), strength)
            });
            let backing = self.backing(cell);
            let marked = own.towards(Ink::from(backing.colour), (2.0 * f32::from(backing.alpha) / 255.0).min(1.0));
            marked.towards(self.colours.active, self.marks.glow(cell)).colour
        };
        if let Some((first, last)) = self.cells(0).next().zip(self.cells(0).last()) {
            let rect = self.layout.rect(first).union(self.layout.rect(last));
            drawing.raster(rect, (last.column - first.column + 1) as usize, self.cells(0).map(colour).collect());
        }
    }

    fn rules(&self, drawing: &mut Drawing) {
        let (plot, width) = (self.layout.plot, (0.04 * self.layout.cell).min(self.width(0.015)).min(1.0));
        for axis in 0..2 {
            for number in self.grid.frame.numbers(axis) {
                let mut ends = [plot.min, plot.max];
                ends.iter_mut().for_each(|end| end[axis] = self.layout.rect(Cell::new(number, number)).min[axis]);
                drawing.line(ends, width, self.colours.rule);
            }
        }
    }

    fn backing(&self, cell: Cell) -> Ink {
        match self.marks.traced(cell) {
            _ if self.marks.hovered() == Some(cell) => {
                self.colours.hovered.faded(if self.layout.cell > LARGEST_SOLID { 0.3 } else { 1.0 })
            }
            _ if self.marks.is_reached(cell) => self.colours.hovered.faded(0.3),
            Emphasis::Bold => self.colours.traced.faded(TRACED),
            Emphasis::Faint => self.colours.traced.faded(0.3 * TRACED),
            // Recorded activity may fall on a cell that is empty here.
            Emphasis::OffPath if self.array.get(cell).is_none() => self.colours.active.faded(self.marks.glow(cell)),
            Emphasis::OffPath => self.colours.active.faded(0.16 * self.marks.glow(cell)),
        }
    }

    /// An element's colour at rest, which recedes while a path that it is not on is traced.
    fn ink(&self, cell: Cell, element: &Element) -> Ink {
        self.receded(cell, self.colours.element(element))
    }

    fn receded(&self, cell: Cell, ink: Ink) -> Ink {
        self.colours.ground.towards(ink, self.strength(cell))
    }

    fn strength(&self, cell: Cell) -> f32 {
        match self.marks.traced(cell) {
            _ if !self.marks.has_trace() || self.marks.hovered() == Some(cell) => 1.0,
            Emphasis::Bold => 1.0,
            Emphasis::Faint => 0.65,
            Emphasis::OffPath => 0.36,
        }
    }

    /// A link of an outer ring bows, to pass beside the cells that it skips.
    fn links(&self, drawing: &mut Drawing) {
        for (cell, _) in self.elements(self.array.configuration().rings()) {
            for (port, other) in self.array.receivers(cell) {
                let (from, to) = (self.centre(cell), self.centre(other));
                let glow = self.marks.glow(cell).min(self.marks.glow(other));
                let ink = match [Some(cell), Some(other)].contains(&self.marks.hovered()) {
                    true => self.colours.hovered,
                    false => self
                        .colours
                        .link
                        .faded(self.strength(cell).min(self.strength(other)))
                        .towards(self.colours.active, glow),
                };
                let width = self.width(0.011).min(1.6);
                if port.ring == 1 {
                    drawing.line([from, to], width, ink);
                } else {
                    let aside = (to - from).normalized().rot90() * 0.3 * self.layout.cell;
                    let straight = 0.48 / (to - from).length() * self.layout.cell;
                    let bowed = (0..=12_u8).map(|at| f32::from(at) / 12.0).map(|along| {
                        let rise = 4.0 * along * (1.0 - along);
                        from.lerp(to, straight + along * (1.0 - 2.0 * straight)) + rise * aside
                    });
                    drawing.line([from].into_iter().chain(bowed).chain([to]), width, ink);
                }
            }
        }
    }

    fn glyph(&self, drawing: &mut Drawing, cell: Cell, element: &Element) {
        let (centre, side) = (self.centre(cell), self.layout.cell);
        let radius = side
            * if self.shows_ports {
                0.215
            } else if self.seen >= LINKS_FROM {
                0.33
            } else {
                0.42
            };
        let ink = self.ink(cell, element).towards(self.colours.active, self.marks.glow(cell));
        let (from, to) = (element.inputs.first(), element.outputs.first());
        let heading = to.or(from.map(|port| port.facing()).as_ref()).map_or(Vec2::X, |port| step(port.towards));
        let is_arrow = self.grid.shows_arrows() && matches!(element.kind, Kind::Synapse { .. });
        if is_arrow {
            let reach = if self.shows_ports { 0.27 } else { 0.46 } * side;
            let (tail, tip) = (from.map_or(-heading, |port| step(port.towards)) * reach, heading * reach);
            // An arrow that leaves by the side that it came from turns round the centre.
            let aside = if tail == tip { heading.normalized().rot90() * 0.5 * reach } else { Vec2::ZERO };
            let mut points = [tail + aside, aside, -aside, tip - aside].map(|offset| centre + offset).to_vec();
            points.dedup();
            glyphs::arrow(drawing, points, 0.26 * reach, ink);
        } else {
            let hollow = if self.seen >= LINKS_FROM { self.colours.ground } else { Ink::NONE };
            glyphs::element(drawing, element.kind, centre, radius, heading, [ink, hollow]);
        }
        if self.seen >= NUMBERS_FROM {
            self.numbers(drawing, cell, element, (!is_arrow).then_some(ink));
        }
    }

    /// A threshold or weight on its glyph, and a synapse's timing in a gap between its ports.
    fn numbers(&self, drawing: &mut Drawing, cell: Cell, element: &Element, glyph: Option<Ink>) {
        let (centre, side) = (self.centre(cell), self.layout.cell);
        let (value, room, mut notes) = match element.kind {
            Kind::Neuron { threshold } => (threshold, 0.38, Vec::new()),
            Kind::Synapse { weight, delay, refractory } => {
                let refractory = (refractory > 0).then(|| format!("refractory {refractory}"));
                (weight, 0.17, [format!("delay {delay}")].into_iter().chain(refractory).collect())
            }
            Kind::Passthru => return,
        };
        let value = value.to_string().replace('-', "−");
        match glyph {
            Some(ink) => {
                let size = side * (room / text_width(&value, 1.0)).min(0.11);
                drawing.text(Text::new(centre, Align2::CENTER_CENTER, value, size, lettering_on(ink)));
            }
            None => notes.insert(0, format!("weight {value}")),
        }
        self.write_aside(drawing, cell, element, &notes, 0.075 * side, usize::from(element.name.is_some()));
    }

    fn name(&self, drawing: &mut Drawing, cell: Cell, element: &Element) {
        let size = (0.12 * self.layout.cell).max(10.0 * self.hair);
        self.write_aside(drawing, cell, element, element.name.as_deref().map(str::to_owned).as_slice(), size, 0);
    }

    /// Writes lines along the top or bottom of a cell: choice 0 is the one with no port in its middle, and 1 the other.
    fn write_aside(
        &self,
        drawing: &mut Drawing,
        cell: Cell,
        element: &Element,
        lines: &[String],
        size: f32,
        choice: usize,
    ) {
        let has_port =
            |step: (i32, i32)| element.inputs.iter().chain(&element.outputs).any(|port| port.towards.step() == step);
        let mut edges = [1, -1];
        edges.sort_by_key(|&down| has_port((down, 0)));
        let (down, side) = (edges[choice], self.layout.cell);
        let (across, align, room) = match has_port((down, 0)) {
            false => (0.0, Align::Center, 0.94),
            true if has_port((down, 1)) => (-0.085, Align::Max, 0.41),
            true => (0.085, Align::Min, 0.41),
        };
        let is_hovered = self.marks.hovered() == Some(cell) && side <= LARGEST_SOLID;
        let ink = if is_hovered { Ink::from([0; 3]) } else { self.receded(cell, self.colours.text) };
        let middle = self.centre(cell) + vec2(across, 0.365 * down as f32) * side;
        for (at, line) in lines.iter().enumerate() {
            let place = middle + vec2(0.0, 1.1 * size * (at as f32 - (lines.len() - 1) as f32 / 2.0));
            drawing.text(Text::new(place, Align2([align, Align::Center]), elided(line, size, room * side), size, ink));
        }
    }

    /// The middle of a port's marks, and their size. Ring n is n marks deep, with a gap before the next.
    fn port_place(&self, cell: Cell, port: Port) -> (Pos2, Vec2) {
        let depth = |rings: u32| (rings * (rings + 1)) as f32 / 2.0 + 0.8 * rings as f32;
        // Past the second, a ring takes room only if the element reaches that far.
        let rings = self.array.configuration().rings().min(self.array.get(cell).map_or(0, Element::reach).max(2));
        let unit = (BAND.1 - BAND.0) / depth(rings);
        let distance = BAND.0 + unit * (depth(port.ring - 1) + depth(port.ring)) / 2.0;
        // The rings are a little rounded, to keep a corner's marks inside the cell.
        let outward = step(port.towards) / step(port.towards).length().powf(0.3);
        (
            self.centre(cell) + outward * distance * self.layout.cell,
            vec2(unit.min(0.06), (1.2 * unit).clamp(0.05, 0.072)) * self.layout.cell,
        )
    }

    fn ports(&self, drawing: &mut Drawing, cell: Cell, element: &Element) {
        let hovered = self.marks.hovered();
        let is_hovered = |partner: Option<Cell>| partner.is_some() && partner == hovered;
        for &port in element.inputs.union(&element.outputs) {
            let (is_input, is_output) = (element.inputs.contains(&port), element.outputs.contains(&port));
            let ((centre, size), outward) = (self.port_place(cell, port), step(port.towards));
            if (is_input && is_hovered(self.array.sender(cell, port)))
                || (is_output && is_hovered(self.array.receiver(cell, port)))
            {
                drawing.circle(
                    centre,
                    port_radius(port, size, is_input && is_output),
                    Style::fill(self.colours.hovered),
                );
            }
            // A port that is both has its marks side by side, each opposite its partner's.
            let aside = if is_input && is_output { outward.normalized().rot90() * 1.1 * size.y } else { Vec2::ZERO };
            for (is_enabled, sense, ink) in
                [(is_input, -1.0, self.colours.input), (is_output, 1.0, self.colours.output)]
            {
                let is_lit = hovered == Some(cell) || is_hovered(self.array.configuration().beyond(cell, port));
                let ink = if is_lit {
                    ink.towards(self.colours.hidden, 0.25 * (1.0 - sense))
                } else {
                    self.receded(cell, ink)
                };
                if is_enabled {
                    glyphs::chevrons(drawing, centre + sense * aside, sense * outward, port.ring, size, ink);
                }
            }
        }
    }

    /// An outline that can be found at any zoom.
    fn boxed(&self, drawing: &mut Drawing, cell: Cell, ink: Ink) {
        let width = (0.035 * self.layout.cell).clamp(1.4 * self.hair, 3.0);
        let side = (self.layout.cell - width).max(7.0 * self.hair);
        drawing.rect(Rect::from_center_size(self.centre(cell), Vec2::splat(side)), Style::line(width, ink));
    }

    fn faults(&self, drawing: &mut Drawing) {
        for fault in self
            .grid
            .translation
            .faults()
            .iter()
            .filter(|fault| self.layout.plot.intersects(self.layout.rect(fault.cell)))
        {
            match fault.flaw {
                Flaw::LooseInput(port) | Flaw::LooseOutput(port) if self.shows_ports => {
                    let (centre, size) = self.port_place(fault.cell, port);
                    let style = Style::line(self.width(0.016).max(1.4 * self.hair), self.colours.fault);
                    drawing.circle(centre, port_radius(port, size, false), style);
                }
                _ => self.boxed(drawing, fault.cell, self.colours.fault),
            }
        }
    }

    fn pointer(&self, drawing: &mut Drawing) {
        if let Some(cell) = self.marks.hovered() {
            // Where ports are too small to show, their cells stand for them.
            let partners = self.array.senders(cell).chain(self.array.receivers(cell)).map(|(_, other)| other);
            partners
                .filter(|_| !self.shows_ports)
                .chain([cell])
                .for_each(|cell| self.boxed(drawing, cell, self.colours.hovered));
        }
    }

    /// One outline goes round cells that touch.
    fn selection(&self, drawing: &mut Drawing) {
        let (selected, width) = (self.marks.selected(), (0.03 * self.layout.cell).clamp(1.2 * self.hair, 2.5));
        for &cell in selected.iter().filter(|&&cell| self.layout.plot.intersects(self.layout.rect(cell))) {
            for port in Port::ring(1).into_iter().step_by(2) {
                if !self.array.configuration().beyond(cell, port).is_some_and(|other| selected.contains(&other)) {
                    let outward = step(port.towards) * self.layout.cell / 2.0;
                    let edge = self.centre(cell) + outward - step(port.towards) * width / 2.0;
                    drawing.line([edge + outward.rot90(), edge - outward.rot90()], width, self.colours.text);
                }
            }
        }
    }
}

/// Of a circle round a port's marks.
fn port_radius(port: Port, size: Vec2, is_double: bool) -> f32 {
    vec2(0.5 * (port.ring + 1) as f32 * size.x, size.y * if is_double { 2.2 } else { 1.25 }).length()
}
