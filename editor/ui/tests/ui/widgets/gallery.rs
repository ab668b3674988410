//! Every widget in every state, as pictures.

use dunlin_ui::{
    theme::{Tone, icons, palette},
    widgets::*,
};
use egui::Ui;

use crate::user::{User, harness};

fn controls(ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.add(Button::primary("Export").icon(icons::EXPORT));
        ui.add(Button::new("Cancel"));
        ui.add(Button::danger("Delete"));
        ui.add(Button::new("Apply").disabled_because("Nothing is overridden"));
    });
    toolbar(ui, |ui| {
        let tools = [
            icons::ARROWS_OUT_CARDINAL,
            icons::ARROW_CLOCKWISE,
            icons::RESIZE,
        ];
        let tools = ["Move", "Rotate", "Scale"].into_iter().zip(tools);
        segmented(
            ui,
            &"Move",
            tools.map(|(name, icon)| Segment::new(name, name).icon(icon)),
        );
        segmented(ui, &3, [Segment::new(2, "2D"), Segment::new(3, "3D")]);
        ui.add(IconButton::new(icons::MAGNET, "Snap").selected(true));
        ui.add(IconButton::new(icons::GRID_FOUR, "Grid").selected(false));
        ui.add(Button::quiet("Play").icon(icons::PLAY));
    });
    ui.add(SearchField::new("Filter entities", &mut String::new()));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let row = |name, depth, icon| ListRow::new(name, name).depth(depth).icon(icon);
        let problem = RowIcon::new(icons::WARNING, "Problems").color(palette(ui).warning);
        row("Tower", 0, icons::CUBE).fold(true).show(ui);
        row("Lamp", 1, icons::LIGHTBULB)
            .selected(true)
            .trailing(problem)
            .show(ui);
        row("Guard", 1, icons::PACKAGE)
            .fold(false)
            .icon_color(palette(ui).prefab)
            .detail("guard")
            .show(ui);
        let hidden = RowIcon::new(icons::EYE_SLASH, "Show");
        row("Башня", 1, icons::CUBE)
            .dimmed(true)
            .trailing(hidden)
            .show(ui);
        let long = row(
            "A name that is far too long for the room that this panel gives it",
            0,
            icons::CAMERA,
        );
        long.show(ui).paint_drop(ui, DropPlace::Before);
        row("Props", 0, icons::FOLDER)
            .show(ui)
            .paint_drop(ui, DropPlace::Inside);
    });
    ui.add(Progress::new("Building the game", Some(0.62)));
    notice(
        ui,
        Tone::Warning,
        "The schema is older than the game's source.",
        |ui| {
            ui.add(Button::new("Rebuild").small());
        },
    );
    empty_state(
        ui,
        icons::CURSOR_CLICK,
        "Nothing selected",
        "Click an entity to see its components.",
    );
}

