//! The whole editor with no window, and a hand to work it with.

use std::{cell::Cell, rc::Rc};

use bevy::{app::MainScheduleOrder, ecs::schedule::ScheduleLabel, prelude::*};
use dunlin::Windowless;
use dunlin_ui::{
    Context,
    viewport::{Lens, Overlay, Sketch, Stage},
};
use egui::{Event, PointerButton, Pos2};

use crate::{Result, scenes::Sample, table::time};

pub struct Seat {
    pub editor: Windowless,
    pub sample: Sample,
    lens: Rc<Cell<Option<Lens>>>,
}

/// Notes the viewport's camera.
struct Onlooker(Rc<Cell<Option<Lens>>>);

impl Overlay for Onlooker {
    fn sketch(&mut self, stage: &mut Stage<'_>, _: &mut Sketch<'_>) {
        self.0.set(Some(stage.lens));
    }
}

impl Seat {
    /// Opens the start scene, and waits until all of it is in the viewport's world.
    pub fn new(sample: Sample) -> Result<Self> {
        let editor = Windowless::open(sample.root(), &sample.root().join("home"))?;
        let mut seat = Self {
            editor,
            sample,
            lens: Rc::default(),
        };
        seat.editor.settle();
        let onlooker = Onlooker(seat.lens.clone());
        seat.cx()?.add_overlay("onlooker", onlooker);
        seat.editor.settle();
        let error = seat.cx()?.problems.all().find(|it| it.is_error()).cloned();
        error.map_or(Ok(seat), |error| Err(error.into()))
    }

    pub fn cx(&mut self) -> Result<&mut Context> {
        let cx = self.editor.editor().context_mut();
        Ok(cx.ok_or("the project is not open")?)
    }

    pub fn act(&mut self, action: &str) -> Result {
        self.cx()?.act(action);
        self.editor.settle();
        Ok(())
    }

    pub fn lens(&self) -> Result<Lens> {
        Ok(self.lens.get().ok_or("the viewport shows no scene")?)
    }

    /// Puts the pointer on a point of the world, and says where that is.
    pub fn point_at(&mut self, point: Vec3) -> Result<Pos2> {
        let at = self.lens()?.project(point).ok_or("it is out of sight")?;
        self.editor.send(Event::PointerMoved(at));
        Ok(at)
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        self.editor.send(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: default(),
        });
    }

    /// Runs a frame, and returns its seconds.
    pub fn frame(&mut self) -> Result<f64> {
        frame(&mut self.editor.app)
    }

    /// Runs a frame, and returns the seconds of the schedule that the interface and the viewport run in.
    pub fn interface_frame(&mut self) -> Result<f64> {
        let world = self.editor.app.world_mut();
        let mut took = 0.0;
        for label in world.resource::<MainScheduleOrder>().labels.clone() {
            let seconds = time(|| Ok(world.try_run_schedule(label).is_ok()))?;
            if label == PreUpdate.intern() {
                took = seconds;
            }
        }
        world.clear_trackers();
        Ok(took)
    }
}

pub fn frame(app: &mut App) -> Result<f64> {
    time(|| {
        app.update();
        Ok(())
    })
}
