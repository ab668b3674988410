//! Filling an entity field by clicking an entity.

use dunlin_data::EntityId;
use egui::Id;

/// While it is on, the next entity that is clicked in the hierarchy or the viewport goes to a field
/// and is not selected. Escape turns it off.
#[derive(Debug, Default)]
pub struct Eyedropper {
    waiting: Option<Id>,
    picked: Option<(Id, EntityId)>,
}

impl Eyedropper {
    /// Turns it on for the field `owner`.
    pub fn start(&mut self, owner: Id) {
        self.waiting = Some(owner);
        self.picked = None;
    }

    /// Turns it off.
    pub fn cancel(&mut self) {
        self.waiting = None;
    }

    /// The field that is waiting.
    pub fn owner(&self) -> Option<Id> {
        self.waiting
    }

    /// Offers a clicked entity. Returns whether a field took it, so that the click does nothing else.
    pub fn offer(&mut self, entity: &EntityId) -> bool {
        let Some(owner) = self.waiting.take() else {
            return false;
        };
        self.picked = Some((owner, entity.clone()));
        true
    }

    /// The entity that was picked for the field `owner`, once.
    pub fn take(&mut self, owner: Id) -> Option<EntityId> {
        let picked = self.picked.take_if(|(id, _)| *id == owner);
        picked.map(|(_, entity)| entity)
    }
}
