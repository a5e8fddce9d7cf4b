//! Stills of scenes, and what can be measured in them.

use glam::{UVec2, Vec2, Vec3};
use nidaviz::scene::{Command, Element, Scene};
use nidaviz::video::Studio;

use crate::scene::{neuron, pixel_of, with};
use crate::support::gpu;

pub struct Picture {
    pub scene: Scene,
    pub size: UVec2,
    pub rgba: Vec<u8>,
}

pub struct Photographer(pub Studio, UVec2);

impl Photographer {
    pub fn new(size: UVec2) -> Self {
        Self(Studio::new(gpu(), size).unwrap(), size)
    }

    pub fn take(&mut self, scene: &Scene, commands: &[Command]) -> Picture {
        let scene = with(
            with(scene.clone(), &[Command::Labels(false), Command::Legend(false), Command::ChargeLevels(false)]),
            commands,
        );
        Picture { rgba: self.0.still(&scene.clone().into()).unwrap(), size: self.1, scene }
    }
}

impl Picture {
    pub fn at(&self, pixel: Vec2) -> Vec3 {
        let first = 4 * (pixel.y as usize * self.size.x as usize + pixel.x as usize);
        Vec3::from_array([0, 1, 2].map(|channel| self.rgba[first + channel].into()))
    }

    pub fn projection(&self) -> nidaviz::scene::Projection {
        self.scene.view().camera.projection(self.size.as_vec2())
    }

    pub fn of(&self, element: Element) -> Vec3 {
        self.at(pixel_of(&self.scene, &self.projection(), element))
    }

    pub fn of_neuron(&self, id: u32) -> Vec3 {
        self.of(Element::Neuron(neuron(&self.scene, id)))
    }

    pub fn ground(&self) -> Vec3 {
        Vec3::from_array(self.scene.view().palette.colours().ground.map(f32::from))
    }

    /// Everything under the caption and the clock.
    pub fn body(&self) -> &[u8] {
        &self.rgba[4 * (self.size.x * (self.size.y / 12)) as usize..]
    }

    /// The centre of what this picture has more of than another.
    pub fn centre_of_difference(&self, other: &Self) -> Option<Vec2> {
        let pixels = (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| UVec2::new(x, y).as_vec2() + 0.5));
        let sum: Vec3 = pixels.map(|pixel| pixel.extend(1.0) * (self.at(pixel).x - other.at(pixel).x).max(0.0)).sum();
        (sum.z > 0.0).then(|| sum.truncate() / sum.z)
    }

    /// The mean colour of each square of 16 pixels.
    pub fn blurred(&self) -> Vec<Vec3> {
        let squares = self.size / 16;
        let mean = |square: u32| {
            let corner = 16 * UVec2::new(square % squares.x, square / squares.x);
            (0..256).map(|nth| self.at((corner + UVec2::new(nth % 16, nth / 16)).as_vec2())).sum::<Vec3>() / 256.0
        };
        (0..squares.element_product()).map(mean).collect()
    }
}
