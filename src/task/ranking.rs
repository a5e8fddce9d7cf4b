/// Margins from -1 to 1 fall in twice this many bins.
const BINS_PER_CHARGE: usize = 64;

/// How an output's margins are spread over the samples that it should reject, and those it should accept.
pub(super) struct Ranking([[f32; 2 * BINS_PER_CHARGE]; 2]);

impl Ranking {
    pub fn new(margins: &[f32], should_accept: impl Iterator<Item = bool>, weights: &[f32]) -> Self {
        let mut bins = [[0.0; 2 * BINS_PER_CHARGE]; 2];
        for ((&margin, should_accept), &weight) in margins.iter().zip(should_accept).zip(weights) {
            let distance = ((margin.abs() * BINS_PER_CHARGE as f32) as u8).min(BINS_PER_CHARGE as u8 - 1) as usize;
            let bin = if margin > 0.0 { BINS_PER_CHARGE + distance } else { BINS_PER_CHARGE - 1 - distance };
            bins[usize::from(should_accept)][bin] += weight;
        }
        Self(bins)
    }

    /// The share of the weight that is on the wrong side of the threshold.
    pub fn errors(&self) -> f64 {
        let [reject, accept] = &self.0;
        (sum(&reject[BINS_PER_CHARGE..]) + sum(&accept[..BINS_PER_CHARGE]))
            / (sum(reject) + sum(accept)).max(f64::MIN_POSITIVE)
    }

    /// The chance that a sample to reject outranks one to accept: one less the area under the ROC curve.
    pub fn disorder(&self) -> f64 {
        let [reject, accept] = &self.0;
        let (mut below, mut swapped) = (0.0, 0.0);
        for (&reject, &accept) in reject.iter().zip(accept) {
            swapped += f64::from(reject) * (below + f64::from(accept) / 2.0);
            below += f64::from(accept);
        }
        swapped / (sum(reject) * below).max(f64::MIN_POSITIVE)
    }
}

fn sum(weights: &[f32]) -> f64 {
    weights.iter().copied().map(f64::from).sum()
}
