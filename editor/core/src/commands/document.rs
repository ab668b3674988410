//! Making, saving and reading whole documents, and moving through their history.

use dunlin_data::{AssetKind, AssetPath, Diagnostic};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{Command, Document, Done, Effect, Result, Session, edit::Fragment};

/// Makes an empty scene or world. Its file is written when it is saved.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentCreate {
    /// The new scene or world, by its path under assets/.
    pub document: AssetPath,
}

impl Command for DocumentCreate {
    const NAME: &str = "document.create";
    const TITLE: &str = "New scene";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session
            .create_scene(&self.document, false)
            .map(|()| Done {})
    }
}

impl Session {
    pub(crate) fn create_scene(&mut self, path: &AssetPath, save: bool) -> Result {
        if path.kind() != AssetKind::Scene {
            let hint = if path.kind() == AssetKind::Property {
                "; property.create makes a property"
            } else {
                ""
            };
            return Err(Diagnostic::error(
                "not_a_scene",
                format!(
                    "{path} cannot hold a scene: its name must end in .scene.ron or .world.ron{hint}"
                ),
            ));
        }
        self.create_document(path, save)
    }
}

/// Writes a document to its file, together with those that share an unsaved step with it, as a prefab does after `field.apply`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentSave {
    /// The scene or property file, by its path under assets/, or `dunlin.ron` for the settings.
    pub document: AssetPath,
}

impl Command for DocumentSave {
    const NAME: &str = "document.save";
    const TITLE: &str = "Save";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session.save_document(&self.document).map(|()| Done {})
    }
}

/// Writes a scene, with its unsaved edits, to a new file. The scene itself stays as it is.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentSaveAs {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The new file.
    pub to: AssetPath,
}

impl Command for DocumentSaveAs {
    const NAME: &str = "document.save_as";
    const TITLE: &str = "Save as";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let copy = Fragment::of_scene(session.scene(&self.document)?.scene());
        let cycle = session
            .view(&self.document)?
            .scene()
            .prefabs()
            .find_map(|prefab| session.library().prefab_cycle(&self.to, prefab));
        cycle.map_or(Ok(()), Err)?;
        session.transaction(Self::TITLE, |session| {
            session.create_scene(&self.to, true)?;
            session.share_text(&self.document, &self.to);
            session.put_header(&self.to, copy.header, false)?;
            copy.entities
                .into_iter()
                .try_for_each(|(id, entity)| session.put_entity(&self.to, &id, Some(entity)))
        })?;
        Ok(Done {})
    }
}

/// Reverses a document's last step, in every document that the step changed.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentUndo {
    /// The scene or property file, by its path under assets/, or `dunlin.ron` for the settings.
    pub document: AssetPath,
}

impl Command for DocumentUndo {
    const NAME: &str = "document.undo";
    const TITLE: &str = "Undo";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session.travel(&self.document, false).map(|()| Done {})
    }
}

/// Repeats the step that was last undone.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentRedo {
    /// The scene or property file, by its path under assets/, or `dunlin.ron` for the settings.
    pub document: AssetPath,
}

impl Command for DocumentRedo {
    const NAME: &str = "document.redo";
    const TITLE: &str = "Redo";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session.travel(&self.document, true).map(|()| Done {})
    }
}

/// Tells a document's revision, whether it has unsaved edits, and whether a crash left edits to recover.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentStatus {
    /// The scene or property file, by its path under assets/, or `dunlin.ron` for the settings.
    pub document: AssetPath,
}

/// The result of [`DocumentStatus`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Status {
    /// Only ever rises.
    pub revision: u64,
    /// Whether it differs from its file.
    pub dirty: bool,
    /// Whether `document.recover` has something to bring back.
    pub recoverable: bool,
    /// Why it cannot be saved, if another program changed its file in a way that could not be merged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflict: Option<String>,
}

impl Command for DocumentStatus {
    const NAME: &str = "document.status";
    const TITLE: &str = "Document status";
    const EFFECT: Effect = Effect::Query;
    type Output = Status;

    fn run(self, session: &mut Session) -> Result<Status> {
        let recoverable = session.is_recoverable(&self.document);
        // A document that was never saved has no file until it is recovered.
        (session.open_document(&self.document))
            .or_else(|problem| if recoverable { Ok(()) } else { Err(problem) })?;
        let document = session.document(&self.document);
        let clash = document.and_then(Document::clash);
        let conflict = clash.map(|clash| clash.diagnostic(&self.document).to_string());
        Ok(Status {
            revision: document.map_or(0, Document::revision),
            dirty: document.is_some_and(Document::is_dirty),
            recoverable,
            conflict,
        })
    }
}

/// Lists a scene's entities by id, with those inside instances, and with every field resolved.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentDump {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
}

impl Command for DocumentDump {
    const NAME: &str = "document.dump";
    const TITLE: &str = "Dump scene";
    const EFFECT: Effect = Effect::Query;
    type Output = Json;

    fn run(self, session: &mut Session) -> Result<Json> {
        let view = session.scene(&self.document)?;
        view.past_limit().map_or_else(|| Ok(view.dump()), Err)
    }
}
