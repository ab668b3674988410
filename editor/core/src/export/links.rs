//! An export holds nothing from outside `assets/`, which a link there could bring in.

use std::fs;

use dunlin_data::{AssetPath, Diagnostic, Severity};

use crate::{Project, Result};

/// Fails if a link takes one of `files` from elsewhere.
pub(super) fn refuse<'a>(
    project: &Project,
    files: impl IntoIterator<Item = &'a AssetPath>,
) -> Result {
    leading_out(project, files)
        .into_iter()
        .next()
        .map_or(Ok(()), Err)
}

/// The same for a check, as warnings: the editor works through such a link, and the file may never ship.
pub(crate) fn link_warnings<'a>(
    project: &Project,
    files: impl IntoIterator<Item = &'a AssetPath>,
) -> Vec<Diagnostic> {
    let mut found = leading_out(project, files);
    found
        .iter_mut()
        .for_each(|problem| problem.severity = Severity::Warning);
    found
}

/// An error for each link that takes one of `files` from elsewhere.
fn leading_out<'a>(
    project: &Project,
    files: impl IntoIterator<Item = &'a AssetPath>,
) -> Vec<Diagnostic> {
    let assets = project.assets();
    let error = |link: String| {
        let message = format!(
            "{link} is a link that leads outside assets/, so it cannot ship; put the file or folder itself in its place"
        );
        Diagnostic::error("outside_assets", message)
    };
    let Ok(real) = fs::canonicalize(&assets) else {
        return Vec::new();
    };
    // `assets` may be another name for one ordinary folder of the project.
    let is_ordinary = real.strip_prefix(project.root()).is_ok_and(|within| {
        let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
        within.iter().next().is_some() && !within.iter().any(is_hidden)
    });
    if !is_ordinary {
        return vec![error("assets".to_owned())];
    }

    let leads_out = |name: &AssetPath| {
        fs::canonicalize(name.to_path(&assets)).is_ok_and(|file| !file.starts_with(&real))
    };
    let mut links: Vec<_> = (files.into_iter().filter(|file| leads_out(file)))
        .filter_map(|file| {
            let way = std::iter::successors(Some(file.clone()), AssetPath::parent);
            way.take_while(leads_out).last()
        })
        .collect();
    links.sort();
    links.dedup();
    let named = links
        .iter()
        .map(|link| error(link.to_string()).in_asset(link));
    named.collect()
}
