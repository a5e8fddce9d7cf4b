//! What the JSON readers share.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, Unexpected, Visitor};

use super::Problem;
use crate::network::NeuronId;

/// A `u32` that may be written as a float, as `3.0`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Whole(pub u32);

impl Whole {
    pub fn from_float(value: f64) -> Option<Self> {
        (f64::from(value as u32) == value).then_some(Self(value as u32))
    }

    pub fn id(self) -> NeuronId {
        NeuronId(self.0)
    }

    pub fn ids(list: Vec<Self>) -> Vec<NeuronId> {
        list.into_iter().map(Self::id).collect()
    }
}

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_u32(WholeVisitor)
    }
}

struct WholeVisitor;

impl Visitor<'_> for WholeVisitor {
    type Value = Whole;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a whole number, not negative and at most {}", u32::MAX)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Whole, E> {
        value.try_into().map(Whole).map_err(|_| E::invalid_value(Unexpected::Unsigned(value), &self))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Whole, E> {
        value.try_into().map(Whole).map_err(|_| E::invalid_value(Unexpected::Signed(value), &self))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Whole, E> {
        Whole::from_float(value).ok_or_else(|| E::invalid_value(Unexpected::Float(value), &self))
    }
}

/// Parses while tracking the key path for the error message, which takes about twice as long.
pub(super) fn parse_with_place<'de, T: Deserialize<'de>>(text: &'de str) -> Result<T, Problem> {
    let mut json = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| {
        let cause = error.inner().to_string().replace("expected f64", "expected a number");
        let path = error.path().to_string();
        match path.trim_end_matches(['.', '?']) {
            "" => Problem::new(cause),
            place => Problem::at(place, cause),
        }
    })?;
    json.end().map_err(Problem::new)?;
    Ok(value)
}
