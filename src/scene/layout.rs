//! How a frame is divided among the runs and their flat panels.

use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    /// The network alone
    Network,
    /// The input on the left, the network in the middle and the output fires on the right
    Reading,
    /// A DANNA array's grid alone
    Grid,
    /// A DANNA array's grid on the left, and its network on the right
    GridAndNetwork,
}

/// Part of a frame, in whole pixels from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub min: Vec2,
    pub max: Vec2,
}

impl Area {
    pub fn size(self) -> Vec2 {
        (self.max - self.min).max(Vec2::ONE)
    }

    pub fn aspect(self) -> f32 {
        self.size().x / self.size().y
    }

    fn part(self, from: Vec2, to: Vec2) -> Self {
        let at = |share: Vec2| (self.min + share * (self.max - self.min)).round();
        Self { min: at(from), max: at(to) }
    }
}

/// The places of one run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pane {
    pub whole: Area,
    pub network: Area,
    /// The input and the output fires.
    pub flanks: Option<[Area; 2]>,
    pub grid: Option<Area>,
}

impl Layout {
    /// Two or three runs stand in a row, and four in a square.
    pub fn panes(self, runs: usize, frame: Vec2) -> Vec<Pane> {
        let grid = if runs == 4 { Vec2::splat(2.0) } else { Vec2::new(runs as f32, 1.0) };
        let frame = Area { min: Vec2::ZERO, max: frame };
        let pane = |nth: usize| {
            let cell = Vec2::new(nth as f32 % grid.x, (nth as f32 / grid.x).floor());
            let whole = frame.part(cell / grid, (cell + 1.0) / grid);
            let part = |from: [f32; 2], to: [f32; 2]| whole.part(from.into(), to.into());
            match self {
                Self::Network => Pane { whole, network: whole, flanks: None, grid: None },
                // The grid covers the network, so there is no need to draw more than a pixel of that.
                Self::Grid => {
                    Pane { whole, network: Area { max: whole.min + 1.0, ..whole }, flanks: None, grid: Some(whole) }
                }
                Self::GridAndNetwork => {
                    let (grid, network) = (part([0.0, 0.0], [0.5, 1.0]), part([0.5, 0.0], [1.0, 1.0]));
                    Pane { whole, network, flanks: None, grid: Some(grid) }
                }
                Self::Reading if whole.aspect() >= 1.25 => {
                    let side = (0.42 / whole.aspect()).min(0.22);
                    let flanks = [part([0.0, 0.0], [side, 1.0]), part([1.0 - side, 0.0], [1.0, 1.0])];
                    Pane { whole, network: part([side, 0.0], [1.0 - side, 1.0]), flanks: Some(flanks), grid: None }
                }
                // A narrow pane has no room beside its network.
                Self::Reading => {
                    let flanks = [part([0.0, 0.64], [0.4, 1.0]), part([0.4, 0.64], [1.0, 1.0])];
                    Pane { whole, network: part([0.0, 0.05], [1.0, 0.64]), flanks: Some(flanks), grid: None }
                }
            }
        };
        (0..runs).map(pane).collect()
    }
}
