//! What a network was translated from. It stays with the network through every run, and ends with any edit.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::Network;

pub trait Blueprint: Any + Debug + Send + Sync {
    fn is_same_as(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Debug + Send + Sync + PartialEq> Blueprint for T {
    fn is_same_as(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl PartialEq for dyn Blueprint {
    fn eq(&self, other: &Self) -> bool {
        self.is_same_as(other)
    }
}

impl Network {
    pub fn with_blueprint(self, blueprint: impl Blueprint) -> Self {
        Self { blueprint: Some(Arc::new(blueprint)), ..self }
    }

    pub fn blueprint<T: Blueprint>(&self) -> Option<&T> {
        (self.blueprint.as_deref()? as &dyn Any).downcast_ref()
    }
}
