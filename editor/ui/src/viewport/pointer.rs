//! Who has the pointer: a handle, the tool, or nobody.

use egui::{Id, Key, Modifiers, Pos2, Response, Ui};

use super::{
    Lens, Phase, Stage, ToolEvent,
    handles::{Grip, Layer},
    toolbox::Toolbox,
};

#[derive(Default)]
enum Holder {
    #[default]
    Nobody,
    Tool,
    Handle {
        owner: String,
        grip: Grip,
    },
}

/// Gives each press to the handle under it or else to the tool, which keeps it until release.
#[derive(Default)]
pub(super) struct Pointer {
    holder: Holder,
    /// The handles as they were last drawn, which is what the user aims at.
    pub(super) layer: Layer,
    last: Option<(Pos2, Modifiers, Lens)>,
}

impl Pointer {
    pub(super) fn is_held(&self) -> bool {
        !matches!(self.holder, Holder::Nobody)
    }

    /// The handle that is held, or else the one under the pointer, with its owner.
    pub(super) fn hot(&self, stage: &Stage<'_>) -> Option<(String, Id)> {
        match &self.holder {
            Holder::Handle { owner, grip } => Some((owner.clone(), grip.drag.handle.id)),
            Holder::Tool => None,
            Holder::Nobody => {
                let (owner, handle) = self.layer.under(&stage.lens, stage.pointer?)?;
                Some((owner.clone(), handle.id))
            }
        }
    }

    pub(super) fn update(
        &mut self,
        ui: &Ui,
        response: &Response,
        stage: &mut Stage<'_>,
        tools: &mut Toolbox,
    ) {
        let (pressed, down, origin, other_button) = ui.input(|input| {
            let pointer = &input.pointer;
            let other = pointer.secondary_pressed();
            (
                pointer.primary_pressed(),
                pointer.primary_down(),
                pointer.press_origin(),
                other,
            )
        });
        let now = stage.pointer.map(|at| (at, stage.modifiers, stage.lens));
        let mut before = std::mem::replace(&mut self.last, now);
        if pressed
            && response.hovered()
            && !self.is_held()
            && let Some(at) = stage.pointer.map(|at| origin.unwrap_or(at))
        {
            let present = stage.pointer.replace(at);
            self.press(stage, tools, at);
            stage.pointer = present;
            before = Some((at, stage.modifiers, stage.lens));
        }
        let moved = now.is_some() && now != before;
        if !self.is_held() {
            if moved {
                tools.tell(stage, ToolEvent::Hover);
            }
        } else if other_button || take_escape(ui, stage.modifiers) {
            self.cancel(stage, tools);
        } else {
            if moved {
                self.drag(stage, tools);
            }
            if !down {
                self.release(stage, tools);
            }
        }
    }

    fn press(&mut self, stage: &mut Stage<'_>, tools: &mut Toolbox, at: Pos2) {
        stage.cx.egui.request_repaint();
        if stage.cx.eyedropper.owner().is_some() {
            if let Some(hit) = stage.pick(at, 1).first() {
                stage.cx.eyedropper.offer(&hit.entity);
            }
        } else if let Some((owner, handle)) = self.layer.under(&stage.lens, at).cloned() {
            if stage.begin(&handle.title) {
                let grip = Grip::new(handle, &stage.lens, at);
                tools.drag(&owner, stage, &grip.drag);
                self.holder = Holder::Handle { owner, grip };
            }
        } else {
            self.holder = Holder::Tool;
            tools.tell(stage, ToolEvent::Press);
        }
    }

    fn drag(&mut self, stage: &mut Stage<'_>, tools: &mut Toolbox) {
        match (&mut self.holder, stage.pointer) {
            (Holder::Handle { owner, grip }, Some(at)) => {
                grip.follow(&stage.lens, at);
                tools.drag(owner, stage, &grip.drag);
            }
            _ => tools.tell(stage, ToolEvent::Drag),
        }
        stage.cx.egui.request_repaint();
    }

    fn release(&mut self, stage: &mut Stage<'_>, tools: &mut Toolbox) {
        self.finish(stage, tools, Phase::End, ToolEvent::Release);
        stage.commit();
    }

    /// Abandons the press, if there is one. The button means nothing more until it is pressed again.
    pub(super) fn cancel(&mut self, stage: &mut Stage<'_>, tools: &mut Toolbox) {
        stage.roll_back();
        self.finish(stage, tools, Phase::Cancel, ToolEvent::Cancel);
    }

    fn finish(
        &mut self,
        stage: &mut Stage<'_>,
        tools: &mut Toolbox,
        phase: Phase,
        event: ToolEvent,
    ) {
        match std::mem::take(&mut self.holder) {
            Holder::Nobody => return,
            Holder::Tool => tools.tell(stage, event),
            Holder::Handle { owner, mut grip } => {
                grip.drag.phase = phase;
                tools.drag(&owner, stage, &grip.drag);
            }
        }
        stage.cx.egui.request_repaint();
    }
}

fn take_escape(ui: &Ui, modifiers: Modifiers) -> bool {
    ui.input_mut(|input| input.consume_key(modifiers, Key::Escape))
}
