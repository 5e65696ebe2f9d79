//! Where and how commands print.

use std::io::Write;
use std::process::ExitCode;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// For `check` only
    Sarif,
}

#[derive(clap::Args)]
pub struct Console {
    /// How results are printed
    #[arg(long, global = true, value_enum)]
    format: Option<Format>,
    /// Print only results and errors
    #[arg(long, short, global = true)]
    quiet: bool,
}

impl Console {
    pub fn format(&self) -> Format {
        self.format.unwrap_or(Format::Text)
    }

    /// Standard output, which drops colour where it is not wanted.
    pub fn out(&self) -> impl Write + use<> {
        std::io::BufWriter::new(anstream::stdout().lock())
    }

    pub fn json(&self, value: &impl serde::Serialize) -> anyhow::Result<()> {
        let mut out = self.out();
        writeln!(out, "{}", serde_json::to_string_pretty(value)?)?;
        Ok(out.flush()?)
    }

    /// Prints a line of progress or advice on standard error.
    pub fn note(&self, line: impl std::fmt::Display) {
        if !self.quiet {
            let _ = writeln!(anstream::stderr(), "{line}");
        }
    }

    /// Prints the error that ended a command, and picks the exit status.
    pub fn fail(&self, error: &anyhow::Error) -> ExitCode {
        let _ = writeln!(anstream::stderr(), "error: {error:#}");
        ExitCode::from(2)
    }
}
