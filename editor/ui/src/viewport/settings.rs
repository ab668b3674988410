//! What the viewport's actions share with its panel.

use egui::Vec2;

use super::{Overlay, Tool, view::Camera};
use crate::{Context, preferences::Switches};

#[derive(Default)]
pub(super) struct Shared {
    pub(super) tool: String,
    pub(super) requests: Vec<Request>,
}

/// Work that needs the panel's tools or its backend.
pub(super) enum Request {
    SetTool(String, Option<Box<dyn Tool>>),
    SetOverlay(String, Option<Box<dyn Overlay>>),
    Choose(String),
    FrameSelection,
    FrameAll,
    DropToSurface,
    AlignToView,
    /// Puts the selection in front of what it overlaps in 2D, or behind that.
    Restack {
        to_front: bool,
    },
    /// Moves the selection a step this way across the screen.
    Nudge(Vec2),
}

impl Context {
    pub(super) fn ask_viewport(&mut self, request: Request) {
        self.stash.entry::<Shared>().requests.push(request);
        self.egui.request_repaint();
    }

    pub(super) fn switches(&self) -> Switches {
        self.preferences.viewport
    }

    /// Whether the viewport outlines what stops bodies.
    pub(crate) fn shows_colliders(&self) -> bool {
        self.switches().colliders
    }

    /// The active document's camera, once the viewport has given it one.
    pub(super) fn camera(&self) -> Option<Camera> {
        self.documents.state()?.stash.get().copied()
    }

    pub(super) fn set_camera(&mut self, camera: Camera) {
        if self.camera() != Some(camera)
            && let Some(state) = self.documents.state_mut()
        {
            state.stash.insert(camera);
            state.remember(Camera::KEY, &camera);
            self.egui.request_repaint();
        }
    }

    pub(super) fn change_camera(&mut self, change: impl FnOnce(&mut Camera)) {
        if let Some(mut camera) = self.camera() {
            change(&mut camera);
            self.set_camera(camera);
        }
    }
}
