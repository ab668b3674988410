//! The selected layer, as it lies in the world.

use std::rc::Rc;

use dunlin_data::EntityId;
use egui::Pos2;
use glam::{Affine3A, IVec2, Vec2, Vec3};

use super::subject::{self, Subject};
use crate::viewport::{Lens, Stage};

pub(super) struct Board {
    pub subject: Rc<Subject>,
    pub layer: EntityId,
    /// From columns and rows, whose whole numbers are the cells' top left corners.
    world_from_cells: Affine3A,
}

impl Board {
    pub fn of(stage: &Stage<'_>) -> Option<Self> {
        let subject =
            subject::get(stage.cx).filter(|subject| subject.document == stage.document)?;
        let layer = subject.layer.clone()?;
        let cells = Affine3A::from_scale((subject.cell_size * Vec2::new(1.0, -1.0)).extend(1.0));
        Some(Self {
            world_from_cells: stage.world_from_local(&layer) * cells,
            layer,
            subject,
        })
    }

    pub fn point(&self, cells: Vec2) -> Vec3 {
        self.world_from_cells.transform_point3(cells.extend(0.0))
    }

    /// The cell at a point of the screen.
    pub fn cell_at(&self, lens: &Lens, at: Pos2) -> Option<IVec2> {
        let (ray, mut place) = (lens.ray(at), self.world_from_cells);
        // A scale of zero in z leaves a layer as visible as ever.
        place.matrix3.z_axis = place
            .matrix3
            .x_axis
            .cross(place.matrix3.y_axis)
            .normalize_or_zero();
        let cells_from_world = place.inverse();
        let (origin, way) = (
            cells_from_world.transform_point3(ray.origin),
            cells_from_world.transform_vector3(ray.direction),
        );
        let at = (origin - way * (origin.z / way.z)).truncate();
        (at.abs().max_element() < 1e6 && at.is_finite()).then(|| at.floor().as_ivec2())
    }

    pub fn pointed_at(&self, stage: &Stage<'_>) -> Option<IVec2> {
        self.cell_at(&stage.lens, stage.pointer?)
    }
}
