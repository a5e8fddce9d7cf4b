//! Many runs of one network, made as they are needed, so that memory does not grow with their number.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::Refusal;
use crate::network::{Network, NeuronId, Tick};
use crate::sim::{Run, RunOptions, Simulator, Stimulus, Trial};
use crate::task::{DataSet, Encoded, answer_of, class_name, stimulus};

/// The samples of a data set put to a network, or the trials of a run.
pub struct Survey<'a> {
    network: &'a Arc<Network>,
    runs: Runs<'a>,
    cancelled: Option<&'a AtomicBool>,
}

enum Runs<'a> {
    Samples { encoded: Encoded<'a>, simulator: Simulator, options: RunOptions },
    Trials(&'a [Trial]),
}

/// Which runs count: those that meet every condition. It is written as `all`, or as conditions with
/// commas between them, such as `label=9,answered`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Group {
    /// A label, and whether runs must have it or must not.
    pub label: Option<(String, bool)>,
    pub is_right: Option<bool>,
    pub is_answered: Option<bool>,
}

impl<'a> Survey<'a> {
    pub fn of_samples(network: &'a Arc<Network>, data: &'a DataSet, silenced: Vec<NeuronId>) -> Result<Self, Refusal> {
        let encoded = Encoded::for_network(network, data).map_err(Refusal::new)?;
        let simulator = Simulator::new(network.clone()).map_err(Refusal::new)?;
        Ok(Self {
            network,
            runs: Runs::Samples { encoded, simulator, options: RunOptions { ticks: None, silenced } },
            cancelled: None,
        })
    }

    pub fn of_trials(run: &'a Run) -> Self {
        Self { network: &run.network, runs: Runs::Trials(&run.trials), cancelled: None }
    }

    pub fn of_trial(run: &'a Run, trial: &'a Trial) -> Self {
        Self { runs: Runs::Trials(std::slice::from_ref(trial)), ..Self::of_trials(run) }
    }

    /// Once the flag is set, work on this survey ends in an error.
    pub fn until(self, cancelled: &'a AtomicBool) -> Self {
        Self { cancelled: Some(cancelled), ..self }
    }

    pub fn network(&self) -> &'a Network {
        self.network
    }

    pub fn len(&self) -> usize {
        match &self.runs {
            Runs::Samples { encoded, .. } => encoded.data().len(),
            Runs::Trials(trials) => trials.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The length of the longest run.
    pub fn ticks(&self) -> Tick {
        match &self.runs {
            Runs::Samples { encoded, .. } => encoded.protocol().ticks,
            Runs::Trials(trials) => trials.iter().map(|trial| trial.ticks).max().unwrap_or(0),
        }
    }

    /// Empty if the runs have no labels.
    pub fn classes(&self) -> &'a [String] {
        if let Runs::Samples { encoded, .. } = &self.runs { encoded.data().classes() } else { &[] }
    }

    /// A run's place in [`Self::classes`].
    pub fn class_of(&self, number: usize) -> Option<usize> {
        let Runs::Samples { encoded, .. } = &self.runs else { return None };
        encoded.data().labels().get(number).map(|&label| label as usize)
    }

    pub fn trial(&self, number: usize) -> Result<Cow<'a, Trial>, Refusal> {
        self.check_cancelled()?;
        match &self.runs {
            Runs::Trials(trials) => Ok(Cow::Borrowed(&trials[number])),
            Runs::Samples { encoded, simulator, options } => {
                let trial =
                    encoded.sample(number).and_then(|sample| stimulus(self.network, sample)).map_err(Refusal::new)?;
                Ok(Cow::Owned(
                    simulator.run(Stimulus::new(vec![trial]), options).map_err(Refusal::new)?.trials.swap_remove(0),
                ))
            }
        }
    }

    pub(super) fn samples(&self) -> Option<(&Encoded<'a>, &[NeuronId])> {
        if let Runs::Samples { encoded, options, .. } = &self.runs { Some((encoded, &options.silenced)) } else { None }
    }

    pub(super) fn check_cancelled(&self) -> Result<(), Refusal> {
        if self.cancelled.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Err(Refusal::new("cancelled"))
        } else {
            Ok(())
        }
    }

    /// Adds up the runs of a group on all threads. `add` hears each run's number.
    pub fn sum<T: Send>(
        &self,
        group: &Group,
        zero: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, usize, &Trial) + Sync,
        join: impl Fn(T, T) -> T + Sync,
    ) -> Result<T, Refusal> {
        let class = group
            .label
            .as_ref()
            .map(|(name, wanted)| find_class(self.classes(), name).map(|class| (class, *wanted)))
            .transpose()?;
        if group.is_right.is_some() && self.classes().is_empty()
            || group.is_answered.is_some() && self.network.protocol().is_none()
        {
            return Err(Refusal(format!("the group {group} needs a network with a task, and labelled samples")));
        }
        let has_label =
            |&number: &usize| class.is_none_or(|(class, wanted)| (self.class_of(number) == Some(class)) == wanted);
        let numbers = (0..self.len()).into_par_iter().with_min_len(self.len() / 64 + 1).filter(has_label);
        let parts = numbers.try_fold(&zero, |mut sum, number| {
            let trial = self.trial(number)?;
            if group.admits(self.network, &trial) {
                add(&mut sum, number, &trial);
            }
            Ok(sum)
        });
        parts.try_reduce(&zero, |a, b| Ok(join(a, b)))
    }
}

