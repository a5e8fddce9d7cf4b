//! From a picture of any size and colour to the image that an encoder scans.

use image::imageops::{self, FilterType};
use image::{GrayAlphaImage, GrayImage, Luma};

use super::{DIGITS, Misfit};
use crate::network::Protocol;
use crate::sim::Sample;

/// MNIST's digits fill a box of 20 pixels in a frame of 28.
const DIGIT_SHARE: f64 = 20.0 / 28.0;
/// Fainter marks, such as the grain of paper, do not widen a digit's box.
const LEAST_INK: u8 = 64;

/// Ink as light on a dark ground, whichever way the picture has them. Its edge is taken for ground.
pub fn ink(picture: &GrayAlphaImage) -> GrayImage {
    let (width, height) = picture.dimensions();
    let edge = picture.enumerate_pixels().filter(|&(x, y, _)| x == 0 || y == 0 || x + 1 == width || y + 1 == height);
    let mostly =
        |test: fn([u8; 2]) -> bool| 2 * edge.clone().filter(|(_, _, at)| test(at.0)).count() > edge.clone().count();
    let (is_clear, is_light) = (mostly(|[_, alpha]| alpha < 128), mostly(|[light, _]| light >= 128));
    GrayImage::from_fn(width, height, |x, y| {
        let [light, alpha] = picture[(x, y)].0;
        let strength = if is_clear {
            255
        } else if is_light {
            255 - light
        } else {
            light
        };
        Luma([(u16::from(strength) * u16::from(alpha) / 255) as u8])
    })
}

/// Ink of the encoder's own size is taken as it is. Any other is scaled, and a digit is framed as MNIST's are.
pub fn sample(protocol: &Protocol, ink: &GrayImage) -> Result<Sample, Misfit> {
    let [width, height] = protocol
        .encoder
        .image_size()
        .ok_or_else(|| Misfit("the encoder takes a table of named values, not a picture".into()))?;
    let image = if ink.dimensions() == (width, height) {
        ink.clone()
    } else if protocol.name.as_deref() == Some(DIGITS) {
        framed_digit(ink, width, height)
    } else {
        imageops::resize(ink, width, height, FilterType::Triangle)
    };
    Ok(Sample { values: image.iter().map(|&pixel| pixel.into()).collect(), ..Sample::default() })
}

/// Scaled to a box, at full contrast, with its centre of mass in the middle.
fn framed_digit(ink: &GrayImage, width: u32, height: u32) -> GrayImage {
    let mut frame = GrayImage::new(width, height);
    let marks = ink.enumerate_pixels().filter(|(_, _, pixel)| pixel[0] >= LEAST_INK).map(|(x, y, _)| glam::uvec2(x, y));
    let Some((low, high)) = marks.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else { return frame };
    let (extent, sides) = (high - low + 1, glam::dvec2(width.into(), height.into()));
    let size = (extent.as_dvec2() * (DIGIT_SHARE * sides / extent.as_dvec2()).min_element()).round().as_uvec2();
    let cropped = imageops::crop_imm(ink, low.x, low.y, extent.x, extent.y);
    let mut digit = imageops::resize(&*cropped, size.x.max(1), size.y.max(1), FilterType::Triangle);
    let darkest = u16::from(digit.iter().copied().fold(1, u8::max));
    digit.iter_mut().for_each(|pixel| *pixel = (u16::from(*pixel) * 255 / darkest) as u8);
    let moments =
        digit.enumerate_pixels().map(|(x, y, pixel)| glam::dvec3(x.into(), y.into(), 1.0) * f64::from(pixel[0]));
    let moments: glam::DVec3 = moments.sum();
    let corner = (sides / 2.0 - moments.truncate() / moments.z.max(1.0)).round().as_i64vec2();
    imageops::replace(&mut frame, &digit, corner.x, corner.y);
    frame
}
