//! The tools and overlays that have been added.

use egui::Painter;
use indexmap::IndexMap;

use super::{Drag, Overlay, Sketch, Stage, Tool, ToolEvent, handles::Layer, settings::Shared};

#[derive(Default)]
pub(super) struct Toolbox {
    pub(super) tools: IndexMap<String, Box<dyn Tool>>,
    pub(super) overlays: IndexMap<String, Box<dyn Overlay>>,
    active: String,
}

impl Toolbox {
    /// Puts a tool to use, or the first if there is none with this id.
    pub(super) fn choose(&mut self, stage: &mut Stage<'_>, id: &str) {
        let chosen = self.tools.get_key_value(id).or(self.tools.first());
        let chosen = chosen.map(|(id, _)| id.clone()).unwrap_or_default();
        if chosen != self.active {
            self.tell(stage, ToolEvent::Deactivate);
            stage.cx.stash.entry::<Shared>().tool.clone_from(&chosen);
            self.active = chosen;
            self.tell(stage, ToolEvent::Activate);
        }
    }

    /// Adds, replaces or removes a tool.
    pub(super) fn set(&mut self, stage: &mut Stage<'_>, id: &str, tool: Option<Box<dyn Tool>>) {
        let in_use = self.active == id;
        if in_use {
            self.tell(stage, ToolEvent::Deactivate);
            self.active.clear();
        }
        match tool {
            Some(tool) => self.tools.insert(id.to_owned(), tool),
            None => self.tools.shift_remove(id),
        };
        if in_use {
            self.choose(stage, id);
        }
    }

    pub(super) fn tell(&mut self, stage: &mut Stage<'_>, event: ToolEvent) {
        if let Some(tool) = self.tools.get_mut(&self.active) {
            tool.event(stage, event);
        }
    }

    pub(super) fn drag(&mut self, owner: &str, stage: &mut Stage<'_>, drag: &Drag) {
        if let Some(tool) = self.tools.get_mut(owner) {
            tool.drag(stage, drag);
        } else if let Some(overlay) = self.overlays.get_mut(owner) {
            overlay.drag(stage, drag);
        }
    }

    pub(super) fn hints(&self, stage: &mut Stage<'_>) {
        if let Some(tool) = self.tools.get(&self.active) {
            tool.hints(stage);
        }
    }

    /// Has the overlays and the tool draw, and gathers their handles in `layer`.
    pub(super) fn sketch(&mut self, stage: &mut Stage<'_>, painter: &Painter, layer: &mut Layer) {
        let (lens, mut signs) = (stage.lens, Vec::new());
        let mut gather = |id: &str, overlay: &mut dyn Overlay| {
            let mut sketch = Sketch::new(painter, &lens);
            overlay.sketch(stage, &mut sketch);
            layer.offer(id, sketch.handles);
            signs.extend(sketch.signs);
        };
        for (id, overlay) in &mut self.overlays {
            gather(id, overlay.as_mut());
        }
        if let Some(tool) = self.tools.get_mut(&self.active) {
            gather(&self.active, tool.as_mut());
        }
        super::signs::paint(&Sketch::new(painter, &lens), signs);
    }
}
