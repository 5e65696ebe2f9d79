//! Where and how commands print.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use previewgen_gensrc::NearMisses;

const ERROR: Style = AnsiColor::Red.on_default().bold();

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// For people
    Text,
    /// For programs
    Json,
    /// For code scanning; `check` only
    Sarif,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output options")]
pub struct Console {
    /// How results are printed [default: text]
    #[arg(long, global = true, value_enum)]
    format: Option<Format>,
    /// Print only results and errors
    #[arg(long, short, global = true)]
    quiet: bool,
}

impl Console {
    /// Settles the format, given the one in `previewgen.toml`, which serves every command.
    pub fn choose_format(
        &mut self,
        configured: Option<Format>,
        has_sarif: bool,
    ) -> anyhow::Result<()> {
        let is_usable = |format: &Format| has_sarif || *format != Format::Sarif;
        anyhow::ensure!(self.format.iter().all(is_usable), "only `check` has --format sarif");
        self.format = self.format.or(configured.filter(is_usable));
        Ok(())
    }

    pub fn format(&self) -> Format {
        self.format.unwrap_or(Format::Text)
    }

    /// Whether progress can be drawn on standard error.
    pub fn shows_progress(&self) -> bool {
        !self.quiet && io::stderr().is_terminal()
    }

    /// Standard output for text, which drops colour where it is not wanted.
    pub fn out(&self) -> impl Write + use<> {
        BufWriter::new(UntilClosed(anstream::stdout().lock()))
    }

    /// Standard output for bytes that must arrive as they are.
    pub fn raw_out(&self) -> impl Write + use<> {
        BufWriter::with_capacity(64 << 10, UntilClosed(io::stdout().lock()))
    }

    /// Whether standard output takes colour.
    pub fn has_colour(&self) -> bool {
        AutoStream::choice(&io::stdout()) != ColorChoice::Never
    }

    pub fn json(&self, value: &impl serde::Serialize) -> anyhow::Result<()> {
        let mut out = self.raw_out();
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
        let _ = writeln!(anstream::stderr(), "{ERROR}error:{ERROR:#} {error:#}");
        ExitCode::from(if error.chain().any(blames_code) { 1 } else { 2 })
    }
}

fn blames_code(error: &(dyn std::error::Error + 'static)) -> bool {
    error.is::<NearMisses>()
        || error.downcast_ref().is_some_and(previewgen_pipeline::Error::blames_code)
        || error.downcast_ref().is_some_and(previewgen_deploy::Error::blames_code)
}

/// Discards what is written once the reader has gone. So `check | head` ends without a message,
/// and still with the check's own exit status.
struct UntilClosed<W>(W);

impl<W: Write> Write for UntilClosed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush())
    }
}

fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
