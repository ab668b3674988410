//! `dunlin merge`: the merge driver that git runs on scenes, properties and worlds.

use std::{cell::LazyCell, iter::successors, path::Path};

use dunlin_data::{
    Diagnostic, EntityId, ProjectFile, Scene, SceneFile, limits,
    merge::{self, Conflict, Merged, Sides},
    schema::SchemaFile,
};

use crate::{Project, Result};

/// Merges the files and writes the result over ours. Returns the conflicts, which it lists too.
///
/// `path` is where the file lies in the working tree, since git hands over temporary copies. If the
/// files cannot be merged, ours gets the text of both sides between conflict markers.
pub fn merge_files(files: Sides<&Path>, path: Option<&Path>) -> Result<Vec<Diagnostic>> {
    let path = path.unwrap_or(files.ours);
    let ours = super::read(files.ours)?;
    let others = [files.base, files.theirs].map(super::read);
    let unread = others.iter().find_map(|read| read.as_ref().err().cloned());
    let [base, theirs] = others.map(Result::unwrap_or_default);
    let bytes = Sides { base, ours, theirs };
    let sides = bytes.each_ref().map(Vec::as_slice);
    let merged = match unread.map_or_else(|| merged(sides, path), Err) {
        Ok(merged) => merged,
        Err(mut problem) => {
            super::write(files.ours, &merge::with_markers(sides))?;
            problem.message += "; both sides are left in the file, between conflict markers";
            return Err(problem);
        }
    };
    if merged.document != bytes.ours {
        super::write(files.ours, &merged.document)?;
    }
    let scene = LazyCell::new(|| {
        let read = SceneFile::read(merged.document.clone());
        read.map(|(scene, _)| scene).unwrap_or_default()
    });
    let named = |conflict: &Conflict| {
        let mut problem = conflict.diagnostic().in_file(path.display().to_string());
        if conflict.place().key.as_deref() == Some("parent") && is_cycle(conflict, &scene) {
            problem.message += "; with the other side's moves, that would make a cycle of parents";
        }
        problem
    };
    Ok(merged.conflicts.iter().map(named).collect())
}

fn merged(sides: Sides<&[u8]>, path: &Path) -> Result<Merged<Vec<u8>>> {
    let schema = Project::schema_with(&game_schema(path).unwrap_or_default())?;
    merge::files(sides, &schema).map_err(|problem| {
        let side = problem.file.as_ref().map_or("", |side| side.name());
        let name = format!("{} ({side})", path.display());
        problem.in_file(name)
    })
}

/// Whether one of the parents that a conflict offers lies under its entity.
fn is_cycle(conflict: &Conflict, scene: &Scene) -> bool {
    let place = conflict.place();
    let parents = conflict.ours.iter().chain(&conflict.theirs);
    let mut ancestors = parents.flat_map(|parent| {
        let above = |id: &EntityId| scene.get(&id.split().0)?.parent.clone();
        successors(parent.as_str().and_then(|id| id.parse().ok()), above)
            .take(limits::HIERARCHY_DEPTH)
    });
    ancestors.any(|id| Some(id.split().0) == place.entity)
}

/// The types of the project that holds `file`. In the middle of a merge they may be unreadable, and
/// then an edit against a migration is a conflict.
fn game_schema(file: &Path) -> Option<SchemaFile> {
    let places = [std::path::absolute(file), std::env::current_dir()].map(|place| place.ok());
    let mut folders = places.iter().flatten().flat_map(|place| place.ancestors());
    let root = folders.find(|folder| folder.join(ProjectFile::NAME).is_file())?;
    SchemaFile::read(&super::read(&root.join(Project::SCHEMA)).ok()?).ok()
}
