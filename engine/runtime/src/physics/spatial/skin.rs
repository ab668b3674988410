//! Where the vertices of a skinned mesh are drawn, which its own transform has no say in.

use bevy::{
    ecs::system::SystemParam,
    mesh::{
        VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};

#[derive(SystemParam)]
pub(super) struct Skins<'w, 's> {
    skins: Query<'w, 's, &'static SkinnedMesh>,
    bindposes: Option<Res<'w, Assets<SkinnedMeshInverseBindposes>>>,
    transforms: TransformHelper<'w, 's>,
}

impl Skins<'_, '_> {
    /// Moves the points of an entity's mesh to where its joints have them now, if it has any.
    pub fn pose(&self, entity: Entity, mesh: &Mesh, points: &mut [Vec3]) -> Option<()> {
        let skin = self.skins.get(entity).ok()?;
        let bindposes = self.bindposes.as_ref()?.get(&skin.inverse_bindposes)?;
        let (VertexAttributeValues::Uint16x4(indices), VertexAttributeValues::Float32x4(weights)) = (
            mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_INDEX).ok()?,
            mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT).ok()?,
        ) else {
            return None;
        };
        let matrix = |entity| {
            Some(
                self.transforms
                    .compute_global_transform(entity)
                    .ok()?
                    .to_matrix(),
            )
        };
        let local_from_world = matrix(entity)?.inverse();
        let joints = (skin.joints.iter().zip(bindposes.iter()))
            .map(|(joint, bindpose)| Some(local_from_world * matrix(*joint)? * *bindpose));
        let joints: Vec<Mat4> = joints.collect::<Option<_>>()?;
        for (point, (indices, weights)) in points.iter_mut().zip(indices.iter().zip(weights)) {
            let pulls = indices.iter().zip(weights).filter_map(|(index, weight)| {
                Some(joints.get(usize::from(*index))?.transform_point3(*point) * *weight)
            });
            *point = pulls.sum();
        }
        Some(())
    }
}
