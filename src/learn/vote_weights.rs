//! What each vote should count for: multinomial logistic regression, with one weight for each voter.

/// Holds back the weights of voters that are rarely heard.
const RIDGE: f64 = 1.0;
/// A bound on one Newton step, which could otherwise overshoot where a class is nearly certain.
const LONGEST_STEP: f64 = 0.5;

pub(super) struct Voter {
    pub class: usize,
    /// The samples on which it votes.
    pub samples: Vec<u32>,
}

pub(super) struct Fit {
    /// Never negative.
    pub weights: Vec<f64>,
    /// For each sample, the chance that the votes give to classes other than its own.
    pub doubts: Vec<f64>,
}

/// Coordinate descent, in a fixed order so that the result is the same everywhere.
pub(super) fn fit(voters: &[Voter], labels: &[u32], classes: usize, sweeps: u32) -> Fit {
    let mut weights = vec![0.0; voters.len()];
    // For each class and sample, e to the power of its votes.
    let mut odds = vec![vec![1.0; labels.len()]; classes];
    let is_right = |voter: &Voter, sample: u32| labels[sample as usize] as usize == voter.class;
    let right: Vec<_> =
        voters.iter().map(|voter| voter.samples.iter().filter(|&&at| is_right(voter, at)).count()).collect();
    let totals =
        |odds: &[Vec<f64>]| (0..labels.len()).map(|at| odds.iter().map(|class| class[at]).sum()).collect::<Vec<f64>>();
    for _ in 0..sweeps {
        let mut totals = totals(&odds);
        for ((voter, weight), &right) in voters.iter().zip(&mut weights).zip(&right) {
            let odds = &mut odds[voter.class];
            let (mut slope, mut curvature) = (right as f64 - RIDGE * *weight, RIDGE);
            for &at in &voter.samples {
                let chance = odds[at as usize] / totals[at as usize];
                (slope, curvature) = (slope - chance, curvature + chance * (1.0 - chance));
            }
            let step = (slope / curvature).clamp(-LONGEST_STEP, LONGEST_STEP).max(-*weight);
            *weight += step;
            let growth = libm::expm1(step);
            for &at in &voter.samples {
                let gain = odds[at as usize] * growth;
                odds[at as usize] += gain;
                totals[at as usize] += gain;
            }
        }
    }
    let doubt = |(at, total): (usize, f64)| (1.0 - odds[labels[at] as usize][at] / total).max(1e-12);
    Fit { weights, doubts: totals(&odds).into_iter().enumerate().map(doubt).collect() }
}
