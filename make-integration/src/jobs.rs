//! Make's jobserver, which says how much previewgen may do at once.

use std::num::NonZero;
use std::sync::{Arc, Mutex};

use jobserver::{Acquired, Client, FromEnvErrorKind};

/// What the Make that started previewgen allows.
pub enum Jobs {
    /// There is no Make, or it sets no limit.
    Unlimited,
    /// `make -j1`, or a jobserver that the recipe was not given.
    One,
    Shared(Client),
}

impl Jobs {
    /// Connects to the jobserver, whether it is a pipe or a fifo.
    ///
    /// # Safety
    /// The process must not have opened any file yet: it could be taken for the jobserver's pipe.
    pub unsafe fn from_make() -> Self {
        // SAFETY: the caller's promise.
        match unsafe { Client::from_env_ext(true) }.client.map_err(|error| error.kind()) {
            Ok(client) => Self::Shared(client),
            Err(FromEnvErrorKind::NoEnvVar | FromEnvErrorKind::NoJobserver) => {
                let flags = std::env::var("MAKEFLAGS").unwrap_or_default();
                if flags.split(' ').any(|flag| flag == "-j1") { Self::One } else { Self::Unlimited }
            }
            Err(_) => Self::One,
        }
    }

    /// Takes the slots that are free now, up to one for each processor, without waiting.
    pub fn take_free_slots(self) -> Option<Slots> {
        let tokens: Vec<_> = match self {
            Self::Unlimited => return None,
            Self::One => Vec::new(),
            Self::Shared(client) => {
                let processors = std::thread::available_parallelism().map_or(1, NonZero::get);
                (1..processors).map_while(|_| client.try_acquire().ok()?).collect()
            }
        };
        let slots = Slots { count: tokens.len() + 1, tokens: Arc::new(Mutex::new(tokens)) };
        #[cfg(unix)]
        if slots.count > 1 {
            give_back_on_signal(slots.tokens.clone());
        }
        Some(slots)
    }
}

/// Job slots, which go back to Make when this is dropped or a signal ends the process.
pub struct Slots {
    count: usize,
    tokens: Arc<Mutex<Vec<Acquired>>>,
}

impl Slots {
    /// How many jobs may run at once. The recipe's own slot counts.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl Drop for Slots {
    fn drop(&mut self) {
        give_back(&self.tokens);
    }
}

fn give_back(tokens: &Mutex<Vec<Acquired>>) {
    if let Ok(mut tokens) = tokens.lock() {
        tokens.clear();
    }
}

#[cfg(unix)]
fn give_back_on_signal(tokens: Arc<Mutex<Vec<Acquired>>>) {
    // Under `nohup`, a hang-up must stay harmless.
    let is_fatal = |&signal: &libc::c_int| {
        // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_DFL
        }
    };
    let fatal = [libc::SIGHUP, libc::SIGINT, libc::SIGTERM].into_iter().filter(is_fatal);
    let Ok(mut signals) = signal_hook::iterator::Signals::new(fatal) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            give_back(&tokens);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}
