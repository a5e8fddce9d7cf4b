use crate::text::grouped;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Linear,
    Whole,
    Logarithmic,
}

/// A range of values, never empty, laid along a length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    kind: Kind,
}

/// Three significant digits.
pub fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.2e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e6).contains(&rounded.abs()) {
        (rounded + 0.0).to_string()
    } else {
        format!("{rounded:e}")
    }
}

fn extremes(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

impl Scale {
    pub fn new(low: f64, high: f64) -> Self {
        let room = if high - low > 1e-9 * low.abs().max(1e-20) { 0.0 } else { (0.1 * low.abs()).max(0.5) };
        Self { low: low - room, high: high + room, kind: Kind::Linear }
    }

    pub fn covering(values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extremes(values).unwrap_or((0.0, 1.0));
        Self::new(low, high)
    }

    /// Logarithmic if the values above 0 span more than a factor of 30, and then over at most 12 decades.
    pub fn suiting(values: impl IntoIterator<Item = f64> + Clone) -> Self {
        match extremes(values.clone().into_iter().filter(|&value| value > 0.0)) {
            Some((low, high)) if high > 30.0 * low => {
                Self { low: low.max(1e-12 * high), high, kind: Kind::Logarithmic }
            }
            _ => Self::covering(values),
        }
    }

    /// With ticks at whole numbers only.
    pub fn whole(self) -> Self {
        Self { kind: Kind::Whole, ..self }
    }

    /// Running from its greatest value to its least.
    pub fn reversed(self) -> Self {
        Self { low: self.high, high: self.low, ..self }
    }

    /// Wider at each end by a share of its length.
    pub fn padded(self, share: f32) -> Self {
        Self { low: self.value(-share), high: self.value(1.0 + share), ..self }
    }

    /// 0 at the low end and 1 at the high end.
    pub fn fraction(self, value: f64) -> f32 {
        match self.kind {
            Kind::Logarithmic => {
                ((value.max(self.low.min(self.high)) / self.low).ln() / (self.high / self.low).ln()) as f32
            }
            _ => ((value - self.low) / (self.high - self.low)) as f32,
        }
    }

    pub fn value(self, fraction: f32) -> f64 {
        match self.kind {
            Kind::Logarithmic => self.low * (self.high / self.low).powf(fraction.into()),
            _ => self.low + (self.high - self.low) * f64::from(fraction),
        }
    }

    /// At most about `most` round values, with their labels. One alone would give no sense of scale.
    pub fn ticks(self, most: usize) -> Vec<(f64, String)> {
        let (rising, most) = (if self.low > self.high { self.reversed() } else { self }, most.max(2));
        let mut ever_finer = (most..most + 4).map(|most| rising.round_values(most as f64));
        ever_finer.find(|ticks| ticks.len() > 1).unwrap_or_else(|| rising.round_values(most as f64))
    }

    fn round_values(self, most: f64) -> Vec<(f64, String)> {
        let multiples = |low: f64, high: f64, step: f64| {
            let counts = (low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64;
            counts.take(100).map(move |count| count as f64 * step)
        };
        if self.kind == Kind::Logarithmic {
            let (low, high) = (self.low.log10(), self.high.log10());
            let decades = multiples(low, high, ((high - low) / most).ceil()).map(|power| 10f64.powf(power));
            return decades.map(|value| (value, number(value))).collect();
        }
        let least = ((self.high - self.low) / most).max(if self.kind == Kind::Whole { 1.0 } else { 0.0 });
        let decade = 10f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|digit| digit * decade).into_iter().find(|&step| step >= least);
        let step = step.unwrap_or(10.0 * decade);
        let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
        let label = |value: f64| match decimals {
            _ if value.abs() >= 1e9 || decimals > 7 => number(value),
            0 if value >= 0.0 => grouped(value.round() as u64),
            _ => format!("{value:.decimals$}"),
        };
        multiples(self.low, self.high, step).map(|value| (value, label(value))).collect()
    }
}
