//! The box around a model at rest.

use std::path::Path;

use dunlin_data::AssetPath;
use glam::{Affine3A, Mat4, Vec3};
use gltf::{Node, Primitive, Semantic};

use super::{
    Decoding,
    cache::{Inputs, guarded},
    model_data,
};
use crate::spatial::Bounds;

/// The box around one scene of a model, or else its default one. A file that the game cannot use has none.
pub(crate) fn model_bounds(
    assets: &Path,
    path: &AssetPath,
    scene: Option<usize>,
) -> Option<Bounds> {
    let inputs = Inputs::read(assets, path).ok()?;
    guarded(|| measure(&inputs, scene)).ok()?
}

fn measure(inputs: &Inputs, scene: Option<usize>) -> Decoding<Option<Bounds>> {
    let (gltf, _) = model_data::parse(&inputs.bytes)?;
    let document = model_data::validated(gltf.as_json())?;
    model_data::hierarchy(&document)?;
    let buffers = (document.buffers())
        .map(|buffer| model_data::buffer(&buffer, gltf.blob.as_deref(), &inputs.sides));
    let buffers = buffers.collect::<Decoding<Vec<_>>>()?;
    let data = |buffer: gltf::Buffer| buffers.get(buffer.index()).map(|bytes| &**bytes);
    let scene = match scene {
        Some(index) => document.scenes().nth(index),
        None => document.default_scene().or(document.scenes().next()),
    };

    let mut placed = vec![Mat4::IDENTITY; document.nodes().len()];
    let mut nodes: Vec<Node> = scene.iter().flat_map(gltf::Scene::nodes).collect();
    let mut next = 0;
    while let Some(node) = nodes.get(next).cloned() {
        placed[node.index()] *= Mat4::from_cols_array_2d(&node.transform().matrix());
        for child in node.children() {
            placed[child.index()] = placed[node.index()];
            nodes.push(child);
        }
        next += 1;
    }

    // A skinned mesh is drawn where its joints are, whatever its own node says.
    let skinned =
        |node: &Node, primitive: &Primitive| {
            let (skin, reader) = (node.skin()?, primitive.reader(data));
            let binds = skin.reader(data).read_inverse_bind_matrices();
            let binds = binds
                .into_iter()
                .flatten()
                .map(|bind| Mat4::from_cols_array_2d(&bind));
            let joints = skin
                .joints()
                .zip(binds.chain(std::iter::repeat(Mat4::IDENTITY)));
            let joints = Vec::from_iter(joints.map(|(joint, bind)| placed[joint.index()] * bind));
            let pulls = reader
                .read_joints(0)?
                .into_u16()
                .zip(reader.read_weights(0)?.into_f32());
            Bounds::around(reader.read_positions()?.zip(pulls).map(
                |(point, (indices, weights))| {
                    let moved = indices
                        .into_iter()
                        .zip(weights)
                        .filter_map(|(index, weight)| {
                            Some(
                                joints
                                    .get(usize::from(index))?
                                    .transform_point3(point.into())
                                    * weight,
                            )
                        });
                    moved.sum::<Vec3>()
                },
            ))
        };
    let mut corners = Vec::new();
    for node in &nodes {
        let primitives = node.mesh().into_iter().flat_map(|mesh| mesh.primitives());
        for primitive in primitives.filter(|it| it.get(&Semantic::Positions).is_some()) {
            corners.extend(match skinned(node, &primitive) {
                Some(bounds) => bounds.corners(Affine3A::IDENTITY),
                None => {
                    let stated = primitive.bounding_box();
                    let (min, max) = (stated.min.into(), stated.max.into());
                    Bounds { min, max }.corners(Affine3A::from_mat4(placed[node.index()]))
                }
            });
        }
    }
    Ok(Bounds::around(corners))
}
