//! What menus, keys and the strip do to shapes.

use dunlin_core::{
    Result, Session,
    commands::{
        EntityCreate, FlipAxis, Ids, ShapeCenterPivot, ShapeDeleteEdge, ShapeDeleteVertices,
        ShapeFlip, ShapeIntersect, ShapeSetEdges, ShapeSplitEdge, ShapeSubtract, ShapeUnion,
    },
    shapes::{self, CLONE, EdgeId, SHAPE, SOLID, TRIGGER},
    spatial::{Pose, TRANSFORM},
};
use dunlin_data::{AssetPath, EntityId};
use egui::{Key, Pos2, Ui};
use glam::{Vec2, Vec3};
use serde_json::{Map, json};

use super::{
    super::near::{self, Near},
    DRAW_TOOL, Picked, Placed,
    pen::Pen,
    picked::{pick, unpick},
    placed::has_shape,
    pull::Part,
    snap,
};
use crate::{
    Context,
    actions::{Action, Shortcut, needs},
    create,
    theme::icons,
    viewport::Stage,
    widgets::menu_separator,
};

const MENU: &str = "Edit/Shape";

pub(super) fn register(cx: &mut Context) {
    let key = Shortcut::key;
    let one = |cx: &Context| {
        needs::that(
            Placed::edited(cx).is_some(),
            "Select one shape in the 2D view first",
        )
    };
    let some = |cx: &Context| needs::that(count_selected(cx) > 0, "Select a shape first");
    let edge = |cx: &Context| {
        needs::that(
            !edges(cx).is_empty(),
            "Point at an edge of a shape, or select one",
        )
    };
    let parts = [
        Action::new("shape.split_edge", "Split edge", split)
            .icon(icons::PLUS_CIRCLE)
            .shortcut(key(Key::S))
            .needs(move |cx| {
                if matches!(cx.stash.get(), Some(Near::Field { split: Some(_), .. })) {
                    Ok(())
                } else {
                    edge(cx)
                }
            }),
        Action::new("shape.delete", "Delete vertex or edge", delete)
            .icon(icons::MINUS_CIRCLE)
            .shortcut(key(Key::X))
            .needs(|cx| {
                needs::that(
                    cx.stash.get::<Near>().is_some() || Picked::now(cx).is_some(),
                    "Point at a vertex or an edge, or select some",
                )
            }),
        Action::new("shape.one_way", "One-way edge", one_way)
            .icon(icons::ARROW_LINE_UP)
            .shortcut(key(Key::O))
            .checked(is_one_way)
            .needs(edge),
        Action::new("shape.select_all", "Select all vertices", select_all)
            .icon(icons::SELECTION_ALL)
            .needs(one),
    ];
    let flip = |id, title, icon, axis| {
        let run = move |cx: &mut Context| {
            if let Some((document, entities)) = selected(cx) {
                cx.run(ShapeFlip {
                    document,
                    entities,
                    axis,
                });
            }
        };
        Action::new(id, title, run).icon(icon).needs(some)
    };
    let center = |cx: &mut Context| {
        if let Some((document, entities)) = selected(cx) {
            cx.run(ShapeCenterPivot { document, entities });
        }
    };
    let cut = |cx: &mut Context| {
        cx.stash.insert(Pen::Cut);
        cx.choose_tool(DRAW_TOOL);
    };
    let whole = [
        Action::new("shape.cut", "Cut a hole", cut)
            .icon(icons::SCISSORS)
            .shortcut(key(Key::P).shift())
            .needs(needs::scene),
        Action::new("shape.clone", "Make a live clone", clone)
            .icon(icons::LINK)
            .needs(one),
        flip(
            "shape.flip_x",
            "Flip left to right",
            icons::FLIP_HORIZONTAL,
            FlipAxis::X,
        ),
        flip(
            "shape.flip_y",
            "Flip top to bottom",
            icons::FLIP_VERTICAL,
            FlipAxis::Y,
        ),
        Action::new("shape.center_pivot", "Centre the pivot", center)
            .icon(icons::CROSSHAIR)
            .needs(some),
    ];
    let booleans = [
        boolean(
            "shape.union",
            "Unite shapes",
            |session, document, entity, others| {
                session.run(ShapeUnion {
                    document,
                    entity,
                    others,
                    keep: false,
                })
            },
        )
        .icon(icons::UNITE),
        boolean(
            "shape.subtract",
            "Subtract from the first selected",
            |session, document, entity, others| {
                session.run(ShapeSubtract {
                    document,
                    entity,
                    others,
                    keep: false,
                })
            },
        )
        .icon(icons::SUBTRACT),
        boolean(
            "shape.intersect",
            "Intersect shapes",
            |session, document, entity, others| {
                session.run(ShapeIntersect {
                    document,
                    entity,
                    others,
                    keep: false,
                })
            },
        )
        .icon(icons::INTERSECT),
    ];
    for (group, actions) in [
        ("parts", Vec::from(parts)),
        ("whole", whole.into()),
        ("booleans", booleans.into()),
    ] {
        for action in actions {
            cx.actions.add(action.menu(MENU, format!("shape {group}")));
        }
    }
}

