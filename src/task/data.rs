use std::cmp::Ordering;

use super::Misfit;
use crate::network::Feature;
use crate::text::grouped;

/// Samples of equal length, end to end.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Row by row, from 0 for the ground to 255.
    Images {
        width: u32,
        height: u32,
        pixels: Vec<u8>,
    },
    Table {
        columns: Vec<String>,
        cells: Vec<f64>,
        label_column: Option<String>,
    },
}

/// Samples, and the class of each if it is known.
#[derive(Clone, Debug, PartialEq)]
pub struct DataSet {
    values: Values,
    classes: Vec<String>,
    labels: Vec<u32>,
}

impl DataSet {
    pub fn unlabelled(values: Values) -> Self {
        Self { values, classes: Vec::new(), labels: Vec::new() }
    }

    pub fn new(values: Values, labels: &[impl AsRef<str>]) -> Result<Self, Misfit> {
        let mut data = Self::unlabelled(values);
        if labels.len() != data.len() {
            let counts = [labels.len(), data.len()].map(|count| grouped(count as u64));
            return Err(Misfit(format!("there are {} labels for {} samples", counts[0], counts[1])));
        }
        let mut classes: Vec<&str> = labels.iter().map(AsRef::as_ref).collect();
        classes.sort_unstable();
        classes.dedup();
        let mut listed = classes.clone();
        listed.sort_by(|a, b| numbers_first(a, b));
        let mut places = vec![0; classes.len()];
        let find = |class: &str| classes.partition_point(|&other| other < class);
        listed.iter().zip(0..).for_each(|(class, place)| places[find(class)] = place);
        data.labels = labels.iter().map(|label| places[find(label.as_ref())]).collect();
        data.classes = listed.into_iter().map(str::to_owned).collect();
        Ok(data)
    }

    pub fn values(&self) -> &Values {
        &self.values
    }

    /// The number of values in a sample.
    pub fn width(&self) -> usize {
        match &self.values {
            Values::Images { width, height, .. } => *width as usize * *height as usize,
            Values::Table { columns, .. } => columns.len(),
        }
    }

    pub fn len(&self) -> usize {
        let values = match &self.values {
            Values::Images { pixels, .. } => pixels.len(),
            Values::Table { cells, .. } => cells.len(),
        };
        values.checked_div(self.width()).unwrap_or(0)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn value(&self, sample: usize, column: usize) -> f64 {
        let at = sample * self.width() + column;
        match &self.values {
            Values::Images { pixels, .. } => pixels[at].into(),
            Values::Table { cells, .. } => cells[at],
        }
    }

    /// Numbers in ascending order, then words. Empty if the samples have no labels.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// Each sample's place in [`Self::classes`].
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    pub fn label(&self, sample: usize) -> Option<&str> {
        self.labels.get(sample).map(|&label| self.classes[label as usize].as_str())
    }

    pub fn find_class(&self, name: &str) -> Option<u32> {
        self.classes.iter().position(|class| class == name).map(|place| place as u32)
    }

    /// A table's columns, each with the range that it covers.
    pub fn features(&self) -> Vec<Feature> {
        let Values::Table { columns, .. } = &self.values else { return Vec::new() };
        let feature = |(column, name): (usize, &String)| {
            let values = (0..self.len()).map(|sample| self.value(sample, column));
            let (low, high) = (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
            Feature { name: name.clone(), low, high }
        };
        columns.iter().enumerate().map(feature).collect()
    }

    /// Adds four copies of each image, moved a pixel right, left, down and up. A table stays as it is.
    pub fn with_shifted_copies(mut self) -> Self {
        let Values::Images { width, height, pixels } = &mut self.values else { return self };
        let (width, area, originals) = (*width as usize, *width as usize * *height as usize, pixels.len());
        for (line, step, is_forward) in [(width, 1, true), (width, 1, false), (area, width, true), (area, width, false)]
        {
            let copy = pixels.len()..;
            pixels.extend_from_within(..originals);
            for line in pixels[copy].chunks_exact_mut(line) {
                let (kept, to, bare) = if is_forward { (0, step, 0) } else { (step, 0, line.len() - step) };
                line.copy_within(kept..kept + line.len() - step, to);
                line[bare..][..step].fill(0);
            }
        }
        self.labels = self.labels.repeat(5);
        self
    }

    /// Tells data sets apart, so that a search is not continued on another.
    pub fn checksum(&self) -> u32 {
        let mut sum = crc32fast::Hasher::new();
        match &self.values {
            Values::Images { pixels, .. } => sum.update(pixels),
            Values::Table { cells, .. } => cells.iter().for_each(|cell| sum.update(&cell.to_le_bytes())),
        }
        self.labels.iter().for_each(|label| sum.update(&label.to_le_bytes()));
        sum.finalize()
    }
}

fn numbers_first(a: &str, b: &str) -> Ordering {
    let number = |text: &str| text.parse().unwrap_or(f64::INFINITY);
    number(a).total_cmp(&number(b))
}

/// A class is the same whether it is written as 1, 1.0 or 1.000e+00.
pub fn class_name(written: &str) -> String {
    let number = written.parse().ok().filter(|number: &f64| number.is_finite());
    number.map_or_else(|| written.to_owned(), |number| (number + 0.0).to_string())
}
