//! Where spatial sounds are heard from.

use bevy::{ecs::system::SystemParam, prelude::*};

/// Half the gap between the ears, as a part of a sound's range. So near, both are equally far from it.
const HALF_GAP: f32 = 0.01;

/// The spatial listener, or else the camera.
#[derive(SystemParam)]
pub(super) struct Ears<'w, 's> {
    listeners: Query<'w, 's, (&'static GlobalTransform, &'static SpatialListener)>,
    cameras: Query<'w, 's, (&'static GlobalTransform, &'static Camera)>,
}

impl Ears<'_, '_> {
    fn positions(&self) -> [Vec3; 2] {
        if let Some((head, listener)) = self.listeners.iter().next() {
            let offsets = [listener.left_ear_offset, listener.right_ear_offset];
            return offsets.map(|ear| head.transform_point(ear));
        }
        let active = self.cameras.iter().filter(|(_, camera)| camera.is_active);
        let first = active.min_by_key(|(_, camera)| camera.order);
        let head = first.map_or(GlobalTransform::IDENTITY, |(head, _)| *head);
        [Vec3::NEG_X, Vec3::X].map(|ear| head.transform_point(ear))
    }

    /// Has a sink sound from a point of the world.
    pub(super) fn place(&self, sink: &SpatialAudioSink, at: Vec3, range: f32) {
        let [left, right] = self.positions();
        let offset = (at - left.midpoint(right)) / range.max(0.001);
        let rightward = (right - left).normalize_or(Vec3::X) * HALF_GAP;
        if offset.is_finite() {
            sink.set_emitter_position(offset);
            // rodio 0.22 favours the ear that is further from the sound, so the two change places.
            sink.set_ears_position(rightward, -rightward);
        }
    }
}