/// How many shapes are selected, up to two. Only the start of a large selection is looked at.
pub(super) fn count_selected(cx: &Context) -> usize {
    let is_shape = |id: &&EntityId| cx.view().is_some_and(|view| has_shape(view, id));
    cx.documents
        .selection()
        .iter()
        .take(32)
        .filter(is_shape)
        .take(2)
        .count()
}

fn selected(cx: &Context) -> Option<(AssetPath, Vec<EntityId>)> {
    let view = cx.view()?;
    let shapes = cx
        .documents
        .selection()
        .iter()
        .filter(|id| has_shape(view, id));
    Some((view.path().clone(), shapes.cloned().collect()))
}

fn boolean(
    id: &str,
    title: &str,
    run: fn(&mut Session, AssetPath, EntityId, Vec<EntityId>) -> Result<Ids>,
) -> Action {
    let act = move |cx: &mut Context| {
        let Some((document, mut others)) = selected(cx).filter(|(_, shapes)| shapes.len() > 1)
        else {
            return;
        };
        let pieces = run(&mut cx.session, document, others.remove(0), others);
        if let Some(pieces) = cx.report(pieces) {
            cx.documents.select().set(pieces.ids);
        }
    };
    Action::new(id, title, act)
        .needs(|cx| needs::that(count_selected(cx) > 1, "Select two or more shapes first"))
}

/// The split of an edge near `place`: in its middle if that is near its handle or an end, and else a round way along it.
pub(super) fn split_at(
    stage: &Stage<'_>,
    placed: &Placed,
    edge: EdgeId,
    place: Vec3,
) -> Option<ShapeSplitEdge> {
    let [from, to] = placed.ends(edge)?;
    let (direction, unit) = ((to - from).try_normalize()?, stage.lens.point_size(place));
    let is_inside =
        |place: &Vec3| (unit..from.distance(to) - unit).contains(&(*place - from).dot(direction));
    let rounded = Some(snap::along(stage, from, direction, place))
        .filter(is_inside)
        .unwrap_or(place);
    let is_clear = [from, to, from.midpoint(to)]
        .iter()
        .all(|other| other.distance(place) > near::POINT_REACH * unit);
    let at = placed
        .vertex(edge)
        .filter(|_| is_clear)
        .map(|start| placed.shifted(start, rounded - from).into());
    Some(ShapeSplitEdge {
        document: stage.document.clone(),
        entity: placed.id.clone(),
        edge: edge.into(),
        at,
    })
}

/// The edge near the pointer, or else the selected ones.
fn edges(cx: &Context) -> Vec<EdgeId> {
    match cx.stash.get() {
        Some(Near::Shape {
            split: Some(split), ..
        }) => vec![split.edge.into()],
        _ => Picked::now(cx)
            .map(|picked| picked.edges())
            .unwrap_or_default(),
    }
}

