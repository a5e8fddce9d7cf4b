use super::{DataSet, Misfit};

/// How the answers to a labelled data set compare with its labels.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// The data's classes.
    pub labels: Vec<String>,
    /// The classes that can be answered.
    pub answers: Vec<String>,
    /// For each label, how often each answer was given, and last how often none was.
    pub confusion: Vec<Vec<usize>>,
}

impl Score {
    /// Each of `given` is a place in `answers`.
    pub fn new(data: &DataSet, answers: &[String], given: &[Option<u32>]) -> Result<Self, Misfit> {
        if data.is_empty() || data.labels().is_empty() {
            return Err(Misfit("there are no labelled samples to score".into()));
        }
        if answers.len() > 1 && !answers.iter().any(|class| data.find_class(class).is_some()) {
            let (label, class) = (&data.classes()[0], &answers[0]);
            return Err(Misfit(format!("no label, such as {label:?}, is one of the classes, such as {class:?}")));
        }
        for class in answers.iter().filter(|class| data.find_class(class).is_none()) {
            if let Some(label) = data.classes().iter().find(|label| label.to_lowercase() == class.to_lowercase()) {
                return Err(Misfit(format!("the label {label:?} and the class {class:?} differ in case")));
            }
        }
        let mut confusion = vec![vec![0; answers.len() + 1]; data.classes().len()];
        for (&label, answer) in data.labels().iter().zip(given) {
            confusion[label as usize][answer.map_or(answers.len(), |place| place as usize)] += 1;
        }
        Ok(Self { labels: data.classes().to_vec(), answers: answers.to_vec(), confusion })
    }

    pub fn samples_of(&self, label: usize) -> usize {
        self.confusion[label].iter().sum()
    }

    /// No answer is the right one for a class that cannot be answered, as a 2 is for a detector of sevens.
    pub fn right_of(&self, label: usize) -> usize {
        let counts = self.answers.iter().zip(&self.confusion[label]);
        let own = counts.filter(|(class, _)| **class == self.labels[label]).map(|(_, count)| *count);
        own.reduce(|a, b| a + b).unwrap_or(self.confusion[label][self.answers.len()])
    }

    pub fn samples(&self) -> usize {
        self.confusion.iter().flatten().sum()
    }

    pub fn accuracy(&self) -> f64 {
        (0..self.labels.len()).map(|label| self.right_of(label)).sum::<usize>() as f64 / self.samples() as f64
    }
}
