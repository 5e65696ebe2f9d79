//! Running a command and asserting on how it ended.

use std::process::Command;

/// What a finished command printed.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Asserts that `text` was printed on either stream.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.all().contains(text), "no `{text}` in:\n{}", self.all());
        self
    }

    /// Asserts that `text` was printed on neither stream.
    #[track_caller]
    pub fn omits(&self, text: &str) -> &Self {
        assert!(!self.all().contains(text), "unexpected `{text}` in:\n{}", self.all());
        self
    }

    fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

/// Ways to run a command to its end.
pub trait Run {
    fn ran(&mut self) -> Ran;

    /// Asserts the exit status.
    fn exits(&mut self, status: i32) -> Ran;

    #[track_caller]
    fn succeeds(&mut self) -> Ran {
        self.exits(0)
    }
}

impl Run for Command {
    #[track_caller]
    fn ran(&mut self) -> Ran {
        let output = self.output().unwrap_or_else(|error| panic!("{self:?}: {error}"));
        Ran {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    fn exits(&mut self, status: i32) -> Ran {
        let ran = self.ran();
        assert_eq!(ran.status, Some(status), "{self:?} printed:\n{}", ran.all());
        ran
    }
}