fn split(cx: &mut Context) {
    match cx.stash.take() {
        Some(Near::Shape {
            split: Some(split), ..
        }) => {
            let edge = EdgeId::from(split.edge);
            if cx.run(split).is_some() {
                pick(
                    cx,
                    [EdgeId {
                        index: edge.index + 1,
                        ..edge
                    }],
                );
            }
        }
        Some(Near::Field {
            split: Some(split), ..
        }) => drop(cx.run(split)),
        _ => split_picked(cx),
    }
}

/// Splits each selected edge in its middle, and selects the new vertices.
pub(super) fn split_picked(cx: &mut Context) {
    let Some(picked) = Picked::now(cx) else {
        return;
    };
    let edges = picked.edges();
    let split = |edge: &EdgeId| ShapeSplitEdge {
        document: picked.document.clone(),
        entity: picked.placed.id.clone(),
        edge: (*edge).into(),
        at: None,
    };
    let done = cx.session.transaction("Split edge", |session| {
        edges
            .iter()
            .rev()
            .try_for_each(|edge| session.run(split(edge)).map(drop))
    });
    if cx.report(done).is_some() {
        let rings = edges.chunk_by(|a, b| a.ring == b.ring);
        pick(
            cx,
            rings.flat_map(|ring| {
                ring.iter().enumerate().map(|(earlier, edge)| EdgeId {
                    index: edge.index + earlier + 1,
                    ..*edge
                })
            }),
        );
    }
}

fn delete(cx: &mut Context) {
    let is_picked = |cx: &Context, vertex| {
        Picked::now(cx)
            .is_some_and(|picked| picked.vertices.len() > 2 && picked.vertices.contains(&vertex))
    };
    match cx.stash.take() {
        Some(Near::Field { delete, .. }) => {
            let done = delete.and_then(|delete| cx.session.run(delete));
            cx.report(done);
            return;
        }
        Some(Near::Shape {
            vertex: Some(vertex),
            ..
        }) if !is_picked(cx, vertex) => pick(cx, [vertex]),
        Some(Near::Shape {
            vertex: None,
            split: Some(split),
        }) => {
            let ends =
                Placed::edited(cx).map(|placed| Part::Edge(split.edge.into()).vertices(&placed));
            pick(cx, ends.unwrap_or_default());
        }
        _ => {}
    }
    delete_picked(cx);
}

/// Deletes the selected vertices, or joins the ends of the one selected edge. Returns whether any were selected.
pub(crate) fn delete_picked(cx: &mut Context) -> bool {
    let Some(picked) = Picked::now(cx) else {
        return false;
    };
    let (document, entity) = (picked.document.clone(), picked.placed.id.clone());
    let done = match picked.edges()[..] {
        [edge] if picked.vertices.len() == 2 => cx.run(ShapeDeleteEdge {
            document,
            entity,
            edge: edge.into(),
        }),
        _ => cx.run(ShapeDeleteVertices {
            document,
            entity,
            vertices: picked.vertices.into_iter().map(Into::into).collect(),
        }),
    };
    if done.is_some() {
        unpick(cx);
    }
    true
}

fn is_one_way(cx: &Context) -> bool {
    let edges = edges(cx);
    let all = |placed: Placed| {
        edges
            .iter()
            .all(|edge| placed.shape.edge(*edge).is_some_and(|data| data.one_way))
    };
    !edges.is_empty() && Placed::edited(cx).is_some_and(all)
}

fn one_way(cx: &mut Context) {
    let Some((placed, document)) = Placed::edited(cx).zip(cx.documents.active().cloned()) else {
        return;
    };
    let edges = edges(cx).into_iter().map(Into::into).collect();
    cx.run(ShapeSetEdges {
        document,
        entity: placed.id,
        edges,
        one_way: Some(!is_one_way(cx)),
        surface: None,
    });
}