pub(super) fn find_class(classes: &[String], name: &str) -> Result<usize, Refusal> {
    let wanted = class_name(name);
    classes.iter().position(|class| *class == wanted).ok_or_else(|| match classes {
        [] => Refusal::new("these runs have no labels"),
        all => Refusal(format!("no sample has the label {name:?}; the labels are {}", all.join(", "))),
    })
}

impl Group {
    pub fn labelled(label: &str, wanted: bool) -> Self {
        Self { label: Some((label.to_owned(), wanted)), ..Self::default() }
    }

    fn admits(&self, network: &Network, trial: &Trial) -> bool {
        let (answer, label) =
            (answer_of(network, trial), trial.stimulus.sample().and_then(|sample| sample.label.as_deref()));
        let is_right = network.protocol().zip(label).map(|(protocol, label)| protocol.is_right(answer, label));
        self.is_right.is_none_or(|wanted| is_right == Some(wanted))
            && self.is_answered.is_none_or(|wanted| answer.is_some() == wanted)
    }
}

impl FromStr for Group {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut group = Self::default();
        for condition in text.split(',').map(str::trim) {
            let is_repeated = match (condition, condition.split_once('=')) {
                ("all", _) => false,
                ("right" | "wrong", _) => group.is_right.replace(condition == "right").is_some(),
                ("answered" | "silent", _) => group.is_answered.replace(condition == "answered").is_some(),
                (_, Some((key @ ("label" | "label!"), name))) => {
                    group.label.replace((name.to_owned(), key == "label")).is_some()
                }
                _ => {
                    return Err(
                        "expected all, or some of label=X, label!=X, right, wrong, answered and silent, with commas between",
                    );
                }
            };
            if is_repeated {
                return Err("a run must meet every condition, so there can be only one of each kind");
            }
        }
        Ok(group)
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |condition: Option<bool>, [no, yes]: [&str; 2]| {
            condition.map(|wanted| if wanted { yes } else { no }.to_owned())
        };
        let label = self.label.as_ref().map(|(name, wanted)| format!("label{}={name}", if *wanted { "" } else { "!" }));
        let conditions =
            [label, word(self.is_right, ["wrong", "right"]), word(self.is_answered, ["silent", "answered"])];
        f.write_str(&conditions.into_iter().flatten().reduce(|a, b| format!("{a},{b}")).unwrap_or_else(|| "all".into()))
    }
}
