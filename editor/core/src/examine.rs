//! What can be learnt of stored entities without the disk, and so on every core.

use dunlin_data::{
    Diagnostic, EntityId, parallel,
    resolve::{Reference, View},
};

use crate::{known_names, media::missing_characters, shapes, tiles};

/// One stored entity, with its overrides.
pub(crate) struct Examined {
    pub(crate) id: EntityId,
    pub(crate) references: Vec<Reference>,
    pub(crate) found: Vec<Diagnostic>,
    /// The entities whose shapes it clones.
    pub(crate) sources: Vec<EntityId>,
    /// Whether it may name an action, a clip or a character of a font, which only the session can check.
    pub(crate) has_names: bool,
}

/// Examines these entities, and leaves out those that are sound and refer to nothing.
pub(crate) fn entities(view: View<'_>, ids: &[EntityId]) -> Vec<Examined> {
    parallel::flat_map(ids, |ids| {
        Vec::from_iter(ids.iter().filter_map(|id| entity(view, id)))
    })
}

/// The id of every stored entity, in the order that is fastest to examine.
pub(crate) fn all_ids(view: View<'_>) -> Vec<EntityId> {
    view.scene().entities().map(|(id, _)| id.clone()).collect()
}

fn entity(view: View<'_>, id: &EntityId) -> Option<Examined> {
    let ((mut found, references), mut sources) = (view.check_entity(id), Vec::new());
    found.extend(shapes::check_entity(view, id, &mut sources));
    found.extend(tiles::check_entity(view, id));
    let has_names = known_names::uses_any(view, id) || missing_characters::may_have_any(view, id);
    let plain = !has_names && found.is_empty() && sources.is_empty() && references.is_empty();
    (!plain).then(|| Examined {
        id: id.clone(),
        references,
        found,
        sources,
        has_names,
    })
}
