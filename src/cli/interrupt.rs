use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// After this, a repeated signal ends a stuck command. `timeout` and impatient hands send two at once.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(5);

/// A flag that Ctrl-C or a request to terminate sets.
pub fn flag() -> anyhow::Result<Arc<AtomicBool>> {
    let (flag, mut first_signal) = (Arc::new(AtomicBool::new(false)), None);
    let shared = flag.clone();
    ctrlc::set_handler(move || {
        shared.store(true, Ordering::Relaxed);
        if first_signal.get_or_insert_with(Instant::now).elapsed() > TIME_TO_CLEAN_UP {
            std::process::exit(1);
        }
    })?;
    Ok(flag)
}
