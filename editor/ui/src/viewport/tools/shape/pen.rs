//! What a finished drawing becomes: a new shape, a hole in one, or more of one.

use dunlin_core::{
    Result,
    commands::{FieldSet, ShapeCreate, ShapeCut, ShapeRole, ShapeSetEdges, ShapeUnion},
    shapes::{Polygon, SHAPE},
    spatial,
};
use dunlin_data::{Diagnostic, EntityId, FieldPath};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{super::scenery, Placed};
use crate::{create, viewport::Stage};

/// What a drawing becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Pen {
    #[default]
    Solid,
    Platform,
    Trigger,
    Plain,
    Add,
    Cut,
}

/// Makes of an outline in the world what the pen says, as one undo step, and selects the result.
pub(super) fn finish(stage: &mut Stage<'_>, drawn: &Polygon) {
    let made = match *stage.cx.stash.entry::<Pen>() {
        Pen::Add => add(stage, drawn),
        Pen::Cut => cut(stage, drawn),
        pen => create(stage, drawn, pen),
    };
    if let Some(id) = stage.cx.report(made) {
        stage.cx.documents.select().set([id]);
    }
}

fn points(ring: &[Vec2], place: impl Fn(Vec3) -> Vec2) -> Vec<[f32; 2]> {
    ring.iter()
        .map(|point| place(point.extend(0.0)).into())
        .collect()
}

fn create(stage: &mut Stage<'_>, drawn: &Polygon, pen: Pen) -> Result<EntityId> {
    let document = &stage.document;
    let view = stage.cx.session.view(document)?;
    let parent = create::usual_parent(view);
    let parent_from_world = spatial::inverse(spatial::world_from_local(view, parent.as_ref()))
        .ok_or_else(|| {
            Diagnostic::error(
                "zero_scale",
                "nothing can be drawn while the scene's root has a scale of zero",
            )
        })?;
    let outline = points(&drawn.outline, |point| {
        parent_from_world
            .transform_point3(point.as_dvec3())
            .as_vec3()
            .xy()
    });
    let role = match pen {
        Pen::Trigger => ShapeRole::Trigger,
        Pen::Plain => ShapeRole::Plain,
        _ => ShapeRole::Solid,
    };
    let name = (pen == Pen::Platform).then(|| "Platform".to_owned());
    stage.cx.session.transaction("Draw shape", |session| {
        let id = session
            .run(ShapeCreate {
                document: document.clone(),
                outline,
                role,
                name,
                id: None,
                parent,
            })?
            .id;
        if pen == Pen::Platform {
            let edges = drawn
                .edges()
                .filter(|edge| edge.normal.y > 0.5)
                .map(|edge| edge.id.into())
                .collect();
            session.run(ShapeSetEdges {
                document: document.clone(),
                entity: id.clone(),
                edges,
                one_way: Some(true),
                surface: None,
            })?;
            session.run(FieldSet {
                document: document.clone(),
                entities: vec![id.clone()],
                component: SHAPE.into(),
                field: FieldPath::default().field("tint"),
                value: create::platform_tint(),
            })?;
        }
        create::tell_apart(session, document, std::slice::from_ref(&id))?;
        Ok(id)
    })
}

/// Of the shapes whose polygon in the world `meets` accepts, the selected one, or else the one most overlapped.
fn target(
    stage: &mut Stage<'_>,
    drawn: &Polygon,
    meets: impl Fn(&Polygon) -> bool,
) -> Result<Placed> {
    let shapes = scenery::shapes(stage).into_iter();
    let free =
        shapes.filter(|placed| placed.shape.source == placed.id && stage.can_pick(&placed.id));
    let ranked = free.filter_map(|placed| {
        let seen =
            Some(placed.shape.polygon.map(|point| placed.world(point).xy())).filter(&meets)?;
        let overlap: f64 = seen.intersect(drawn).iter().map(Polygon::area).sum();
        Some((
            (
                stage.cx.documents.selection().contains(&placed.id),
                overlap.to_bits(),
            ),
            placed,
        ))
    });
    let best = ranked
        .max_by_key(|(rank, _)| *rank)
        .map(|(_, placed)| Placed::clone(&placed));
    best.ok_or_else(|| {
        Diagnostic::error(
            "no_overlap",
            "that meets no shape; draw over the one that you want to change",
        )
    })
}

fn cut(stage: &mut Stage<'_>, drawn: &Polygon) -> Result<EntityId> {
    let placed = target(stage, drawn, |shape| !shape.intersect(drawn).is_empty())?;
    let points = points(&drawn.outline, |point| placed.local(point));
    stage.cx.session.run(ShapeCut {
        document: stage.document.clone(),
        entity: placed.id.clone(),
        points,
    })?;
    Ok(placed.id)
}

fn add(stage: &mut Stage<'_>, drawn: &Polygon) -> Result<EntityId> {
    let id = target(stage, drawn, |shape| {
        shape.area() > 0.0 && shape.union(drawn).len() == 1
    })?
    .id;
    let (document, outline) = (&stage.document, points(&drawn.outline, Vec3::truncate));
    stage.cx.session.transaction("Add to shape", |session| {
        let piece = session
            .run(ShapeCreate {
                document: document.clone(),
                outline,
                role: ShapeRole::Plain,
                name: None,
                id: None,
                parent: None,
            })?
            .id;
        session.run(ShapeUnion {
            document: document.clone(),
            entity: id.clone(),
            others: vec![piece],
            keep: false,
        })?;
        Ok(id)
    })
}
