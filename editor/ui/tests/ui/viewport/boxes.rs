//! A backend that draws nothing, and takes a sprite or a world shape for its rectangle and a 3D shape for a unit cube.

use std::{cell::RefCell, rc::Rc};

use dunlin_core::{shapes::Shape, spatial};
use dunlin_data::{AssetPath, EntityId, Value, resolve::View};
use dunlin_ui::viewport::{
    Backend, Bounds, Hit, Interface, Lens, Look, Marker, MarkerKind, Piece, Ray, Thumbnail,
};
use egui::TextureId;
use glam::{Vec2, Vec3};

#[derive(Default)]
pub struct Seen {
    pub lens: Option<Lens>,
    pub previewed: Option<EntityId>,
    pub interface: Interface,
    pub screen: Option<egui::Rect>,
    pub animated: Vec<EntityId>,
    pub heard: Option<AssetPath>,
    pieces: Vec<(bool, Piece)>,
    markers: Vec<Marker>,
}

#[derive(Clone, Default)]
pub struct Boxes(pub Rc<RefCell<Seen>>);

impl Boxes {
    pub fn follow(&self, view: View<'_>) {
        let mut seen = self.0.borrow_mut();
        (seen.pieces, seen.markers) = Default::default();
        for node in view.active() {
            let entity = node.id().clone();
            let world_from_local = spatial::world_from_local(view, Some(&entity)).as_affine3a();
            if let Some(flat) = Shape::of(view, &entity)
                .ok()
                .and_then(|shape| shape.polygon.bounds())
            {
                let bounds = Bounds {
                    min: flat.min.extend(0.0),
                    max: flat.max.extend(0.0),
                };
                seen.pieces.push((
                    true,
                    Piece {
                        entity,
                        world_from_local,
                        bounds,
                    },
                ));
                continue;
            }
            let value = |name: &str| {
                Some(
                    node.component(view.library().schema().component(name)?)?
                        .value(),
                )
            };
            let size = value("Sprite").map(|sprite| match sprite.field("custom_size") {
                Some(Value::Option(Some(size))) => {
                    size.as_floats().map_or(Vec2::ZERO, Vec2::from).extend(0.0)
                }
                _ => Vec3::new(32.0, 32.0, 0.0),
            });
            let Some(size) = size.or(value("Shape3d").or(value("Model")).map(|_| Vec3::ONE)) else {
                if value("Node").is_some() {
                    continue;
                }
                let kinds = [
                    ("Camera3d", MarkerKind::Camera3d),
                    ("PointLight", MarkerKind::PointLight),
                ];
                let kind = kinds
                    .iter()
                    .find(|(name, _)| value(name).is_some())
                    .map_or(MarkerKind::Empty, |(_, kind)| *kind);
                seen.markers.push(Marker {
                    entity,
                    kind,
                    position: world_from_local.translation.into(),
                });
                continue;
            };
            let bounds = Bounds::around(Vec3::ZERO, size / 2.0);
            seen.pieces.push((
                size.z == 0.0,
                Piece {
                    entity,
                    world_from_local,
                    bounds,
                },
            ));
        }
    }
}

impl Backend for Boxes {
    fn draw(&mut self, lens: &Lens, _: [u32; 2], look: Look) -> Option<TextureId> {
        let mut seen = self.0.borrow_mut();
        (seen.lens, seen.previewed) = (Some(*lens), None);
        seen.screen = look.screen;
        None
    }

    fn preview(&mut self, camera: &EntityId, _: [u32; 2]) -> Option<TextureId> {
        self.0.borrow_mut().previewed = Some(camera.clone());
        None
    }

    fn cast(
        &mut self,
        ray: &Ray,
        flat: bool,
        most: usize,
        wanted: &dyn Fn(&EntityId) -> bool,
    ) -> Vec<Hit> {
        let pieces = self
            .pieces(flat, &|_| true)
            .into_iter()
            .filter(|piece| wanted(&piece.entity));
        let met = pieces.filter_map(|piece| {
            let inverse = piece.world_from_local.inverse();
            let local = Ray {
                origin: inverse.transform_point3(ray.origin),
                direction: inverse.transform_vector3(ray.direction),
            };
            Some((
                piece.bounds.entry(&local).filter(|_| inverse.is_finite())?,
                piece.entity,
            ))
        });
        let mut met: Vec<_> = met.collect();
        met.sort_by(|a, b| a.0.total_cmp(&b.0));
        met.into_iter()
            .take(most)
            .map(|(distance, entity)| Hit {
                entity,
                point: ray.at(distance),
            })
            .collect()
    }

    fn pieces(&mut self, flat: bool, near: &dyn Fn(&Bounds) -> bool) -> Vec<Piece> {
        let seen = self.0.borrow();
        let found = seen.pieces.iter().filter(|(is_flat, piece)| {
            *is_flat == flat && near(&piece.bounds.transformed(&piece.world_from_local))
        });
        found.map(|(_, piece)| piece.clone()).collect()
    }

    fn markers(&mut self, most: usize, near: &dyn Fn(&Bounds) -> bool) -> Vec<Marker> {
        let seen = self.0.borrow();
        let found = seen
            .markers
            .iter()
            .filter(|marker| near(&Bounds::around(marker.position, Vec3::ZERO)));
        found.take(most).cloned().collect()
    }

    fn bounds(&mut self, entity: &EntityId) -> Option<Bounds> {
        let seen = self.0.borrow();
        seen.pieces
            .iter()
            .find(|(_, piece)| piece.entity == *entity)
            .map(|(_, piece)| piece.bounds)
    }

    fn extent(&mut self, flat: bool) -> Option<Bounds> {
        let pieces = self.pieces(flat, &|_| true).into_iter();
        pieces
            .map(|piece| piece.bounds.transformed(&piece.world_from_local))
            .reduce(Bounds::union)
    }

    fn interface(&mut self) -> Interface {
        self.0.borrow().interface.clone()
    }

    fn animate(&mut self, entities: &[EntityId]) -> bool {
        self.0.borrow_mut().animated = entities.to_vec();
        false
    }

    fn listen(&mut self, sound: Option<&AssetPath>) -> bool {
        self.0.borrow_mut().heard = sound.cloned();
        sound.is_some()
    }

    fn start_thumbnail(&mut self, _: View<'_>) {}

    fn thumbnail(&mut self) -> Thumbnail {
        Thumbnail::Idle
    }
}
