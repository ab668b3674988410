//! What can be dragged between panels, as payloads for [`egui::DragAndDrop`].

use dunlin_data::{AssetPath, EntityId, Guid};

/// Entities, from the hierarchy.
#[derive(Clone, Debug)]
pub struct DraggedEntities {
    /// Their scene.
    pub document: AssetPath,
    /// The entities, in the order of their rows.
    pub entities: Vec<EntityId>,
}

/// Files or folders, from the asset browser.
#[derive(Clone, Debug)]
pub struct DraggedAssets(pub Vec<AssetPath>);

/// A property, from the tree of properties.
#[derive(Clone, Copy, Debug)]
pub struct DraggedProperty(pub Guid);
