//! `explain` and `compare`, and the arguments that they share with `trace`.

mod activity;
mod causes;
pub mod compare;
mod events;
mod rank;
mod runs;
mod what_if;
mod why_not;

use std::path::{Path, PathBuf};

use super::tell;
use crate::analysis::{Causes, Direction, Scope};
use crate::figure::drawing::{Drawing, Format};
use crate::figure::explain::Page;
use crate::formats::findings::Findings;
use crate::formats::output::{STANDARD_OUTPUT, write_whole};
use crate::scene::PaletteName;
use crate::text::grouped;

const ROWS_SHOWN: usize = 30;

#[derive(clap::Subcommand)]
pub enum Question {
    /// List an element's events, each with its causes and effects
    Events(events::Args),
    /// Find why a neuron did not fire
    WhyNot(why_not::Args),
    /// Run again without some neurons, synapses or pulses, and find what differs
    WhatIf(what_if::Args),
    /// Rank the neurons and synapses by the accuracy lost without them
    Rank(rank::Args),
    /// Add up causality paths over many runs, for one group or two
    Causes(causes::Args),
    /// Measure each element's activity by class and by time
    Activity(activity::Args),
}

pub fn execute(question: &Question) -> anyhow::Result<()> {
    match question {
        Question::Events(args) => events::execute(args),
        Question::WhyNot(args) => why_not::execute(args),
        Question::WhatIf(args) => what_if::execute(args),
        Question::Rank(args) => rank::execute(args),
        Question::Causes(args) => causes::execute(args),
        Question::Activity(args) => activity::execute(args),
    }
}

#[derive(clap::Args)]
pub struct PathArgs {
    /// Which way to follow the causes
    #[arg(long, value_enum, default_value_t)]
    direction: Direction,
    /// Which arrivals count as causes
    #[arg(long, value_enum, default_value_t)]
    causes: Causes,
    /// The most steps to follow [default: as far as the path goes]
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
}

impl PathArgs {
    pub fn scope(&self) -> Scope {
        Scope { direction: self.direction, causes: self.causes, depth: self.depth }
    }
}

#[derive(clap::Args)]
pub struct PaletteArgs {
    /// The colours of pictures
    #[arg(long, value_enum, default_value_t = PaletteName::Print)]
    palette: PaletteName,
}

impl PaletteArgs {
    pub fn page(&self, width: f32, height: f32) -> Page {
        Page::of_size(width, height, self.palette.colours())
    }
}

pub fn figure_name(text: &str) -> Result<PathBuf, &'static str> {
    Format::of(text.as_ref()).map(|_| text.into()).ok_or("expected a name that ends in .svg, .pdf or .png")
}

#[derive(clap::Args)]
struct FigureArgs {
    /// Draw it, as SVG, PDF or PNG
    #[arg(long, value_name = "PICTURE", value_parser = figure_name)]
    figure: Option<PathBuf>,
    #[command(flatten)]
    palette: PaletteArgs,
}

impl FigureArgs {
    fn save(&self, [width, height]: [f32; 2], draw: impl FnOnce(Page) -> Drawing) -> anyhow::Result<()> {
        Ok(self.figure.as_ref().map_or(Ok(()), |file| draw(self.palette.page(width, height)).save(file))?)
    }
}

/// Where an answer goes.
#[derive(clap::Args)]
struct AnswerArgs {
    /// Write the whole table as CSV (- for standard output)
    #[arg(long, value_name = "OUT.csv")]
    table: Option<PathBuf>,
    /// Write the main figures as JSON
    #[arg(long, value_name = "FILE.json")]
    report: Option<PathBuf>,
}

impl AnswerArgs {
    fn outputs<'a>(&'a self, more: &[&'a Option<PathBuf>]) -> Vec<Option<&'a Path>> {
        [&self.table, &self.report].iter().chain(more).map(|path| path.as_deref()).collect()
    }

    /// Prints some sentences and the top of a table, unless a file takes standard output. `whole` is the
    /// table to save, if that is another.
    fn give(
        &self,
        sentences: &[String],
        shown: &Findings,
        whole: Option<&Findings>,
        report: &serde_json::Value,
    ) -> anyhow::Result<()> {
        if let Some(file) = &self.table {
            write_whole(file, |out| whole.unwrap_or(shown).write_csv(out))?;
        }
        super::write_report(self.report.as_deref(), report)?;
        if self.outputs(&[]).contains(&Some(STANDARD_OUTPUT.as_ref())) {
            sentences.iter().for_each(tell);
            return Ok(());
        }
        write_whole(STANDARD_OUTPUT.as_ref(), |out| {
            sentences.iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
            if shown.rows.is_empty() { Ok(()) } else { shown.write_aligned(out, ROWS_SHOWN) }
        })?;
        if shown.rows.len() > ROWS_SHOWN && self.table.is_none() {
            tell(format_args!(
                "These are the first {ROWS_SHOWN} of {} rows; --table writes them all.",
                grouped(shown.rows.len() as u64)
            ));
        }
        Ok(())
    }
}

/// A number above 0 and up to 100, as a share of 1.
fn percentage(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok().filter(|&percent: &f64| percent > 0.0 && percent <= 100.0);
    percent.map(|percent| percent / 100.0).ok_or("expected a percentage above 0 and up to 100")
}
