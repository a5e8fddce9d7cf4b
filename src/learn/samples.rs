//! The samples that a learner is given, in the form in which a history keeps them.

use serde::{Deserialize, Serialize, Serializer};

use crate::task::{DataSet, Misfit, Values, cart_pole};

const MOST_KEPT: usize = 2000;
const MOST_KEPT_VALUES: usize = 200_000;
const CART_POLE_STATES: u64 = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Inputs {
    Columns(Vec<String>),
    /// The width and height. Pixels run row by row, from 0 to 255.
    Image([u32; 2]),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Target {
    /// A sample's target is its place in these.
    Classes(Vec<String>),
    /// A sample's target is a quantity of this name.
    Value(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Samples {
    pub inputs: Inputs,
    pub target: Target,
    /// How many the learner had, which may be more than are here.
    pub total: usize,
    /// End to end.
    #[serde(serialize_with = "briefly")]
    pub values: Vec<f64>,
    #[serde(serialize_with = "briefly")]
    pub targets: Vec<f64>,
}

fn briefly<S: Serializer>(values: &[f64], serializer: S) -> Result<S::Ok, S::Error> {
    let brief = |&value: &f64| if f64::from(value as i32) == value { (value as i32).into() } else { value.into() };
    serializer.collect_seq(values.iter().map::<serde_json::Value, _>(brief))
}

/// Evenly spread samples of each class, in their order, and few enough to keep in a history.
fn spread(classes: &[u32], width: usize) -> Vec<usize> {
    let stride = classes.len().div_ceil((MOST_KEPT_VALUES / width).clamp(16, MOST_KEPT)).max(1);
    let mut seen = vec![0usize; classes.iter().max().map_or(0, |&last| last as usize + 1)];
    let is_kept = |&at: &usize| {
        seen[classes[at] as usize] += 1;
        (seen[classes[at] as usize] - 1).is_multiple_of(stride)
    };
    (0..classes.len()).filter(is_kept).collect()
}

impl Samples {
    /// Takes labelled data.
    pub fn of(data: &DataSet) -> Self {
        Self::rows_of(data, &Vec::from_iter(0..data.len()))
    }

    /// Like [`Self::of`] and then [`Self::kept`], with no copy of the whole.
    pub fn kept_of(data: &DataSet) -> Self {
        Self::rows_of(data, &spread(data.labels(), data.width()))
    }

    fn rows_of(data: &DataSet, rows: &[usize]) -> Self {
        Self {
            inputs: match data.values() {
                &Values::Images { width, height, .. } => Inputs::Image([width, height]),
                Values::Table { columns, .. } => Inputs::Columns(columns.clone()),
            },
            target: Target::Classes(data.classes().to_vec()),
            total: data.len(),
            values: rows.iter().flat_map(|&row| (0..data.width()).map(move |at| data.value(row, at))).collect(),
            targets: rows.iter().map(|&row| data.labels()[row].into()).collect(),
        }
    }

    /// Cart-pole has no data, so these are starting states, labelled by the side to which the pole is falling.
    pub fn of_cart_pole() -> Self {
        let states = (0..CART_POLE_STATES).map(cart_pole::start);
        Self {
            inputs: Inputs::Columns(cart_pole::features().into_iter().map(|feature| feature.name).collect()),
            target: Target::Classes(cart_pole::classes()),
            total: CART_POLE_STATES as usize,
            values: states.clone().flatten().collect(),
            targets: states.map(|[_, _, angle, spin]| f64::from(angle + 0.25 * spin > 0.0)).collect(),
        }
    }

    /// Those that a history keeps: all, or an even share of each class.
    pub fn kept(&self) -> Self {
        let classes: Vec<_> = (0..self.len()).map(|sample| self.class(sample).unwrap_or(0) as u32).collect();
        let rows = spread(&classes, self.width());
        Self {
            inputs: self.inputs.clone(),
            target: self.target.clone(),
            total: self.total,
            values: rows.iter().flat_map(|&row| self.row(row)).copied().collect(),
            targets: rows.iter().map(|&row| self.targets[row]).collect(),
        }
    }

    pub fn check(&self) -> Result<(), String> {
        let is_class = |&target: &f64| target.fract() == 0.0 && (0.0..self.classes().len() as f64).contains(&target);
        if self.is_empty() || self.width() == 0 || self.len().checked_mul(self.width()) != Some(self.values.len()) {
            Err("the samples need a target each, and a value for each of their inputs".into())
        } else if matches!(self.target, Target::Classes(_)) && !self.targets.iter().all(is_class) {
            Err("a sample's target is not one of the classes".into())
        } else {
            Ok(())
        }
    }

    pub fn to_data(&self) -> Result<DataSet, Misfit> {
        let values = match &self.inputs {
            &Inputs::Image([width, height]) => {
                Values::Images { width, height, pixels: self.values.iter().map(|&value| value as u8).collect() }
            }
            Inputs::Columns(columns) => {
                Values::Table { columns: columns.clone(), cells: self.values.clone(), label_column: None }
            }
        };
        DataSet::new(values, &Vec::from_iter((0..self.len()).map(|sample| self.label(sample))))
    }

    pub fn len(&self) -> usize {
        self.targets.len()
    }

    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    pub fn width(&self) -> usize {
        match &self.inputs {
            Inputs::Columns(columns) => columns.len(),
            &Inputs::Image([width, height]) => width as usize * height as usize,
        }
    }

    pub fn row(&self, sample: usize) -> &[f64] {
        &self.values[sample * self.width()..][..self.width()]
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.width())
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = f64> + Clone {
        self.rows().map(move |row| row[column])
    }

    pub fn input_name(&self, column: usize) -> String {
        match &self.inputs {
            Inputs::Columns(columns) => columns[column].clone(),
            &Inputs::Image([width, _]) => format!("r{}c{}", column / width as usize, column % width as usize),
        }
    }

    /// Empty for a quantity.
    pub fn classes(&self) -> &[String] {
        if let Target::Classes(classes) = &self.target { classes } else { &[] }
    }

    pub fn class(&self, sample: usize) -> Option<usize> {
        matches!(self.target, Target::Classes(_)).then(|| self.targets[sample] as usize)
    }

    pub fn label(&self, sample: usize) -> String {
        self.class(sample).map_or_else(|| format!("{:.3}", self.targets[sample]), |class| self.classes()[class].clone())
    }
}
