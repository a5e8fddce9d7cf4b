use std::sync::mpsc;

/// Work on another thread, which wakes the window when it is done. Dropping it discards the result.
pub(super) struct Job<T> {
    result: mpsc::Receiver<T>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(context: &egui::Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (context, (done, result)) = (context.clone(), mpsc::channel());
        std::thread::spawn(move || {
            let _ = done.send(work());
            context.request_repaint();
        });
        Self { result }
    }

    /// Empties the slot once its job has ended.
    pub fn take_finished(slot: &mut Option<Self>) -> Option<T> {
        let outcome = slot.as_ref()?.result.try_recv();
        if !matches!(outcome, Err(mpsc::TryRecvError::Empty)) {
            *slot = None;
        }
        outcome.ok()
    }

    pub fn wait(self) {
        let _ = self.result.recv();
    }
}
