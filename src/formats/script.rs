//! A stimulus as a script for TENNLab's `processor_tool`.

use serde::de::IgnoredAny;

use super::Problem;
use super::error::{line_at, quoted};
use super::json::Whole;
use crate::network::{MAX_TICKS, Network, Risp, Rules, ScriptValues, Tick};
use crate::sim::{Pulse, PulseError, Stimulus, TrialStimulus};

#[derive(Clone, Copy, PartialEq)]
enum Command {
    Spikes { normalized: bool },
    Raster,
    Run,
    RunTickByTick,
    ClearActivity,
    Load,
    Print,
    Quit,
    ReplaceProcessor,
}

const PRINTING: &str = "? GT OLF OC OT OV TRACK_O UNTRACK_O NLF NC TNC TNA NT NV GSR NCH NLFJ NCJ NVJ NCHJ TRACK_N \
                        UNTRACK_N SW PULL_NETWORK PARAMS NP PPACK NAME PP INFO PS";

impl Command {
    fn named(word: &str) -> Option<Self> {
        Some(match word.to_ascii_uppercase().as_str() {
            "AS" => Self::Spikes { normalized: true },
            "ASV" => Self::Spikes { normalized: false },
            "ASR" => Self::Raster,
            "RUN" => Self::Run,
            "RSC" | "RUN_SR_CH" => Self::RunTickByTick,
            "CA" | "CLEAR-A" => Self::ClearActivity,
            "ML" | "L" | "LOAD" => Self::Load,
            "Q" => Self::Quit,
            "M" | "MAKE" | "C" | "CLEAR" | "EMPTYNET" => Self::ReplaceProcessor,
            other if PRINTING.split(' ').any(|name| name == other) => Self::Print,
            _ => return None,
        })
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().take_while(|word| !word.starts_with('#'))
}

/// Looks past the first line, so that a slip there is reported as one.
pub(super) fn has_commands(text: &str) -> bool {
    let first_words = text.split(['\n', '\r']).filter_map(|line| words(line).next());
    first_words.take(5).any(|word| Command::named(word).is_some())
}

pub(super) fn parse(text: &str, network: &Network) -> Result<Stimulus, Problem> {
    let mut script = Script { network, trials: Vec::new(), pulses: Vec::new(), elapsed: None };
    let mut rest = text;
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let here = |cause: String| Problem::at_line(line_at(text, start), cause);
        let line;
        (line, rest) = rest.split_once(['\n', '\r']).unwrap_or((rest, ""));
        let words: Vec<&str> = words(line).collect();
        let Some((&word, arguments)) = words.split_first() else { continue };
        match Command::named(word).ok_or_else(|| here(format!("{} is not a processor_tool command", quoted(word))))? {
            Command::Quit => break,
            Command::Print => {}
            Command::Load if arguments.is_empty() => rest = after_json(rest),
            Command::Load => {}
            Command::ReplaceProcessor => {
                return Err(here(format!("{word} replaces the processor or its network, which a stimulus cannot do")));
            }
            Command::ClearActivity => script.end_trial(),
            Command::Spikes { normalized } => script.spikes(arguments, normalized).map_err(here)?,
            Command::Raster => script.raster(arguments).map_err(here)?,
            Command::Run => script.run(arguments, false).map_err(here)?,
            Command::RunTickByTick => script.run(arguments.get(..1).unwrap_or_default(), true).map_err(here)?,
        }
    }
    if script.trials.is_empty() && script.elapsed.is_none() {
        return Ok(Stimulus::from_pulses(script.pulses));
    }
    script.end_trial();
    Ok(Stimulus::new(script.trials))
}

/// `ML` without a file name reads the network from the lines that follow.
fn after_json(text: &str) -> &str {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    if matches!(values.next(), Some(Ok(_))) { &text[values.byte_offset()..] } else { text }
}

