use super::Tick;

/// NIDA values are whole numbers of these parts of 1.
pub const MILLIONTHS: f64 = 1e6;
const NIDA_VALUE_LIMIT: f64 = 1000.0;

/// How a network's neurons respond to charge.
#[derive(Clone, Debug, PartialEq)]
pub enum Rules {
    Nida {
        /// Distance per tick.
        velocity: f64,
    },
    Risp(Risp),
    /// The network can be viewed but not run.
    Unsupported {
        /// What it uses that is not simulated, as a noun phrase.
        feature: String,
    },
}

/// The settings of TENNLab's RISP processor that affect a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Risp {
    pub discrete: bool,
    pub min_potential: f64,
    pub threshold_inclusive: bool,
    pub run_time_inclusive: bool,
    pub fire_like_ravens: bool,
    pub script_values: ScriptValues,
}

/// How the values in a `processor_tool` script become charge.
#[derive(Clone, Debug, PartialEq)]
pub enum ScriptValues {
    Scaled { factor: f64 },
    FromTable { weights: Vec<f64> },
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ValueError {
    #[error("{0} is not a finite number")]
    NotFinite(f64),
    #[error("{0:?} is beyond the limit of ±1000")]
    TooLarge(f64),
}

impl Default for Rules {
    fn default() -> Self {
        Self::Nida { velocity: 1.0 }
    }
}

impl Rules {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Nida { .. } => "NIDA",
            Self::Risp(_) => "RISP",
            Self::Unsupported { .. } => "TENNLab",
        }
    }

    /// A weight, threshold or pulse value as these rules read it.
    pub fn read_value(&self, value: f64) -> Result<f64, ValueError> {
        match self {
            _ if !value.is_finite() => Err(ValueError::NotFinite(value)),
            Self::Nida { .. } if value.abs() > NIDA_VALUE_LIMIT => Err(ValueError::TooLarge(value)),
            // Adding zero turns -0 into 0, so that equal values sort and print alike.
            Self::Nida { .. } => Ok((value * MILLIONTHS).round() / MILLIONTHS + 0.0),
            _ => Ok(value + 0.0),
        }
    }

    /// The ticks between the decision to fire, which the log holds, and the fire that users see.
    pub fn report_lag(&self) -> Tick {
        Tick::from(matches!(self, Self::Risp(risp) if risp.fire_like_ravens))
    }
}

impl Risp {
    /// The least charge that fires. The margins for an exclusive threshold are the processor's own.
    pub fn firing_charge(&self, threshold: f64) -> f64 {
        match (self.threshold_inclusive, self.discrete) {
            (true, _) => threshold,
            (false, true) => threshold + 1.0,
            (false, false) => threshold + 1e-7,
        }
    }
}
