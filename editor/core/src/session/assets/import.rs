//! Copying files into the project.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Component, Path, PathBuf},
};

use dunlin_data::{AssetKind, AssetPath, Diagnostic};
use walkdir::WalkDir;

use super::{child, in_project, model_uris::ModelUris, unportable, within};
use crate::{
    Result, Session,
    disk::{self, Plan},
    project::names::{self, folded, portable_name},
};

/// The new files, and what each holds.
type Copies = BTreeMap<AssetPath, Vec<u8>>;

fn read(file: &Path) -> Result<Vec<u8>> {
    let failed = |error| disk::io_error("import", file, &error);
    match file.metadata().map_err(failed)?.is_file() {
        true => fs::read(file).map_err(failed),
        false => Err(failed(std::io::Error::other("it is not a file"))),
    }
}

fn name_of(file: &Path) -> Result<&str> {
    let name = file.file_name().and_then(|name| name.to_str());
    name.filter(|name| !name.starts_with('.')).ok_or_else(|| {
        let message = format!(
            "cannot import {}: its name is hidden, or is not Unicode",
            file.display()
        );
        Diagnostic::error("bad_arguments", message)
    })
}

impl Session {
    /// Copies files and folders into `folder`, all or none, and returns the path that each has there.
    /// Nothing is overwritten: a name that is taken by other content gets a number.
    pub(crate) fn import(
        &mut self,
        sources: &[PathBuf],
        folder: Option<&AssetPath>,
    ) -> Result<Vec<AssetPath>> {
        self.relist();
        let (mut copies, mut imported) = (Copies::new(), Vec::new());
        for source in sources {
            let source = std::path::absolute(source)
                .map_err(|error| disk::io_error("import", source, &error))?;
            let real = source.canonicalize().ok();
            let own = real.and_then(|real| AssetPath::under(&self.project.assets(), &real));
            imported.push(match own {
                Some(own) => own,
                None => self.place_import(
                    &source,
                    child(folder, &portable_name(name_of(&source)?))?,
                    &mut copies,
                )?,
            });
        }
        refuse_clashes(&copies)?;
        let mut plan = Plan::default();
        for (path, bytes) in copies {
            if !self.project.file(&path)?.exists() {
                self.check_new_path(&path, None)?;
                plan.create(in_project(&path), bytes);
            }
        }
        plan.run(self.project.root())?;
        self.relist();
        Ok(imported)
    }

    /// Finds the first place where what `source` brings overwrites nothing.
    fn place_import(
        &self,
        source: &Path,
        wanted: AssetPath,
        copies: &mut Copies,
    ) -> Result<AssetPath> {
        let (stem, name) = (wanted.stem(), wanted.file_name());
        let mut path = wanted.clone();
        for attempt in 2.. {
            let new = gather(source, &path)?;
            let fits = |(path, bytes): (&AssetPath, &Vec<u8>)| match (
                copies.get(path),
                self.holder_of(path),
            ) {
                (Some(other), _) => other == bytes,
                (None, Some(other)) => {
                    other == *path
                        && read(&other.to_path(&self.project.assets()))
                            .is_ok_and(|old| old == *bytes)
                }
                (None, None) => true,
            };
            // What is there, or what this import brings, may have a name in another letter case.
            let brought = copies.keys().flat_map(with_folders);
            let brought: BTreeMap<_, _> = brought.map(|it| (folded(it.as_str()), it)).collect();
            let parts: BTreeSet<_> = new.keys().flat_map(with_folders).collect();
            let is_chosen = |part: &AssetPath| *part != wanted && within(&wanted, part);
            let is_free = parts.iter().filter(|part| !is_chosen(part)).all(|part| {
                let other = brought.get(&folded(part.as_str())).cloned();
                other
                    .or_else(|| self.holder_of(part))
                    .is_none_or(|other| other == *part)
            });
            if is_free && new.iter().all(fits) {
                copies.extend(new);
                break;
            }
            // The side files of a model keep their names, so it gets a folder of its own.
            let next = match new.len() {
                _ if source.is_dir() => format!("{name} {attempt}"),
                1 => format!("{stem} {attempt}{}", &name[stem.len()..]),
                _ => format!("{stem} {attempt}/{name}"),
            };
            path = child(wanted.parent().as_ref(), &next)?;
        }
        Ok(path)
    }
}

fn with_folders(path: &AssetPath) -> impl Iterator<Item = AssetPath> {
    std::iter::successors(Some(path.clone()), AssetPath::parent)
}

/// The files in an imported folder may refer to one another, so none of them is renamed.
fn refuse_clashes(copies: &Copies) -> Result {
    let mut seen = BTreeMap::new();
    for path in copies.keys().flat_map(with_folders) {
        let other = seen.insert(folded(path.as_str()), path.clone());
        if let Some(other) = other.filter(|other| *other != path) {
            return Err(unportable(&path, &names::clash(other)));
        }
    }
    Ok(())
}

/// The files that importing `source` as `path` makes.
fn gather(source: &Path, path: &AssetPath) -> Result<Copies> {
    let mut copies = Copies::new();
    if source.is_dir() {
        let shown = |entry: &walkdir::DirEntry| name_of(entry.path()).is_ok();
        for entry in WalkDir::new(source).into_iter().filter_entry(shown) {
            let entry = entry.map_err(|error| disk::io_error("import", source, &error.into()))?;
            if let Some(inner) =
                AssetPath::under(source, entry.path()).filter(|_| entry.path().is_file())
            {
                copies.insert(child(Some(path), inner.as_str())?, read(entry.path())?);
            }
        }
        return Ok(copies);
    }
    copies.insert(path.clone(), read(source)?);
    let Some(uris) = (path.kind() == AssetKind::Model)
        .then(|| ModelUris::read(source))
        .flatten()
    else {
        return Ok(copies);
    };
    let mut places = BTreeMap::new();
    for side in uris.paths() {
        let file = source.with_file_name(side.replace('\\', "/"));
        let (place, climbs) = side_file_place(path, side)?;
        // A model may come from anybody, and must not draw just any file of the user's into the project.
        let is_data = place.kind() == AssetKind::Image || side.to_lowercase().ends_with(".bin");
        if climbs && !is_data {
            let message = format!(
                "{} refers to {side}, which is outside its folder",
                source.display()
            );
            return Err(Diagnostic::error("bad_model", message));
        }
        if !file.exists() {
            tracing::warn!("{} refers to {side}, which is missing", source.display());
            continue;
        }
        copies.insert(place.clone(), read(&file)?);
        places.insert(side, place);
    }
    let rewritten = uris.rewritten(source, path, |side| places.get(side).cloned());
    let rewritten = rewritten.map_err(|error| disk::io_error("import", source, &error))?;
    copies.extend(rewritten.map(|bytes| (path.clone(), bytes)));
    Ok(copies)
}

/// Where a side file goes, and whether its path leaves the model's folder. If so it is brought inside.
fn side_file_place(model: &AssetPath, side: &str) -> Result<(AssetPath, bool)> {
    let side = PathBuf::from(side.replace('\\', "/"));
    let name = |part| match part {
        Component::Normal(name) => name.to_str(),
        _ => None,
    };
    let climbs = side
        .components()
        .any(|part| part != Component::CurDir && name(part).is_none());
    let names: Vec<_> = side
        .components()
        .filter_map(name)
        .map(portable_name)
        .collect();
    Ok((child(model.parent().as_ref(), &names.join("/"))?, climbs))
}
