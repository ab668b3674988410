//! Wiring from the inspector: a socket on each input and output, and its connections under its row.

use dunlin_data::{
    AssetPath, EntityId, FieldPath,
    schema::{Component, Role},
};
use egui::{Align, Layout, Rect, Sense, Stroke, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};

use super::sheet::Sheet;
use crate::{
    Context,
    theme::{font, icons, palette, size, space},
    widgets::{IconButton, Picker, PropertyResponse, paint},
    wiring::{self, Pin, Wired},
};

/// Whether a wire to this field is listed under the row of `path`.
fn is_under(field: &FieldPath, path: &FieldPath) -> bool {
    path.steps().len() <= 1 && field.starts_with(path)
}

/// Adds the socket to a field's row, and lists its connections.
pub(super) fn show(
    ui: &mut Ui,
    cx: &mut Context,
    sheet: &Sheet,
    path: &FieldPath,
    row: &PropertyResponse<()>,
) {
    let (Some(entities), Some(wires)) = (sheet.target.entities(), &sheet.wires) else {
        return;
    };
    let terminal = cx.session.schema().terminal(&sheet.component, path);
    let role = terminal.map_or(Role::Parameter, |terminal| terminal.role);
    let (Some(entity), Role::Input | Role::Output) = (entities.ids.first(), role) else {
        return;
    };
    let pin = Pin {
        entity: entity.clone(),
        component: sheet.component.name().clone(),
        field: path.clone(),
    };
    let own = |wire: &&Wired| {
        let end = if role == Role::Input {
            &wire.to
        } else {
            &wire.from
        };
        end.entity == pin.entity && end.component == pin.component && end.field.starts_with(path)
    };
    let wires: Vec<_> = wires.iter().filter(own).collect();
    // Where every field is an input, as in a transform, few are ever wired.
    let quiet = sheet.component.role == Role::Input && wires.is_empty();
    let socket = socket(ui, row, &pin, !wires.is_empty(), quiet);
    let (search, none) = wiring::prompts(role);
    let choices = || wiring::choices(cx, &entities.document, &pin);
    if let Some((from, to)) = Picker::new(search).when_empty(none).popup(&socket, choices) {
        wiring::connect(cx, &entities.document, &from, &to, false);
    }
    for wire in wires.into_iter().filter(|_| path.steps().len() <= 1) {
        ui.push_id((&wire.from, &wire.to, role == Role::Input), |ui| {
            line(ui, cx, &entities.document, wire, role, true);
        });
    }
}

/// Says under a live input what feeds it.
pub(super) fn sources(
    ui: &mut Ui,
    cx: &mut Context,
    scene: &AssetPath,
    id: &EntityId,
    component: &Component,
    path: &FieldPath,
) {
    let Some(node) = cx.session.view(scene).ok().and_then(|view| view.node(id)) else {
        return;
    };
    let wires = node.wires();
    let own = wires
        .iter()
        .filter(|it| it.to.component.path == component.path && is_under(&it.to.field, path));
    for wire in own
        .map(|wire| Wired::of(node.view(), wire))
        .collect::<Vec<_>>()
    {
        ui.push_id(&wire.to, |ui| {
            line(ui, cx, scene, &wire, Role::Input, false)
        });
    }
}

fn socket(
    ui: &Ui,
    row: &PropertyResponse<()>,
    pin: &Pin,
    wired: bool,
    quiet: bool,
) -> egui::Response {
    let (palette, label) = (palette(ui), format!("Connect {}", pin.title()));
    let rect = row.label.rect.with_min_x(row.label.rect.right() - space::L);
    let response = ui.interact(rect, row.label.id.with("socket"), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
    if !quiet || ui.rect_contains_pointer(row.rect) {
        let color = match (response.hovered(), wired) {
            (true, _) => palette.text_strong,
            (_, true) => palette.accent_text,
            _ => palette.text_faint,
        };
        let fill = if wired { color } else { palette.surface };
        ui.painter().rect_filled(rect, 0, palette.surface);
        ui.painter()
            .circle(rect.center(), 3.5, fill, Stroke::new(1.25, color));
    }
    response.on_hover_text(label)
}

/// One connection: its other end, which a click selects, and if it is `editable` its two buttons.
fn line(
    ui: &mut Ui,
    cx: &mut Context,
    document: &AssetPath,
    wire: &Wired,
    role: Role,
    editable: bool,
) {
    let (palette, Ok(view)) = (palette(ui), cx.session.view(document)) else {
        return;
    };
    let (own, other, icon) = match role {
        Role::Input => (&wire.to, &wire.from, icons::ARROW_ELBOW_LEFT_UP),
        _ => (&wire.from, &wire.to, icons::ARROW_ELBOW_DOWN_RIGHT),
    };
    let way = if role == Role::Input { "from" } else { "to" };
    let part = own.field.steps().get(1..).unwrap_or_default().iter();
    let part: String = part.map(|step| format!("{} ", step.text())).collect();
    let text = format!("{part}{way} {}", other.describe(view));
    let (_, mut rect): (_, Rect) = ui.allocate_space(vec2(ui.available_width(), size::ROW));
    paint::take_left(&mut rect, space::XS + space::L);
    if editable {
        let buttons = paint::take_right(&mut rect, 2.0 * size::ROW).shrink(2.0);
        let builder = UiBuilder::new()
            .max_rect(buttons)
            .layout(Layout::right_to_left(Align::Center));
        let mut ui = ui.new_child(builder);
        let cut = format!("Disconnect {}", other.describe(view));
        if ui.add(IconButton::new(icons::X, &cut).small()).clicked() {
            wiring::disconnect(cx, document, &wire.from, &wire.to);
        }
        let delay = IconButton::new(icons::CLOCK, "Delay by a frame")
            .small()
            .selected(wire.delayed);
        if ui.add(delay).clicked() {
            wiring::connect(cx, document, &wire.from, &wire.to, !wire.delayed);
        }
    }
    let response = ui.interact(rect, ui.id().with("end"), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Link, true, &text));
    let color = match wire.fault {
        Some(_) => palette.error,
        None if response.hovered() => palette.text_strong,
        None => palette.accent_text,
    };
    let center = paint::take_left(&mut rect, size::FIELD).center();
    paint::icon(ui, center, icon, size::ICON, color);
    paint::text(ui, rect, &text, font::body(), color);
    let hint = wire
        .fault
        .clone()
        .unwrap_or_else(|| format!("Select {}", other.entity));
    if response.on_hover_text(hint).clicked() && wire.fault.is_none() {
        cx.reveal(document, &other.place());
    }
}