fn editors(ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 0.0;
    SectionHeader::new("Transform")
        .icon(icons::ARROWS_OUT_CARDINAL)
        .show_with(ui, |ui| {
            ui.add(IconButton::new(icons::DOTS_THREE, "More"));
        });
    ui.add_space(4.0);
    let row = PropertyRow::new;
    row("Translation").mark(Mark::Overridden).show(ui, |ui| {
        VectorField::new("Translation", &[12.5_f32, -340.125, 0.0]).show(ui)
    });
    row("Size").mark(Mark::Set).show(ui, |ui| {
        let size = VectorField::new("Size", &[32.0_f32, 16.0]).mixed(&[false, true]);
        size.each(|axis| axis.unit("px")).show(ui)
    });
    row("Turn speed").show(ui, |ui| {
        NumberField::new("Turn speed", 90.0).unit("°/s").show(ui)
    });
    row("Roughness").show(ui, |ui| {
        NumberField::new("Roughness", 0.4)
            .slider(0.0..=1.0)
            .show(ui)
    });
    row("Seed").show(ui, |ui| NumberField::new("Seed", u64::MAX).show(ui));
    let note = Mark::Note {
        icon: icons::SWATCHES,
        color: palette(ui).property,
        text: "From heavy",
    };
    row("Tint").mark(note).show(ui, |ui| {
        ColorField::new("Tint", [1.0, 0.55, 0.2, 0.7]).show(ui)
    });
    row("Shadows")
        .fold(true)
        .show(ui, |ui| Checkbox::new("Shadows", true).show(ui));
    row("Soft")
        .depth(1)
        .show(ui, |ui| Checkbox::new("Soft", false).show(ui));
    row("Contact").depth(1).show(ui, |ui| {
        Checkbox::new("Contact", false).mixed(true).show(ui)
    });
    row("Mode").show(ui, |ui| {
        Dropdown::new("Mode", &["Opaque", "Blend"], 1).show(ui)
    });
    row("Image").show(ui, |ui| {
        PickerField::new("Image", "crate.png")
            .icon(icons::IMAGE)
            .show(ui)
    });
    row("Title").show(ui, |ui| TextField::new("Title", "Watchtower").show(ui));
    row("Notes").show(ui, |ui| {
        TextField::new("Notes", "Opens at dusk.\nKeep it lit.")
            .multiline(true)
            .show(ui)
    });
    row("Read only").show(ui, |ui| {
        ui.disable();
        NumberField::new("Read only", 7).show(ui)
    });
    ui.add_space(8.0);
    SectionHeader::new("Point light")
        .icon(icons::LIGHTBULB)
        .detail("required")
        .default_open(false)
        .show(ui);
}

#[test]
fn rows_buttons_and_editors() {
    let mut window = harness([660.0, 480.0], (), |ui, ()| {
        ui.spacing_mut().item_spacing.x = 16.0;
        ui.columns_const(|[left, right]| {
            left.spacing_mut().item_spacing = egui::Vec2::splat(8.0);
            controls(left);
            editors(right);
        });
    });
    window.snapshot_themes("gallery");
}

#[test]
fn dialog_and_toasts() {
    let mut toasts = Toasts::default();
    toasts.push(Tone::Success, "Saved main.scene.ron");
    toasts.push(Tone::Error, "Export failed: props/crate.png is missing.");
    let mut window = harness([400.0, 480.0], toasts, |ui, toasts| {
        Dialog::new("New property")
            .width(300.0)
            .show(ui.ctx(), |ui| {
                ui.label("It starts with the values of its parent.");
                ui.add(TextInput::new("Name", &mut "heavy_enemy".to_owned()).autofocus());
                dialog_buttons(ui, |ui| {
                    ui.add(Button::primary("Create"));
                    ui.add(Button::new("Cancel"));
                });
            });
        toasts.show(ui.ctx());
    });
    window.snapshot_themes("gallery_dialog");
}

#[test]
fn menus() {
    let mut window = harness([400.0, 190.0], (), |ui, ()| {
        egui::Popup::menu(&ui.add(Button::quiet("Edit"))).show(|ui| {
            ui.add(
                MenuItem::new("Undo")
                    .icon(icons::ARROW_U_UP_LEFT)
                    .shortcut("Ctrl+Z"),
            );
            ui.add(
                MenuItem::new("Redo")
                    .shortcut("Ctrl+Shift+Z")
                    .disabled_because("Nothing to redo"),
            );
            menu_separator(ui);
            submenu(ui, MenuItem::new("Theme"), |ui| {
                ui.add(MenuItem::new("Dark").checked(true));
                ui.add(MenuItem::new("Light").checked(false));
            });
            ui.add(MenuItem::new("Delete").icon(icons::TRASH).danger());
        });
    });
    window.click("Edit");
    window.click("Theme");
    window.snapshot_themes("gallery_menu");
}

#[test]
fn color_picker() {
    let mut window = harness([310.0, 310.0], (), |ui, ()| {
        ColorField::new("Tint", [0.2, 0.55, 0.9, 0.8]).show(ui);
    });
    window.click("Tint");
    window.snapshot_themes("gallery_color");
}
