//! What is wrong with the chunks and terrains that an entity stores.

use dunlin_data::{Diagnostic, EntityId, FieldPath, Place, Step, resolve::View};
use dunlin_tiles::{Chunk, REACH, WITHIN_REACH};
use glam::IVec2;

use super::{CHUNK, SET, TileSet, chunks, value};

pub(crate) fn check_entity(view: View<'_>, id: &EntityId) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (inner, layer) in view
        .scene()
        .get(id)
        .into_iter()
        .flat_map(|entity| entity.layers())
    {
        for name in layer.components.keys() {
            let stored = view.library().stored_type(&view.scene().header, name);
            let Some(key @ (CHUNK | SET)) =
                stored.map(|(component, _)| component.identity().as_str())
            else {
                continue;
            };
            let id = inner.map_or_else(|| id.clone(), |inner| id.join(inner));
            let faults = if key == CHUNK {
                chunk_faults(view, &id)
            } else {
                terrain_faults(view, &id)
            };
            found.extend(faults.into_iter().map(|(field, fault)| {
                let place = Place {
                    entity: Some(id.clone()),
                    key: Some("components".into()),
                    component: Some(name.clone()),
                    field,
                };
                fault.in_asset(view.path()).on(place)
            }));
        }
    }
    found
}

fn chunk_faults(view: View<'_>, id: &EntityId) -> Vec<(FieldPath, Diagnostic)> {
    let Some(stored) = view.node(id).and_then(|node| value(&node, CHUNK)) else {
        return Vec::new();
    };
    let (mut chunk, mut found) = (Chunk::default(), Vec::new());
    for (number, text) in chunks::rows(&stored) {
        if let Err(cause) = chunk.read_row(number, text) {
            let message = format!("in row {number} of the tile chunk \"{id}\", {cause}");
            found.push((
                FieldPath::default()
                    .field("rows")
                    .child(Step::Index(number.into())),
                Diagnostic::error("bad_tiles", message),
            ));
        }
    }
    let corner = chunks::place(&stored)
        .and_then(Chunk::area)
        .map(|it| it.min);
    let is_near =
        |corner: IVec2| (chunk.cells()).all(|(place, _)| WITHIN_REACH.contains(corner + place));
    if !corner.is_some_and(is_near) {
        let message =
            format!("the tile chunk \"{id}\" is more than {REACH} cells from its layer's origin");
        found.push((
            FieldPath::default().field("at"),
            Diagnostic::error("bad_tiles", message),
        ));
    }
    found
}

fn terrain_faults(view: View<'_>, id: &EntityId) -> Vec<(FieldPath, Diagnostic)> {
    let fault = TileSet::of(view, id)
        .ok()
        .and_then(|set| set.read_terrains().err());
    fault
        .map(|fault| (FieldPath::default().field("terrains"), fault))
        .into_iter()
        .collect()
}
