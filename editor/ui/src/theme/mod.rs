//! How the editor looks: colours by meaning, sizes, fonts and icons.
//!
//! Call [`apply`] on a context, and choose dark or light with [`egui::Context::set_theme`].

mod fallback;
pub mod font;
mod palette;
mod style;

pub use egui_phosphor::regular as icons;
pub use palette::{Palette, Tone};

/// Gaps and margins, on a 4 px scale.
pub mod space {
    /// Between the parts of one control.
    pub const XS: f32 = 4.0;
    /// Between controls, and at a panel's edge.
    pub const S: f32 = 8.0;
    /// Between groups of controls.
    pub const M: f32 = 12.0;
    /// At a dialog's edge.
    pub const L: f32 = 16.0;
    /// Between the sections of a page.
    pub const XL: f32 = 24.0;
}

/// The sizes of things.
pub mod size {
    /// The height of a row, a button and a menu item.
    pub const ROW: f32 = 24.0;
    /// The height of a value editor, which leaves a gap to the one in the next row.
    pub const FIELD: f32 = 20.0;
    /// The height of a section header and a tab.
    pub const HEADER: f32 = 28.0;
    /// The height of a toolbar.
    pub const TOOLBAR: f32 = 32.0;
    /// An icon in a row or a field.
    pub const ICON: f32 = 14.0;
    /// An icon that is a button by itself.
    pub const ICON_LARGE: f32 = 16.0;
    /// One level of a tree.
    pub const INDENT: f32 = 12.0;
    /// The corners of controls.
    pub const RADIUS: u8 = 4;
    /// The corners of menus, popups and dialogs.
    pub const RADIUS_LARGE: u8 = 6;
}

/// Gives `ctx` the editor's fonts and both of its themes. Calls after the first do nothing, so it may
/// be called at the start of every frame.
pub fn apply(ctx: &egui::Context) {
    ctx.add_plugin(Look::default());
}

/// The colours that `ui` is drawn with.
pub fn palette(ui: &egui::Ui) -> &'static Palette {
    Palette::of(egui::Theme::from_dark_mode(ui.visuals().dark_mode))
}

#[derive(Default)]
struct Look {
    fonts_ready: bool,
    fallback: fallback::Fallback,
}

impl egui::Plugin for Look {
    fn debug_name(&self) -> &'static str {
        "dunlin_theme"
    }

    fn setup(&mut self, ctx: &egui::Context) {
        ctx.set_fonts(font::definitions());
        for theme in [egui::Theme::Dark, egui::Theme::Light] {
            ctx.set_style_of(theme, style::style(theme));
        }
        // What was typed in a field is committed before the click that leaves it acts.
        ctx.options_mut(|options| {
            options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
            // A click is a click however long it is held, and however slow the frame that it spans.
            options.input_options.max_click_duration = f64::INFINITY;
        });
        ctx.request_repaint();
    }

    fn on_begin_pass(&mut self, ui: &mut egui::Ui) {
        // A style may name a font only once it is loaded, which is in the pass after `setup`.
        if !std::mem::replace(&mut self.fonts_ready, true) {
            let heading = font::heading(ui.ctx());
            ui.ctx().all_styles_mut(|style| {
                let styles = &mut style.text_styles;
                styles.insert(egui::TextStyle::Heading, heading.clone());
            });
        }
    }

    fn output_hook(&mut self, ctx: &egui::Context, output: &mut egui::FullOutput) {
        if self.fonts_ready {
            self.fallback.cover(ctx, &output.shapes);
        }
    }
}
