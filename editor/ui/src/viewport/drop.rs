//! Dragging assets and properties into the scene, to place them or to assign them.

use dunlin_core::{
    commands::{FieldSet, PropertyAssign},
    spatial::MissingFigure,
};
use dunlin_data::{
    AssetKind, AssetPath, EntityId, FieldPath,
    schema::{Shape, Type},
};
use egui::{DragAndDrop, Pos2, Response};
use glam::Vec3;

use super::{
    Sketch, Stage, colors, outlines,
    tools::{near, place},
};
use crate::{
    context::{DraggedAssets, DraggedProperty},
    create,
    panels::ids,
};

/// How many points apart several assets land.
const SPACING: f32 = 80.0;

/// What is being dragged over the scene.
#[derive(Default)]
pub(super) struct Dropping {
    /// The entities that show where the assets would land. They are in an open undo step.
    placed: Option<Vec<EntityId>>,
    /// The entity that would be given the asset or the property.
    receiver: Option<EntityId>,
}

impl Dropping {
    pub(super) fn update(&mut self, response: &Response, stage: &mut Stage<'_>) {
        let egui = stage.cx.egui.clone();
        let released = egui.input(|input| input.pointer.primary_released());
        let at = egui
            .pointer_latest_pos()
            .filter(|_| response.contains_pointer());
        self.receiver = None;
        let Some(at) = at else {
            return self.withdraw(stage);
        };
        if let Some(assets) = DragAndDrop::payload::<DraggedAssets>(&egui) {
            let taken = (self.give_figure(stage, at, &assets.0, released))
                .or_else(|| self.assign_asset(stage, at, &assets.0, released));
            if taken.is_none() {
                self.place(stage, at, &assets.0, released);
            }
        } else if let Some(property) = DragAndDrop::payload::<DraggedProperty>(&egui) {
            self.assign_property(stage, at, *property, released);
        } else {
            self.withdraw(stage);
        }
    }

    /// Takes back what was placed for show.
    pub(super) fn withdraw(&mut self, stage: &mut Stage<'_>) {
        if self.placed.take().is_some() {
            stage.roll_back();
        }
    }

    pub(super) fn paint(&self, stage: &mut Stage<'_>, sketch: &Sketch<'_>) {
        for entity in self.receiver.iter().chain(self.placed.iter().flatten()) {
            outlines::entity(
                stage,
                sketch,
                entity,
                egui::Stroke::new(2.0, colors().accent_text),
            );
        }
    }

    fn place(&mut self, stage: &mut Stage<'_>, at: Pos2, assets: &[AssetPath], released: bool) {
        let point = stage.surface(at, self.placed.as_deref().unwrap_or_default());
        let across = stage.lens.rotation * Vec3::X * SPACING * stage.lens.point_size(point);
        let spots: Vec<Vec3> = (0..assets.len())
            .map(|index| stage.snap(point + across * index as f32))
            .collect();
        let placeable = assets.iter().filter(|asset| create::can_place(asset));
        if placeable.clone().next().is_none() {
            return stage
                .cx
                .hint("Drop", "This kind of file cannot be placed in a scene");
        }
        if self.placed.is_none() && stage.begin("Place") {
            // The drag may only be passing on its way to the inspector, which must stay as it is.
            let documents = &stage.cx.documents;
            let (selected, subject) = (documents.selection().to_vec(), documents.subject().clone());
            let made = placeable
                .zip(&spots)
                .filter_map(|(asset, spot)| create::place_asset(stage.cx, asset, *spot));
            self.placed = Some(made.collect());
            stage.cx.documents.select().set(selected);
            stage.cx.documents.inspect(subject);
        }
        let layer = self.layer_at(stage, at);
        for (entity, spot) in self.placed.iter().flatten().zip(spots) {
            // A prefab keeps its depth in 2D, since that is the layer that it is drawn in.
            let is_instance = stage
                .view()
                .and_then(|view| view.node(entity))
                .is_some_and(|node| node.prefab().is_some());
            let depth = if is_instance {
                stage.world_from_local(entity).translation.z
            } else {
                layer
            };
            let spot = if stage.lens.is_flat() {
                spot.with_z(depth)
            } else {
                spot
            };
            let moved = place::put(stage, entity, spot);
            if released {
                stage.cx.report(moved);
            }
        }
        stage.cx.hint("Drop", "Place");
        stage
            .cx
            .hint("Alt", "Assign to the entity under the pointer");
        stage.cx.hint("Ctrl", near::snap_words(stage));
        if released && let Some(placed) = self.placed.take() {
            stage.commit();
            stage.cx.documents.select().set(placed);
            // Delete is now for what was placed, and no longer for its file.
            stage.cx.focus(ids::VIEWPORT);
        }
    }

