//! One run of `cargo build`, with the compiler's messages as diagnostics.

use std::{
    fs,
    path::{Path, PathBuf},
};

use cargo_metadata::{
    Message,
    diagnostic::{self as rustc, DiagnosticLevel},
};
use dunlin_data::{Diagnostic, Position};

use super::{
    Binary,
    build_folder::BuildFolder,
    process::{self, Line, Process},
};
use crate::{
    Project, Result,
    job::{Event, Progress},
};

/// The code of a diagnostic that the compiler gave.
pub(super) const COMPILER: &str = "compiler";

/// What cargo made, or why it made nothing.
pub(super) struct Compiled {
    pub executable: Result<PathBuf>,
    pub errors: Vec<Diagnostic>,
}

pub(super) fn compile(
    project: &Project,
    binary: &Binary,
    folder: &BuildFolder,
    profile: &str,
    target: Option<&str>,
    progress: &Progress,
) -> Result<Compiled> {
    let title = format!("Building {}", binary.name);
    progress.step(&title, None)?;
    binary.ensure_lock_file()?;
    folder.evict_namesakes(binary, profile, target, progress)?;
    // Cargo does not say how much there is to do; the lock file's packages are close to that.
    let expected = fs::read_to_string(binary.lock_file())
        .map_or(0, |lock| lock.matches("[[package]]").count());

    let mut command = binary.command("build", target);
    command
        .arg(format!("--bin={}", binary.name))
        .arg(format!("--profile={profile}"))
        .arg("--message-format=json");
    let (mut executable, mut errors, mut complaint, mut done) = (None, Vec::new(), Vec::new(), 0);
    let status = Process::start(process::piped(folder.apply(&mut command)), progress)?.wait(
        None,
        |line| match line {
            Line::Err(line) => {
                if line.starts_with("error") || !complaint.is_empty() {
                    complaint.push(line.trim().to_owned());
                }
                progress.report(Event::Output(line));
            }
            Line::Out(line) => match serde_json::from_str(&line) {
                Ok(Message::CompilerArtifact(artifact)) => {
                    done += 1;
                    if !artifact.fresh {
                        let fraction = Some(done as f32 / expected.max(done + 1) as f32);
                        progress.report(Event::Step {
                            title: title.clone(),
                            fraction,
                        });
                    }
                    if artifact.target.is_bin() && artifact.target.name == binary.name {
                        executable = artifact.executable.map(PathBuf::from);
                    }
                }
                Ok(Message::CompilerMessage(said)) => {
                    let rendered = said.message.rendered.iter().flat_map(|text| text.lines());
                    rendered.for_each(|line| progress.report(Event::Output(line.into())));
                    if let Some(problem) = diagnostic(
                        project,
                        binary.workspace.workspace_root.as_std_path(),
                        &said.message,
                    ) {
                        errors.extend(problem.is_error().then(|| problem.clone()));
                        progress.problem(problem);
                    }
                }
                _ => {}
            },
        },
    )?;
    let executable = executable.filter(|_| status.success()).ok_or_else(|| {
        complaint.retain(|line| !line.is_empty());
        let cause = errors.first().map_or_else(
            || {
                complaint
                    .iter()
                    .take(4)
                    .cloned()
                    .collect::<Vec<_>>()
                    .join(" ")
            },
            Diagnostic::to_string,
        );
        let cause = if cause.is_empty() {
            format!("cargo ended with {status}")
        } else {
            cause
        };
        let cause = explain(&cause, &complaint.join("\n"), target);
        Diagnostic::error(
            "build_failed",
            format!("{} does not build: {cause}", binary.name),
        )
    });
    Ok(Compiled { executable, errors })
}

/// The cause, with what to install where a build failed for want of a tool.
fn explain(cause: &str, output: &str, target: Option<&str>) -> String {
    let system = target.unwrap_or(super::HOST);
    if cause.contains("can't find crate for `core`") || cause.contains("can't find crate for `std`")
    {
        // The compiler blames whichever dependency came first.
        format!(
            "Rust's library for {system} is missing; install it with `rustup target add {system}`"
        )
    } else if cause.contains("linker `") && cause.contains("not found")
        || output.contains("failed to find tool")
    {
        let package = match system {
            "x86_64-pc-windows-gnu" => " (on Debian: apt install mingw-w64)",
            _ if target.is_none() => " (on Debian: apt install build-essential)",
            _ => "",
        };
        format!("{cause}; install a C compiler and linker for {system}{package}")
    } else if output.contains("pkg-config") {
        format!("{cause}; a system library is missing, and `dunlin doctor` says which")
    } else {
        cause.to_owned()
    }
}

fn diagnostic(project: &Project, workspace: &Path, said: &rustc::Diagnostic) -> Option<Diagnostic> {
    let message = |label: Option<&String>| {
        let headline = said.message.lines().next().unwrap_or_default();
        label.map_or_else(
            || headline.to_owned(),
            |label| format!("{headline}: {}", label.lines().next().unwrap_or_default()),
        )
    };
    let primary = said.spans.iter().find(|span| span.is_primary);
    let message = message(primary.and_then(|span| span.label.as_ref()));
    let problem = match said.level {
        DiagnosticLevel::Error | DiagnosticLevel::Ice
            if !message.starts_with("aborting due to") =>
        {
            Diagnostic::error(COMPILER, message)
        }
        DiagnosticLevel::Warning if primary.is_some() => Diagnostic::warning(COMPILER, message),
        _ => return None,
    };
    // Inside a macro, the place to mend is where the user's own code calls it.
    let mut callers = std::iter::successors(primary, |span| {
        span.expansion.as_ref().map(|expansion| &expansion.span)
    });
    let Some(span) = callers
        .find(|span| Path::new(&span.file_name).is_relative())
        .or(primary)
    else {
        return Some(problem);
    };
    let file = workspace.join(&span.file_name);
    let name = file
        .strip_prefix(dunce::simplified(project.root()))
        .unwrap_or(&file)
        .to_string_lossy()
        .replace('\\', "/");
    Some(problem.in_file(name).at(Position {
        line: span.line_start,
        column: span.column_start,
    }))
}
