//! The bar across the bottom: what the pointer would do, what is running, and what is wrong.

use egui::{Align, Layout, Rect, Ui, UiBuilder, vec2};

use crate::{
    Context, game,
    panels::ids,
    theme::{Tone, font, icons, palette, size, space},
    widgets::{Button, IconButton, Progress, paint},
    words::count,
};

const PROGRESS_WIDTH: f32 = 260.0;

pub(super) fn show(ui: &mut Ui, rect: Rect, cx: &mut Context) {
    let rect = rect.shrink2(vec2(space::S, 0.0));
    let builder = UiBuilder::new().id_salt("status").max_rect(rect);
    let mut ui = ui.new_child(builder.layout(Layout::right_to_left(Align::Center)));
    ui.spacing_mut().item_spacing.x = space::XS;
    problems(&mut ui, cx);
    game::status(&mut ui, cx);
    jobs(&mut ui, cx);
    if cx.eyedropper.owner().is_some() {
        cx.hints.clear();
        cx.hint("Click", "Pick an entity");
        cx.hint("Esc", "Cancel");
    }
    hints(&ui, ui.available_rect_before_wrap(), cx);
}

fn problems(ui: &mut Ui, cx: &mut Context) {
    let (errors, warnings) = (cx.problems.errors(), cx.problems.warnings());
    let (tone, words) = match (errors, warnings) {
        (0, 0) => (Tone::Success, "No problems".to_owned()),
        (0, _) => (Tone::Warning, count(warnings, "warning")),
        (_, 0) => (Tone::Error, count(errors, "error")),
        _ => (
            Tone::Error,
            format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
        ),
    };
    if ui.add(Button::quiet(&words).small()).clicked() {
        cx.show_panel(ids::PROBLEMS);
    }
    let (_, slot) = ui.allocate_space(vec2(space::S, size::ROW));
    let color = palette(ui).tone(tone);
    paint::icon(ui, slot.right_center(), tone.icon(), size::ICON, color);
    ui.add_space(space::S);
}

fn jobs(ui: &mut Ui, cx: &Context) {
    for job in cx.jobs.shown().take(2) {
        let label = format!("Cancel: {}", job.title);
        if ui.add(IconButton::new(icons::X, &label).small()).clicked() {
            cx.jobs.cancel(&job.id);
        }
        let room = vec2(PROGRESS_WIDTH.min(ui.available_width()), size::ROW);
        ui.allocate_ui_with_layout(room, Layout::left_to_right(Align::Center), |ui| {
            ui.add(Progress::new(&job.step, job.fraction));
        });
    }
}

fn hints(ui: &Ui, mut rest: Rect, cx: &Context) {
    let palette = palette(ui);
    if cx.hints.is_empty() {
        let selected = cx.documents.selection().len();
        let words = match cx.view().map(|view| view.scene().entities().len()) {
            Some(all) if selected > 0 => format!("{}, {selected} selected", count(all, "entity")),
            Some(all) => count(all, "entity"),
            None => String::new(),
        };
        paint::text(ui, rest, &words, font::small(), palette.text_weak);
    }
    for (input, effect) in &cx.hints {
        let key_width = paint::width(ui, input, font::small()) + space::S;
        let effect_width = paint::width(ui, effect, font::small()) + space::L;
        if key_width + effect_width > rest.width() {
            break;
        }
        let key = paint::take_left(&mut rest, key_width).shrink2(vec2(0.0, space::XS));
        paint::fill(ui, key, palette.field);
        let inset = |rect: Rect| rect.with_min_x(rect.left() + space::XS);
        paint::text(ui, inset(key), input, font::small(), palette.text);
        let words = inset(paint::take_left(&mut rest, effect_width));
        paint::text(ui, words, effect, font::small(), palette.text_weak);
    }
}
