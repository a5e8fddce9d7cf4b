use std::sync::{Arc, Mutex, PoisonError};

use crate::task::Misfit;

const REMEMBERED: usize = 4;

/// The last few results of some slow work. A thread that asks meanwhile waits for it.
pub(super) struct Memo<K, V>(Mutex<Vec<(K, Arc<V>)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    /// Must not be called from parallel work, whose threads `work` may need.
    pub fn get(&self, key: K, work: impl FnOnce() -> Result<V, Misfit>) -> Result<Arc<V>, Misfit> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let value = match known.iter().position(|entry| entry.0 == key) {
            Some(place) => known.remove(place).1,
            None => Arc::new(work()?),
        };
        known.insert(0, (key, value.clone()));
        known.truncate(REMEMBERED);
        Ok(value)
    }
}
