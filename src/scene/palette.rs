use serde::{Deserialize, Serialize};

use crate::network::Role;

/// Red, green and blue in sRGB.
pub type Colour = [u8; 3];

/// Kinds of subnetwork beyond this many use the colours again.
pub const KINDS: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum PaletteName {
    /// For screens and talks
    #[default]
    Dark,
    /// On white, for paper
    Print,
    /// Dark, in colours that stay distinct under red-green colour blindness
    ColourBlind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    pub ground: Colour,
    pub text: Colour,
    pub input: Colour,
    pub hidden: Colour,
    pub output: Colour,
    pub excitatory: Colour,
    pub inhibitory: Colour,
    pub active: Colour,
    pub kinds: [Colour; KINDS],
}

impl PaletteName {
    pub fn colours(self) -> Palette {
        let dark = Palette {
            ground: [11, 13, 18],
            text: [226, 231, 240],
            input: [250, 204, 52],
            hidden: [32, 190, 172],
            output: [240, 62, 72],
            excitatory: [66, 133, 250],
            inhibitory: [250, 134, 40],
            active: [255, 255, 255],
            kinds: [[186, 104, 250], [132, 214, 72], [250, 112, 178], [96, 200, 250], [206, 170, 124], [160, 168, 186]],
        };
        match self {
            Self::Dark => dark,
            Self::Print => Palette {
                ground: [255, 255, 255],
                text: [28, 32, 40],
                input: [92, 176, 48],
                hidden: [16, 148, 156],
                output: [246, 138, 20],
                excitatory: [34, 92, 206],
                inhibitory: [222, 66, 30],
                active: [255, 204, 0],
                kinds: [
                    [146, 78, 214],
                    [168, 176, 30],
                    [226, 84, 154],
                    [60, 168, 226],
                    [160, 116, 70],
                    [120, 128, 144],
                ],
            },
            // After Okabe and Ito's set. The roles differ in lightness and from blue to yellow.
            Self::ColourBlind => Palette {
                input: [244, 234, 96],
                hidden: [36, 120, 214],
                output: [213, 94, 0],
                excitatory: [110, 196, 240],
                inhibitory: [230, 159, 0],
                kinds: [
                    [204, 121, 167],
                    [0, 158, 115],
                    [226, 226, 232],
                    [120, 94, 240],
                    [170, 130, 70],
                    [110, 118, 134],
                ],
                ..dark
            },
        }
    }
}

impl Palette {
    pub fn is_light(&self) -> bool {
        self.ground[1] > 127
    }

    /// Where only one colour can be shown, a neuron that is both input and output takes the output's.
    pub fn neuron(&self, role: Role) -> Colour {
        match role {
            Role { output: true, .. } => self.output,
            Role { input: true, .. } => self.input,
            _ => self.hidden,
        }
    }

    pub fn kind(&self, kind: usize) -> Colour {
        self.kinds[kind % KINDS]
    }

    pub fn synapse(&self, weight: f64) -> Colour {
        if weight < 0.0 { self.inhibitory } else { self.excitatory }
    }
}
