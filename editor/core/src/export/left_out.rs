//! The built-in components that a game is compiled without, which nothing that ships may use.

use std::{collections::BTreeSet, path::Path, process::Command, time::Duration};

use dunlin_data::{
    AssetPath, Diagnostic, Place, SmolStr,
    schema::{SchemaFile, Source},
    wording::quoted,
};

use crate::{Result, Session, game::process, job::Progress};

/// Their type paths.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) struct LeftOut(BTreeSet<SmolStr>);

impl LeftOut {
    /// Asks a game that runs on this system. One that gives no answer is left to the trial start.
    pub(super) fn of(game: &Path, session: &Session, progress: &Progress) -> Result<Self> {
        let mut command = Command::new(game);
        command.arg("--schema").env("DUNLIN_BUILTIN", "1");
        let answer = process::capture(&mut command, Some(Duration::from_secs(120)), progress);
        progress.go_on()?;
        let text = answer.as_ref().ok().and_then(|answer| {
            let start = answer.stdout.find("// Generated from")?;
            answer.stdout.get(start..)
        });
        let Some(Ok(own)) = text.map(|text| SchemaFile::read(text.as_bytes())) else {
            return Ok(Self::default());
        };
        let known = session.schema().components().iter();
        let missing = known.filter(|known| {
            known.source() == Source::Builtin
                && own.components.iter().all(|own| own.path != known.path)
        });
        Ok(Self(missing.map(|known| known.path.clone()).collect()))
    }

    /// An error for the first use of each in a scene.
    pub(super) fn uses(&self, session: &Session, file: &AssetPath) -> Vec<Diagnostic> {
        let library = session.library();
        let Some(view) = library.view(file).filter(|_| !self.0.is_empty()) else {
            return Vec::new();
        };
        let mut entities: Vec<_> = view.scene().entities().collect();
        entities.sort_unstable_by_key(|(id, _)| *id);
        let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
        for (id, entity) in entities {
            let layers = entity.layers().map(|(_, layer)| layer);
            for name in
                layers.flat_map(|layer| layer.components.keys().chain(layer.properties.keys()))
            {
                let used = library.usable_type(&view.scene().header, name);
                if used.is_some_and(|(used, _)| self.0.contains(&used.path)) && seen.insert(name) {
                    let message = format!(
                        "\"{id}\" has {}, and the game is built without the feature of dunlin_player that provides it",
                        quoted(name)
                    );
                    let place = Place {
                        entity: Some(id.clone()),
                        ..Place::default()
                    };
                    found.push(
                        Diagnostic::error("left_out", message)
                            .in_asset(file)
                            .on(place),
                    );
                }
            }
        }
        found
    }
}
