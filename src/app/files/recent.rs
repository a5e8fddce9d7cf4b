//! The files that were opened last, kept between sessions.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::formats::output::write_whole;
use crate::scene::Origin;

const MOST: usize = 10;
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    recent: Vec<Origin>,
}

pub(super) struct Recent {
    file: Option<PathBuf>,
    list: Vec<Origin>,
}

impl Recent {
    pub fn load(settings: Option<PathBuf>) -> Self {
        let mut recent = Self { file: settings.map(|folder| folder.join("recent.json")), list: Vec::new() };
        recent.read();
        recent
    }

    pub fn list(&self) -> &[Origin] {
        &self.list
    }

    /// A list that this version cannot read is left as it is, and nothing is stored.
    fn read(&mut self) {
        let Some(bytes) = self.file.as_ref().and_then(|file| std::fs::read(file).ok()) else { return };
        match serde_json::from_slice(&bytes) {
            Ok(Stored { version: VERSION, recent }) => self.list = recent,
            _ => self.file = None,
        }
    }

    pub fn add(&mut self, origin: &Origin) {
        if origin.source.is_none() || self.list.first() == Some(origin) {
            return;
        }
        // Another window may have added to it.
        self.read();
        self.list.retain(|earlier| earlier.source != origin.source);
        self.list.insert(0, origin.clone());
        self.list.truncate(MOST);
        if let Some(file) = &self.file {
            // The list is a convenience, and a read-only home is no reason to trouble the user at every file.
            let stored = Stored { version: VERSION, recent: self.list.clone() };
            let _ = file.parent().map(std::fs::create_dir_all);
            let _ = write_whole(file, |out| Ok(serde_json::to_writer_pretty(out, &stored)?));
        }
    }
}
