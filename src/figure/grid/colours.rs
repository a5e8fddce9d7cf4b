use crate::danna::{Element, Kind, Role};
use crate::figure::drawing::Ink;
use crate::scene::PaletteName;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridColours {
    pub ground: Ink,
    pub text: Ink,
    pub weak_text: Ink,
    pub border: Ink,
    /// Between cells.
    pub rule: Ink,
    pub link: Ink,
    /// Array inputs, and input ports.
    pub input: Ink,
    /// Hidden neurons and passthrus, and excitatory synapses.
    pub hidden: Ink,
    pub inhibitory: Ink,
    /// Array outputs, and output ports.
    pub output: Ink,
    pub hovered: Ink,
    pub active: Ink,
    pub traced: Ink,
    pub fault: Ink,
}

impl GridColours {
    pub fn of(name: PaletteName) -> Self {
        let palette = name.colours();
        let (ground, text) = (Ink::from(palette.ground), Ink::from(palette.text));
        let pick = |dark: [u8; 3], light: [u8; 3]| Ink::from(if palette.is_light() { light } else { dark });
        let usual = Self {
            ground,
            text,
            weak_text: ground.towards(text, 0.68),
            border: ground.towards(text, 0.35),
            rule: ground.towards(text, 0.11),
            link: ground.towards(text, 0.34),
            input: pick([122, 204, 252], [72, 172, 236]),
            hidden: pick([52, 92, 220], [24, 52, 150]),
            inhibitory: pick([250, 144, 40], [244, 138, 20]),
            output: pick([240, 62, 72], [216, 36, 44]),
            hovered: pick([252, 220, 64], [255, 226, 70]),
            active: pick([255, 255, 255], [20, 190, 96]),
            traced: pick([32, 190, 172], [170, 120, 240]),
            fault: pick([246, 92, 232], [204, 30, 186]),
        };
        // Red and orange must differ in lightness too.
        let safe = Self { inhibitory: [240, 176, 32].into(), output: [224, 78, 30].into(), ..usual };
        if name == PaletteName::ColourBlind { safe } else { usual }
    }

    pub fn element(&self, element: &Element) -> Ink {
        match (element.role, element.kind) {
            (Role::Input, _) => self.input,
            (Role::Output, _) => self.output,
            (_, Kind::Synapse { weight, .. }) if weight < 0.0 => self.inhibitory,
            _ => self.hidden,
        }
    }
}

/// Black or white, whichever reads better on a colour.
pub(super) fn lettering_on(Ink { colour: [red, green, blue], .. }: Ink) -> Ink {
    let lightness = 0.3 * f32::from(red) + 0.59 * f32::from(green) + 0.11 * f32::from(blue);
    Ink::from(if lightness > 135.0 { [0; 3] } else { [255; 3] })
}
