//! The error over two parameters, as a contour map beside a surface, with the path of the training.

use super::relief::Relief;
use super::{Key, Sheet, remark};
use crate::figure::chart::{Axes, Scale, contour, ramp};
use crate::figure::drawing::{Ink, Pos2, Rect, Style};
use crate::history::{Study, Surface, Target};
use crate::task::Misfit;

const BANDS: f32 = 16.0;
const MAP_CELLS: usize = 180;
const BAR_WIDTH: f32 = 68.0;

pub(super) fn draw(sheet: &mut Sheet, area: Rect) -> Result<Key, Misfit> {
    let (study, subject, palette) = (sheet.study, sheet.study.subject(), sheet.palette);
    let Some(&pair) = study.parameters(2, Study::most_sensitive)?.first_chunk::<2>() else {
        return Err(Misfit("this network has only one parameter, and a landscape needs two".into()));
    };
    let names = pair.map(|parameter| subject.parameter_name(parameter));
    let path: Vec<_> =
        study.trail(&pair).into_iter().filter_map(|(step, _, values)| Some((step, [values[0]?, values[1]?]))).collect();
    // Before or after a NIDA network has the neurons, the surface is that of the nearest one that does.
    let nearest = path.iter().min_by_key(|(step, _)| step.abs_diff(study.focus().step));
    let &(step, _) =
        nearest.ok_or_else(|| Misfit(format!("no network on show has both {} and {}", names[0], names[1])))?;
    let held = study.shown_at(step);
    let [x, y] = [0, 1].map(|axis| match sheet.options.range {
        Some(range) => Scale::new(-range, range),
        None if subject.recipe().is_nida() => Scale::new(-1.0, 1.0),
        None => {
            let values = path.iter().map(|(_, values)| values[axis]);
            let (low, high) = (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
            let room = (0.6 * (high - low)).max(3.0);
            Scale::new((low - room).floor(), (high + room).ceil())
        }
    });
    let surface_of = |id| study.history().surface(id, pair, [x, y].map(|scale| [scale.low, scale.high]));
    let (surface, last) = (surface_of(held)?, surface_of(study.shown_at(path[path.len() - 1].0))?);
    let height = Scale::covering(surface.errors.iter().copied());
    let depth = |error: f64| 1.0 - height.fraction(error);

    let (left, right) = area.split_left_right_at_fraction(if area.width() > 1.5 * area.height() { 0.5 } else { 0.58 });
    let has_bar = left.width() > 4.0 * BAR_WIDTH;
    let mut axes = Axes::within(left.with_max_x(left.right() - if has_bar { BAR_WIDTH } else { 0.0 }), x, y).squared();
    axes.rect = axes.rect.translate([0.0, ((area.bottom() - 34.0 - axes.rect.bottom()) / 2.0).max(0.0)].into());
    let band = |at: usize| {
        let [across, down] = [at % MAP_CELLS, at / MAP_CELLS].map(|nth| (nth as f32 + 0.5) / MAP_CELLS as f32);
        ramp(&palette, ((depth(surface.at([across, 1.0 - down])) * BANDS).floor().min(BANDS - 1.0) + 0.5) / BANDS)
    };
    sheet.drawing().raster(axes.rect, MAP_CELLS, (0..MAP_CELLS * MAP_CELLS).map(band).collect());
    for level in (1..BANDS as usize).map(|level| level as f32 / BANDS) {
        let ink = Ink::from(ramp(&palette, level)).towards([0; 3], 0.3);
        contour(&surface.errors, height.value(1.0 - level), axes.rect)
            .into_iter()
            .for_each(|segment| sheet.line(segment, 0.7, ink));
    }
    sheet.axes(&axes, [&names[0], &names[1]]);
    let error_name = if subject.recipe().is_nida() { "error (1 - fitness)" } else { "error" };
    if has_bar {
        sheet.colour_bar(
            Rect::from_x_y_ranges(axes.rect.right() + 6.0..=left.right(), axes.rect.y_range()),
            height.reversed(),
            error_name,
        );
    }

    let within = |&(step, [across, up]): &(usize, [f64; 2])| {
        (step, [x.fraction(across), y.fraction(up)].map(|share| share.clamp(0.0, 1.0)))
    };
    let path: Vec<_> = path.iter().map(within).collect();
    draw_path(sheet, &path, |[across, up]| axes.rect.lerp_inside([across, 1.0 - up]), |_| false);
    let [yaw, pitch] = sheet.options.turn;
    let relief = Relief::new(right, [yaw + open_side(&last), pitch], &surface, height);
    relief.draw(sheet, [(&names[0], x), (&names[1], y)], error_name);
    draw_path(sheet, &path, |shares| relief.on_surface(shares), |shares| relief.hides(shares));
    sheet.plate.relief = Some(right);

    let others = if held == study.shown() {
        "now".into()
    } else {
        format!("in {}, which has these neurons", study.time_words(step))
    };
    let suggested = (study.focus().parameters.is_empty()).then(|| remark("the most sensitive pair"));
    let key = [(sheet.accent(), "the training's path".into()), remark(format!("all other parameters as {others}"))];
    Ok(key.into_iter().chain(suggested).collect())
}

/// The quarter turns, in degrees, that bring a surface's lowest quarter to the front, so that little is hidden.
fn open_side(surface: &Surface) -> f32 {
    let quarters = [(0.0, [0.5, 0.0]), (90.0, [0.0, 0.0]), (180.0, [0.0, 0.5]), (270.0, [0.5, 0.5])];
    let height = |[x, y]: [f32; 2]| {
        (0..36u8).map(|at| surface.at([x + f32::from(at % 6) / 10.0, y + f32::from(at / 6) / 10.0])).sum::<f64>()
    };
    quarters.into_iter().min_by(|a, b| height(a.1).total_cmp(&height(b.1))).map_or(0.0, |quarter| quarter.0)
}

/// Takes each step with its place as shares of the two ranges. What is hidden shows through faintly.
fn draw_path(
    sheet: &mut Sheet,
    path: &[(usize, [f32; 2])],
    place: impl Fn([f32; 2]) -> Pos2,
    is_hidden: impl Fn([f32; 2]) -> bool,
) {
    let (now, white, accent) = (sheet.study.focus().step, Ink::from([255; 3]), sheet.accent());
    let strength = |shares| if is_hidden(shares) { 0.4 } else { 1.0 };
    let mut points: Vec<_> = path.iter().map(|&(step, shares)| (step, place(shares), strength(shares))).collect();
    points.dedup_by(|next, kept| next.1.distance(kept.1) < 0.5 && next.0 != now);
    let mut first = 0;
    for stretch in points.chunk_by(|a, b| (a.0 <= now, a.2) == (b.0 <= now, b.2)) {
        let (line, (step, _, strength)) =
            (points[first.max(1) - 1..first + stretch.len()].iter().map(|point| point.1), stretch[0]);
        sheet.line(line.clone(), if step <= now { 3.0 } else { 1.0 }, white.faded(0.85 * strength * strength));
        sheet.line(line.filter(|_| step <= now), 1.5, accent.faded(strength));
        first += stretch.len();
    }
    for (nth, &(step, at, strength)) in points.iter().enumerate() {
        sheet.spot_at(at, Target::Step(step));
        if nth == 0 {
            sheet.drawing().circle(at, 3.0, Style::fill(white.faded(strength)).outlined(1.3, accent.faded(strength)));
        }
        if step == now {
            sheet.drawing().circle(at, 4.5, Style::fill(accent.faded(strength)).outlined(1.5, white.faded(strength)));
        }
    }
}
