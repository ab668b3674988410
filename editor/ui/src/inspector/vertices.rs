//! The section for the selected vertices and edges of a shape.

use dunlin_core::{
    commands::ShapeSetEdges,
    shapes::{EdgeData, EdgeId},
};
use dunlin_data::{SURFACE_BASE, Value, schema::Type};
use egui::Ui;

use super::{gesture, references, value::Reference};
use crate::{
    Context,
    theme::{icons, space},
    viewport::Picked,
    widgets::{Checkbox, PropertyRow, SectionHeader, VectorField},
};

pub(super) fn show(ui: &mut Ui, cx: &mut Context) {
    let Some(picked) = Picked::now(cx) else {
        return;
    };
    let edges = picked.edges();
    let counted = |count: usize, one: &str, many: &str| {
        format!("{count} {}", if count == 1 { one } else { many })
    };
    let mut detail = counted(picked.vertices.len(), "vertex", "vertices");
    if !edges.is_empty() {
        detail = format!("{detail}, {}", counted(edges.len(), "edge", "edges"));
    }
    ui.push_id("vertices", |ui| {
        if SectionHeader::new("Selection")
            .icon(icons::LINE_SEGMENTS)
            .detail(&detail)
            .show(ui)
        {
            ui.add_space(space::XS);
            position(ui, cx, &picked);
            edge_rows(ui, cx, &picked, &edges);
            ui.add_space(space::XS);
        }
    });
    ui.add_space(space::XS);
}

fn position(ui: &mut Ui, cx: &mut Context, picked: &Picked) {
    let Some((_, first)) = picked.points().next() else {
        return;
    };
    let mixed = [0, 1].map(|axis| picked.points().any(|(_, point)| point[axis] != first[axis]));
    let axes = first.to_array();
    let field = VectorField::new("Vertex position", &axes)
        .mixed(&mixed)
        .each(|axis| axis.speed(1.0).unit("px"));
    let row = PropertyRow::new("Position").tooltip(
        "In the shape's own space. An axis that is set lines up all the selected vertices.",
    );
    if let Some(edit) = row.show(ui, |ui| field.show(ui)).inner.edit {
        gesture::step(cx, "Move vertices", edit, |session, (axis, value)| {
            picked.put(session, |mut point| {
                point[axis] = value;
                point
            })
        });
    }
}

fn edge_rows(ui: &mut Ui, cx: &mut Context, picked: &Picked, edges: &[EdgeId]) {
    let data: Vec<EdgeData> = edges
        .iter()
        .map(|edge| picked.placed.shape.edge(*edge).cloned().unwrap_or_default())
        .collect();
    let Some(first) = data.first() else { return };
    let field = Checkbox::new("One-way", first.one_way)
        .mixed(data.iter().any(|other| other.one_way != first.one_way));
    let row = PropertyRow::new("One-way").tooltip("The edge stops only what comes from outside.");
    let one_way = row.show(ui, |ui| field.show(ui)).inner.committed();

    let reference = Reference {
        label: "Edge surface",
        ty: &Type::Property(SURFACE_BASE.into()),
        value: &first.surface.clone().map_or(Value::NONE, Value::Str),
        mixed: data.iter().any(|other| other.surface != first.surface),
    };
    let row = PropertyRow::new("Surface")
        .tooltip("The edge's friction and bounce, in place of the shape's.");
    let surface = row
        .show(ui, |ui| references::show(ui, cx, &reference, true))
        .inner;
    if one_way.is_some() || surface.is_some() {
        cx.run(ShapeSetEdges {
            document: picked.document.clone(),
            entity: picked.placed.id.clone(),
            edges: edges.iter().copied().map(Into::into).collect(),
            one_way,
            surface: surface.map(|chosen| chosen.as_str().unwrap_or_default().to_owned()),
        });
    }
}