struct Script<'a> {
    network: &'a Network,
    trials: Vec<TrialStimulus>,
    pulses: Vec<Pulse>,
    /// The ticks that this trial has run, once it has had a `RUN`.
    elapsed: Option<Tick>,
}

impl Script<'_> {
    fn risp(&self) -> Option<&Risp> {
        if let Rules::Risp(risp) = self.network.rules() { Some(risp) } else { None }
    }

    fn end_trial(&mut self) {
        let pulses = std::mem::take(&mut self.pulses);
        self.trials.extend(self.elapsed.take().map(|ticks| TrialStimulus::new(pulses, Some(ticks))));
    }

    fn spikes(&mut self, arguments: &[&str], normalized: bool) -> Result<(), String> {
        let (triples @ [_, ..], []) = arguments.as_chunks() else {
            return Err(format!("expected triples of id, time and value, but found {} words", arguments.len()));
        };
        triples
            .iter()
            .try_for_each(|[id, time, value]| self.pulse(id, number(time)?, self.charge(number(value)?, normalized)?))
    }

    fn raster(&mut self, arguments: &[&str]) -> Result<(), String> {
        let [id, raster] = arguments else { return Err("ASR takes an id and a string of 0s and 1s".into()) };
        raster.bytes().enumerate().try_for_each(|(time, mark)| match mark {
            b'0' => Ok(()),
            b'1' => self.pulse(id, time as f64, self.charge(1.0, true)?),
            _ => Err(format!("the raster {} has more than 0s and 1s", quoted(raster))),
        })
    }

    fn pulse(&mut self, id: &str, time: f64, charge: f64) -> Result<(), String> {
        let id = Whole::from_float(number(id)?).ok_or_else(|| format!("{} is not a neuron id", quoted(id)))?;
        let time = Whole::from_float(time).ok_or_else(|| PulseError::Tick(time).to_string())?;
        let tick = f64::from(self.elapsed.unwrap_or(0)) + f64::from(time.0);
        self.pulses.push(Pulse::new(self.network, tick, id.id(), charge).map_err(|error| error.to_string())?);
        Ok(())
    }

    fn charge(&self, value: f64, normalized: bool) -> Result<f64, String> {
        let Some(risp) = self.risp() else { return Ok(value) };
        if normalized && !(0.0..=1.0).contains(&value) {
            return Err(format!("AS takes values from 0 to 1, not {value}; ASV takes any charge"));
        }
        match &risp.script_values {
            ScriptValues::Scaled { .. } if !normalized => Ok(value),
            ScriptValues::Scaled { factor } if risp.discrete => Ok((value * factor).floor()),
            ScriptValues::Scaled { factor } => Ok(value * factor),
            ScriptValues::FromTable { weights } => {
                let count = weights.len() as f64;
                let index = if normalized { (value * count).min(count - 1.0) } else { value };
                let entry = weights.get(index as usize).filter(|_| index >= 0.0);
                entry.copied().ok_or_else(|| format!("{value} is not an index into the {count} \"weights\""))
            }
        }
    }

    fn run(&mut self, arguments: &[&str], tick_by_tick: bool) -> Result<(), String> {
        let [word] = arguments else { return Err("RUN takes one number of ticks".into()) };
        let asked = Whole::from_float(number(word)?)
            .ok_or_else(|| format!("{} is not a whole number of ticks", quoted(word)))?;
        let calls = if tick_by_tick { asked.0 } else { 1 };
        let extra = if self.risp().is_some_and(|risp| risp.run_time_inclusive) { calls } else { 0 };
        let total = self.elapsed.unwrap_or(0).saturating_add(asked.0).saturating_add(extra);
        if total > MAX_TICKS {
            return Err(format!("the run is beyond the limit of {MAX_TICKS} ticks"));
        }
        self.elapsed = Some(total);
        Ok(())
    }
}

fn number(word: &str) -> Result<f64, String> {
    word.parse().map_err(|_| format!("{} is not a number", quoted(word)))
}
