use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cli::tell;
use crate::formats::checkpoint::{Checkpoint, State};

const STEPS: f64 = 10_000.0;
const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// A bar on a terminal, and a line now and then in a job's log.
pub(super) struct Progress {
    bar: ProgressBar,
    last_line: Option<Instant>,
}

impl Progress {
    pub fn new() -> anyhow::Result<Self> {
        let style = ProgressStyle::with_template("{wide_bar} {msg}, at most {eta} left")?;
        Ok(Self {
            bar: ProgressBar::new(STEPS as u64).with_style(style).with_finish(ProgressFinish::AndClear),
            last_line: None,
        })
    }

    pub fn show(&mut self, search: &Checkpoint) {
        let settings = &search.recipe.settings;
        let (share, text) = match &search.state {
            State::Network(one) => {
                let (done, all, fitness) = (one.generation(), settings.generations, one.best_fitness().unwrap_or(0.0));
                (f64::from(done) / f64::from(all), format!("generation {done} of {all}, fitness {fitness:.4}"))
            }
            State::Ensemble(many) => {
                let (done, all) = many.progress(settings);
                (done / all as f64, format!("{done:.1} of {all} networks"))
            }
        };
        self.bar.set_position((share * STEPS) as u64);
        if self.last_line.is_none() {
            // A resumed search starts part of the way along.
            self.bar.reset_eta();
        }
        if self.last_line.is_none_or(|last| last.elapsed() >= LOG_INTERVAL) {
            self.last_line = Some(Instant::now());
            self.bar.is_hidden().then(|| tell(&text));
        }
        self.bar.set_message(text);
    }
}