fn select_all(cx: &mut Context) {
    if let Some(placed) = Placed::edited(cx) {
        pick(cx, placed.vertices().map(|(id, _)| id));
    }
}

/// Puts a clone beside the shape, with the same look and role.
fn clone(cx: &mut Context) {
    let Some(command) = clone_command(cx) else {
        return;
    };
    let document = command.document.clone();
    let made = cx.session.transaction("Clone shape", |session| {
        let id = session.run(command)?.id;
        create::tell_apart(session, &document, std::slice::from_ref(&id)).map(|()| id)
    });
    if let Some(id) = cx.report(made) {
        cx.documents.select().set([id]);
    }
}

fn clone_command(cx: &Context) -> Option<EntityCreate> {
    let (view, placed) = (cx.view()?, Placed::edited(cx)?);
    let (node, schema) = (view.node(&placed.id)?, view.library().schema());
    let pose = Pose::of(&node).unwrap_or(Pose::IDENTITY);
    let width = placed
        .shape
        .polygon
        .bounds()
        .map_or(Vec2::ZERO, |bounds| bounds.size())
        .x;
    let translation =
        pose.translation + pose.rotation * Vec3::X * (width * 1.25 * pose.scale.x.abs());
    let mut components = Map::new();
    for (key, value) in [
        (
            TRANSFORM,
            Pose {
                translation,
                ..pose
            }
            .to_value(),
        ),
        (SHAPE, shapes::value(&node, SHAPE)?),
    ] {
        let component = schema.component(key)?;
        let [mut fields, usual] = [value, schema.default_of(component)]
            .map(|value| schema.to_json(component.ty(), &value));
        fields
            .as_object_mut()?
            .retain(|name, value| *value != usual[name] && name != "outline" && name != "holes");
        components.insert(key.into(), fields);
    }
    let roles = [SOLID, TRIGGER]
        .into_iter()
        .filter(|key| shapes::value(&node, key).is_some());
    components.extend(roles.map(|key| (key.into(), json!({}))));
    components.insert(CLONE.into(), json!({"source": placed.id}));
    let parent = view
        .parent(&placed.id)
        .or_else(|| create::usual_parent(view));
    Some(EntityCreate {
        document: view.path().clone(),
        name: node.name().into(),
        id: None,
        parent,
        components: Some(components),
    })
}

/// In the stash while the viewport's context menu is about vertices and edges.
struct AboutParts;

/// Readies the context menu for a click at `at`. Returns whether that is on a vertex or an edge, which it selects.
pub(crate) fn aim_menu(stage: &mut Stage<'_>, at: Option<Pos2>) -> bool {
    stage.cx.stash.take::<AboutParts>();
    let Some((placed, at)) = Placed::edited(stage.cx).zip(at) else {
        return false;
    };
    let vertex = placed
        .vertex_near(&stage.lens, at, near::POINT_REACH)
        .map(Part::Vertex);
    let Some(part) = vertex.or_else(|| Some(Part::Edge(placed.edge_near(&stage.lens, at, 6.0)?.0)))
    else {
        return false;
    };
    let own = part.vertices(&placed);
    if !Picked::now(stage.cx)
        .is_some_and(|picked| own.iter().all(|id| picked.vertices.contains(id)))
    {
        pick(stage.cx, own);
    }
    stage.cx.stash.insert(AboutParts);
    true
}

/// Fills the context menu if it is about vertices and edges, and returns whether it is.
pub(crate) fn menu(ui: &mut Ui, cx: &mut Context) -> bool {
    let about_parts = cx.stash.get::<AboutParts>().is_some();
    if about_parts {
        cx.stash.take::<Near>();
        for id in ["shape.split_edge", "shape.delete", "shape.one_way"] {
            cx.action_item(ui, id);
        }
        menu_separator(ui);
        cx.action_item(ui, "shape.select_all");
    }
    about_parts
}
