//! What ships: all that the start scene, the game's code and the included files refer to, and the problems in it.

mod named;

use std::collections::{BTreeMap, VecDeque};

use dunlin_data::{AssetPath, Diagnostic, Place, ProjectFile, resolve::Target, wording::quoted};
use globset::GlobBuilder;

use super::{LeftOut, REFUSED};
use crate::{Result, Session, job::Progress};

/// The files that ship, and what is wrong with them.
#[derive(Default)]
pub(super) struct Reached {
    /// Each file, with the one that refers to it on the shortest way there.
    pub files: BTreeMap<AssetPath, Option<AssetPath>>,
    /// The source file that names each of those that only code leads to.
    named_by_code: BTreeMap<AssetPath, String>,
    problems: Vec<Diagnostic>,
    waiting: VecDeque<AssetPath>,
}

pub(super) fn walk(
    session: &mut Session,
    left_out: &LeftOut,
    progress: &Progress,
) -> Result<Reached> {
    let mut reached = Reached {
        problems: session.check_settings(),
        ..Reached::default()
    };
    let settings = session.project().settings().clone();
    let mut named = named::by_code(session.project(), session.assets());
    if settings.start_scene.is_none() && settings.export.include.is_empty() && named.is_empty() {
        let message = "there is nothing to export: set start_scene, or name the files that code loads in export.include";
        reached
            .problems
            .push(Diagnostic::error("no_start_scene", message).in_file(ProjectFile::NAME));
    }
    for file in settings.start_scene.iter().chain(&settings.window.icon) {
        reached.add(session, file, None);
    }
    for file in session.resource_files() {
        reached.add(session, &file, None);
    }
    for pattern in &settings.export.include {
        reached.include(session, pattern);
    }
    reached.follow(session, left_out, progress)?;
    named.retain(|(file, _)| !reached.files.contains_key(file) && !is_meta(file));
    for (file, source) in named {
        reached.add_unchecked(session, &file, None);
        reached.named_by_code.entry(file).or_insert(source);
    }
    reached.follow(session, left_out, progress)?;
    Ok(reached)
}

/// Bevy's `.meta` file ships with the file beside it, and Unity's never does.
fn is_meta(file: &AssetPath) -> bool {
    file.extension() == "meta"
}

impl Reached {
    /// A file that is missing is left out, since whatever refers to it reports that.
    fn add(&mut self, session: &Session, file: &AssetPath, from: Option<&AssetPath>) {
        if !self.files.contains_key(file) && session.asset_fault(file).is_none() {
            self.files.insert(file.clone(), from.cloned());
            self.waiting.push_back(file.clone());
        }
    }

    /// Adds a file whose problems no document reports.
    fn add_unchecked(&mut self, session: &Session, file: &AssetPath, from: Option<&AssetPath>) {
        if !self.files.contains_key(file) {
            let found = session.inspect(file);
            let problems = found.problems.iter().cloned();
            self.problems
                .extend(problems.map(|problem| problem.in_asset(file)));
            self.add(session, file, from);
        }
    }

    fn follow(&mut self, session: &mut Session, left_out: &LeftOut, progress: &Progress) -> Result {
        while let Some(file) = self.waiting.pop_front() {
            let done = self.files.len() - self.waiting.len() - 1;
            progress.step("Checking", Some(done as f32 / self.files.len() as f32))?;
            self.visit(session, &file);
            self.problems.extend(left_out.uses(session, &file));
        }
        Ok(())
    }

