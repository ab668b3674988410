//! What an instance paints over its prefab's layers.

use dunlin_data::{AssetPath, Diagnostic, EntityId};
use indexmap::IndexSet;

use super::{Layer, SET};
use crate::{Result, Session};

impl Session {
    /// Makes a layer inside an instance show its prefab's cells again. Given the instance, it does so
    /// for every layer in it.
    pub(crate) fn revert_tiles(&mut self, document: &AssetPath, id: &EntityId) -> Result {
        let view = self.view(document)?;
        let inside = (!id.is_inner()).then(|| view.inside(id));
        let ids = [id.clone()].into_iter().chain(inside.unwrap_or_default());
        let painted = ids.filter(|id| !view.scene().children(Some(id)).is_empty());
        let layers = painted.filter_map(|id| Layer::of(view, &id).ok());
        let own = layers
            .flat_map(|layer| layer.chunks(None))
            .map(|(id, ..)| id);
        for chunk in Vec::from_iter(own.filter(|id| !id.is_inner())) {
            self.remove_tree(document, &chunk)?;
        }
        Ok(())
    }

    /// Moves the cells that an instance paints on a layer into its prefab.
    pub(crate) fn apply_tiles(&mut self, document: &AssetPath, id: &EntityId) -> Result {
        let view = self.view(document)?;
        let layer = Layer::of(view, id)?;
        let Some(prefab) = layer.node.frames().get(1) else {
            let message = format!("\"{id}\" does not come from a prefab");
            return Err(Diagnostic::error("not_an_instance", message));
        };
        let (file, inner) = (prefab.view.path().clone(), prefab.id.clone());
        let holder = Layer::of(prefab.view, &inner)?.tile_set_holder();
        let is_painted_here = |id: &EntityId| {
            (view.node(id)).is_some_and(|chunk| !chunk.frames()[0].layer.components.is_empty())
        };
        let chunks = layer.chunks(None).into_iter();
        let places = chunks.filter(|(id, ..)| is_painted_here(id));
        let places = IndexSet::<_>::from_iter(places.map(|(_, at, _)| at));
        if places.is_empty() {
            let message =
                format!("no cell of \"{id}\" is painted here, so there is nothing to apply");
            return Err(Diagnostic::error("not_overridden", message));
        }
        let cells = places.into_iter().map(|at| Ok((at, layer.chunk(at)?)));
        let cells = cells.collect::<Result<Vec<_>>>()?;
        self.prepare(&file)?;
        self.fix_columns(&file, &holder, SET)?;
        for (at, chunk) in cells {
            self.store_chunk(&file, &inner, at, &chunk)?;
            self.store_chunk(document, id, at, &chunk)?;
        }
        Ok(())
    }
}
