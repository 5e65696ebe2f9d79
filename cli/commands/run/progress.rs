//! Showing a build's steps: as they run on a terminal, and afterwards on request.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use previewgen_pipeline::report::{Reporter, Step, some_of};

use crate::console::Console;

pub struct Progress<'a> {
    console: &'a Console,
    start: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    spinner: Option<ProgressBar>,
    running: Vec<String>,
    finished: Vec<Step>,
}

impl<'a> Progress<'a> {
    pub fn new(console: &'a Console) -> Self {
        Self { console, start: Instant::now(), state: Mutex::default() }
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// The steps so far, in the order in which they started.
    pub fn steps(&self) -> Vec<Step> {
        let mut steps = self.state().finished.clone();
        steps.sort_by_key(|step| step.started);
        steps
    }

    pub fn explanation(&self) -> Vec<String> {
        let steps = self.steps().into_iter().filter(|step| !step.reasons.is_empty());
        let lines = steps.map(|step| format!("{}: {}", step.name, some_of(&step.reasons)));
        let lines: Vec<_> = lines.collect();
        if lines.is_empty() { vec!["nothing to compile or pack".into()] } else { lines }
    }

    pub fn timings(&self) -> Vec<String> {
        let row = |start: Duration, took: Duration, name: &str| {
            format!("{:7.3} s {:7.3} s  {name}", start.as_secs_f64(), took.as_secs_f64())
        };
        let steps = self.steps().into_iter();
        let rows = steps.map(|step| row(step.started - self.start, step.took, &step.name));
        let (head, total) =
            ("    start      took".into(), row(Duration::ZERO, self.elapsed(), "total"));
        [head].into_iter().chain(rows).chain([total]).collect()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn redraw(&self, state: &mut State) {
        if state.running.is_empty() {
            state.spinner.take().inspect(|spinner| spinner.finish_and_clear());
        } else if self.console.shows_progress() {
            let spinner = state.spinner.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{spinner} {wide_msg}");
                let spinner = ProgressBar::new_spinner().with_style(style.expect("is valid"));
                spinner.enable_steady_tick(Duration::from_millis(100));
                spinner
            });
            spinner.set_message(state.running.join(", "));
        }
    }
}

impl Reporter for Progress<'_> {
    fn waiting(&self, build: &Path) {
        self.console.note(format!("waiting for another previewgen that uses {}", build.display()));
    }

    fn started(&self, step: &str) {
        let mut state = self.state();
        state.running.push(step.into());
        self.redraw(&mut state);
    }

    fn finished(&self, step: Step) {
        let mut state = self.state();
        state.running.retain(|name| *name != step.name);
        state.finished.push(step);
        self.redraw(&mut state);
    }

    fn warned(&self, diagnostics: &str) {
        let spinner = self.state().spinner.clone().unwrap_or_else(ProgressBar::hidden);
        spinner.suspend(|| self.console.note(diagnostics));
    }
}