    fn include(&mut self, session: &Session, pattern: &str) {
        let about = |problem: Diagnostic| session.project().at_setting("export.include", problem);
        let literal = pattern.trim_end_matches('/');
        let glob = GlobBuilder::new(literal)
            .literal_separator(true)
            .build()
            .map(|glob| glob.compile_matcher());
        let matches = |name: &AssetPath| {
            name.as_str() == literal || glob.as_ref().is_ok_and(|glob| glob.is_match(name.as_str()))
        };
        // A folder stands for all that is in it.
        let files = session.assets().files().iter();
        let found: Vec<_> = files
            .filter(|file| {
                std::iter::successors(Some((*file).clone()), AssetPath::parent)
                    .any(|name| matches(&name))
            })
            .collect();
        match (&glob, found.is_empty()) {
            (Err(error), true) => self.problems.push(about(Diagnostic::error(
                "bad_pattern",
                format!("export.include: {error}"),
            ))),
            (Ok(_), true) => {
                let message = format!(
                    "export.include: no file under assets/ matches {}",
                    quoted(pattern)
                );
                self.problems
                    .push(about(Diagnostic::warning("unused_pattern", message)));
            }
            (_, false) => {}
        }
        for file in found {
            if !is_meta(file) || file.as_str() == literal {
                self.add_unchecked(session, file, None);
            }
        }
    }

    fn visit(&mut self, session: &mut Session, file: &AssetPath) {
        let problems = session.check_file(file);
        let mut targets: BTreeMap<Place, AssetPath> = BTreeMap::new();
        for reference in session.library().references(file) {
            let target = match reference.target {
                Target::Asset(asset) => Some(asset),
                Target::Property(property, _) => session
                    .library()
                    .properties()
                    .referred(&property)
                    .and_then(|node| node.file.clone()),
                _ => None,
            };
            let Some(target) = target else { continue };
            self.add(session, &target, Some(file));
            targets.extend((!problems.is_empty()).then_some((reference.place, target)));
        }
        for side_file in &session.inspect(file).side_files {
            self.add(session, side_file, Some(file));
        }
        for named in named::by_asset(session.project(), session.assets(), file) {
            self.add_unchecked(session, &named, Some(file));
        }
        let way = self.chain(file);
        for mut problem in problems {
            let way: Vec<_> = way
                .iter()
                .chain([file])
                .chain(targets.get(&*problem.place))
                .map(AssetPath::as_str)
                .collect();
            if way.len() > 1 {
                problem.message =
                    format!("{} (reached through {})", problem.message, way.join(" → "));
            }
            self.problems.push(problem);
        }
    }

    /// The files that lead to this one, in order.
    pub(super) fn chain(&self, file: &AssetPath) -> Vec<AssetPath> {
        let referrer = |file: &AssetPath| self.files.get(file)?.clone();
        let mut chain: Vec<_> = std::iter::successors(referrer(file), referrer).collect();
        chain.reverse();
        chain
    }

    /// What names the first file of a chain: `dunlin.ron`, or a file of the game's source.
    pub(super) fn origin(&self, file: &AssetPath) -> &str {
        let source = self
            .named_by_code
            .get(self.chain(file).first().unwrap_or(file));
        source.map_or(ProjectFile::NAME, String::as_str)
    }

    /// The files under `assets/` that do not ship.
    pub(super) fn not_shipped(&self, session: &Session) -> Vec<AssetPath> {
        let files = session.assets().files().iter();
        let left = files.filter(|file| !self.files.contains_key(*file) && !is_meta(file));
        left.cloned().collect()
    }

    /// Reports the problems that `counts`, and fails if there is an error among them.
    pub(super) fn verdict(
        &self,
        progress: &Progress,
        counts: impl Fn(&Diagnostic) -> bool,
    ) -> Result {
        let problems = || self.problems.iter().filter(|problem| counts(problem));
        problems().for_each(|problem| progress.problem(problem.clone()));
        let mut errors = problems().filter(|problem| problem.is_error());
        let Some(first) = errors.next() else {
            return Ok(());
        };
        let message = match errors.count() {
            0 => format!("nothing was exported, because of this error: {first}"),
            more => format!(
                "nothing was exported, because of {} errors; the first is {first}",
                more + 1
            ),
        };
        Err(Diagnostic::error(REFUSED, message))
    }
}
