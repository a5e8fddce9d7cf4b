//! A history file, read and then followed on a thread of its own.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use egui::Context;

use crate::formats::FileError;
use crate::formats::history::Reader;
use crate::history::History;

/// Looking at the file's size works on a cluster's network drives too, which send no word of changes.
const LOOK_EVERY: Duration = Duration::from_millis(80);

pub(super) type Opener = Box<dyn FnOnce() -> Result<Reader, FileError> + Send>;

#[derive(Default)]
struct News {
    history: Option<Arc<History>>,
    problem: Option<String>,
}

/// Dropping it ends the thread.
pub(super) struct Feed {
    opener: Option<Opener>,
    news: Arc<Mutex<News>>,
    /// The file of a training that was started in the window.
    pub temporary: Option<tempfile::TempPath>,
}

fn lock(news: &Mutex<News>) -> MutexGuard<'_, News> {
    news.lock().unwrap_or_else(PoisonError::into_inner)
}

fn follow(opener: Opener, news: &Weak<Mutex<News>>, context: &Context) {
    let tell = |outcome: Result<&Reader, FileError>| {
        if let Some(news) = news.upgrade() {
            match outcome {
                Ok(reader) => *lock(&news) = News { history: Some(Arc::new(reader.history().clone())), problem: None },
                Err(error) => lock(&news).problem = Some(error.to_string()),
            }
            context.request_repaint();
        }
    };
    let Ok(mut reader) = opener().map_err(|error| tell(Err(error))) else { return };
    tell(Ok(&reader));
    while news.strong_count() > 0 {
        std::thread::sleep(LOOK_EVERY);
        match reader.catch_up() {
            Ok(false) => {}
            outcome => tell(outcome.map(|_| &reader)),
        }
    }
}

impl Feed {
    pub fn new(opener: Opener) -> Self {
        Self { opener: Some(opener), news: Arc::default(), temporary: None }
    }

    /// Starts the reading, and gives `None` until it has ended.
    pub fn first_outcome(&mut self, context: &Context) -> Option<Result<(), String>> {
        if let Some(opener) = self.opener.take() {
            let (news, context) = (Arc::downgrade(&self.news), context.clone());
            std::thread::spawn(move || follow(opener, &news, &context));
        }
        self.history().map(|_| Ok(())).or_else(|| self.problem().map(Err))
    }

    pub fn history(&self) -> Option<Arc<History>> {
        lock(&self.news).history.clone()
    }

    /// Why the file's latest state could not be read.
    pub fn problem(&self) -> Option<String> {
        lock(&self.news).problem.clone()
    }
}