    /// The z that shows in front of what is at `at` in 2D, wherever the new entity is in the hierarchy.
    fn layer_at(&self, stage: &mut Stage<'_>, at: Pos2) -> f32 {
        let is_other = |entity: &EntityId| {
            !self
                .placed
                .iter()
                .flatten()
                .any(|placed| *placed == entity.split().0)
        };
        let front = stage
            .backend
            .cast(&stage.lens.ray(at), true, 1, &is_other)
            .pop();
        front.map_or(0.0, |hit| (hit.point.z.round() + 1.0).max(0.0))
    }

    /// The entity under the pointer, other than those that are placed for show.
    fn entity_at(&self, stage: &mut Stage<'_>, at: Pos2) -> Option<EntityId> {
        let is_shown = |entity: &EntityId| {
            (self.placed.iter().flatten()).any(|placed| *placed == entity.split().0)
        };
        let hits = stage.pick(at, 2).into_iter();
        hits.map(|hit| hit.entity).find(|entity| !is_shown(entity))
    }

    /// `None` unless the drop would give the character under the pointer its first sprite or model.
    fn give_figure(
        &mut self,
        stage: &mut Stage<'_>,
        at: Pos2,
        assets: &[AssetPath],
        released: bool,
    ) -> Option<()> {
        let [asset] = assets else { return None };
        let character = self.entity_at(stage, at).filter(|_| !stage.modifiers.alt)?;
        MissingFigure::of(&stage.view()?.node(&character)?, asset)?;
        self.withdraw(stage);
        stage.cx.hint("Drop", "Show the character with it");
        self.receiver = Some(character.clone());
        if released {
            create::place_in_view(stage.cx, asset, Some(character));
        }
        Some(())
    }

    /// `None` unless the drop would fill a field of the entity under the pointer.
    fn assign_asset(
        &mut self,
        stage: &mut Stage<'_>,
        at: Pos2,
        assets: &[AssetPath],
        released: bool,
    ) -> Option<()> {
        let [asset] = assets else { return None };
        let texture = asset.kind() == AssetKind::Image && !stage.lens.is_flat();
        if create::can_place(asset)
            && !texture
            && asset.kind() != AssetKind::Font
            && !stage.modifiers.alt
        {
            return None;
        }
        let hit = self.entity_at(stage, at)?;
        let (component, field) = asset_field(stage, &hit, asset.kind())?;
        self.withdraw(stage);
        stage
            .cx
            .hint("Drop", format!("Set {}", field.within(&component)));
        self.receiver = Some(hit.clone());
        if released {
            stage.cx.run(FieldSet {
                document: stage.document.clone(),
                entities: vec![hit],
                component,
                field,
                value: asset.as_str().into(),
            });
        }
        Some(())
    }

    fn assign_property(
        &mut self,
        stage: &mut Stage<'_>,
        at: Pos2,
        property: DraggedProperty,
        released: bool,
    ) {
        stage.cx.hint("Drop on an entity", "Assign the property");
        self.receiver = stage.pick(at, 1).pop().map(|hit| hit.entity);
        let Some(entity) = self.receiver.clone().filter(|_| released) else {
            return;
        };
        let selection = stage.cx.documents.selection();
        let entities = if selection.contains(&entity) {
            selection.to_vec()
        } else {
            vec![entity]
        };
        stage.cx.run(PropertyAssign {
            document: stage.document.clone(),
            entities,
            property: property.0.to_string(),
        });
    }
}

/// The first field of an entity that takes an asset of this kind, with its component.
fn asset_field(
    stage: &Stage<'_>,
    entity: &EntityId,
    kind: AssetKind,
) -> Option<(String, FieldPath)> {
    let schema = stage.cx.session.schema();
    let asset = Type::Asset(kind);
    let takes = |ty: &Type| *ty == asset || matches!(ty, Type::Option(inner) if **inner == asset);
    stage
        .view()?
        .node(entity)?
        .components()
        .iter()
        .find_map(|slot| {
            let Shape::Struct(fields) = &schema.def(slot.component().ty())?.shape else {
                return None;
            };
            let field = fields
                .iter()
                .find(|field| takes(&field.ty) && !field.read_only && !field.hidden)?;
            Some((
                slot.component().name().to_string(),
                FieldPath::default().field(field.name.clone()),
            ))
        })
}
