use std::sync::Arc;

use super::{DataSet, Encoded, Misfit};
use crate::network::{Network, Protocol};

/// Networks that each vote for the class that they answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Ensemble {
    pub name: String,
    members: Vec<Member>,
    classes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub network: Arc<Network>,
    /// What its vote counts for.
    pub weight: f64,
}

/// For each member and each sample, the place in [`Ensemble::classes`] that it votes for.
pub type Ballots = Vec<Vec<Option<u32>>>;

impl Ensemble {
    pub fn new(name: String, members: Vec<Member>) -> Result<Self, Misfit> {
        let mut classes = Vec::new();
        for (number, Member { network, weight }) in members.iter().enumerate() {
            let refused = |cause| Misfit(format!("member {number}: {cause}"));
            if !(0.0..=1e9).contains(weight) {
                return Err(refused(format!("its \"weight\" is {weight:?}, and must be from 0 to 1e9")));
            }
            for class in &network.protocol().ok_or_else(|| refused(Misfit::no_task().0))?.classes {
                if !classes.contains(class) {
                    classes.push(class.clone());
                }
            }
        }
        if members.is_empty() {
            return Err(Misfit("the ensemble has no members".into()));
        }
        Ok(Self { name, members, classes })
    }

    /// At least one, and each has a task.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// In the order in which the members first name them.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    pub fn is_weighted(&self) -> bool {
        self.members.iter().any(|member| member.weight != self.members[0].weight)
    }

    /// Members that read samples alike share the work of encoding them.
    pub fn ballots(&self, data: &DataSet) -> Result<Ballots, Misfit> {
        let protocols: Vec<_> = self.members.iter().filter_map(|member| member.network.protocol()).collect();
        let reads_like =
            |a: &Protocol, b: &Protocol| (&a.encoder, a.ticks, &a.window) == (&b.encoder, b.ticks, &b.window);
        let mut ballots = vec![Vec::new(); self.members.len()];
        let mut waiting: Vec<usize> = (0..self.members.len()).collect();
        while let Some(&first) = waiting.first() {
            let alike: Vec<_> = waiting.extract_if(.., |at| reads_like(protocols[*at], protocols[first])).collect();
            let networks: Vec<_> = alike.iter().map(|&at| &*self.members[at].network).collect();
            for (at, mut answers) in alike.into_iter().zip(Encoded::new(protocols[first], data)?.answers(&networks)) {
                let place = |class| self.classes.iter().take_while(|&other| other != class).count() as u32;
                let places: Vec<_> = protocols[at].classes.iter().map(place).collect();
                answers.iter_mut().flatten().for_each(|output| *output = places[*output as usize]);
                ballots[at] = answers;
            }
        }
        Ok(ballots)
    }

    /// The votes for each class on one sample, by their weights or each counted as 1.
    pub fn tally(&self, ballots: &Ballots, sample: usize, weighted: bool) -> Vec<f64> {
        let mut votes = vec![0.0; self.classes.len()];
        for (member, ballot) in self.members.iter().zip(ballots) {
            if let Some(class) = ballot[sample] {
                votes[class as usize] += if weighted { member.weight } else { 1.0 };
            }
        }
        votes
    }

    /// For each sample, the class with most votes, and the first of those that tie. No votes give no answer.
    pub fn answers(&self, ballots: &Ballots, weighted: bool) -> Vec<Option<u32>> {
        let winner = |sample| {
            let votes = (0..).zip(self.tally(ballots, sample, weighted)).filter(|&(_, votes)| votes > 0.0);
            votes.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(class, _)| class)
        };
        (0..ballots[0].len()).map(winner).collect()
    }
}
