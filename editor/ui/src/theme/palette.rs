//! The colours, named by what they mean.

use egui::{Color32, Theme};

use super::icons;

/// Every colour of one theme.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Palette {
    /// Behind the panels: bars, tab strips and the gaps between panels.
    pub backdrop: Color32,
    /// A panel.
    pub surface: Color32,
    /// A section header, or a card on a panel.
    pub header: Color32,
    /// What floats: menus, popups, dialogs and toasts.
    pub raised: Color32,
    /// A value editor.
    pub field: Color32,
    /// A value editor under the pointer.
    pub field_hovered: Color32,
    /// A field that is being typed in, and code.
    pub sunken: Color32,
    /// A plain button.
    pub button: Color32,
    /// A plain button under the pointer.
    pub button_hovered: Color32,
    /// Laid over a row or an icon under the pointer.
    pub hovered: Color32,
    /// Laid over a row or an icon that is held down.
    pub pressed: Color32,
    /// Separators and the outlines of popups.
    pub border: Color32,
    /// An outline that has to be seen, such as an empty checkbox's.
    pub border_strong: Color32,
    /// Values and names.
    pub text: Color32,
    /// Titles, and the selected row.
    pub text_strong: Color32,
    /// Labels and icons.
    pub text_weak: Color32,
    /// Hints, units and what is switched off.
    pub text_faint: Color32,
    /// The main action, and what is switched on.
    pub accent: Color32,
    /// The main action under the pointer.
    pub accent_hovered: Color32,
    /// The accent as text, an icon or a thin line.
    pub accent_text: Color32,
    /// Text on the accent or on a dangerous button.
    pub on_accent: Color32,
    /// Behind a selected row, selected text and a slider's filled part.
    pub selected: Color32,
    /// A value that is set here in place of an inherited one.
    pub overridden: Color32,
    /// Prefabs and their instances.
    pub prefab: Color32,
    /// Properties.
    pub property: Color32,
    /// Something worked.
    pub success: Color32,
    /// Something needs a look.
    pub warning: Color32,
    /// Something failed.
    pub error: Color32,
    /// A button that destroys something.
    pub danger: Color32,
    /// Behind a scene or a graph.
    pub canvas: Color32,
    /// Around what is selected in a scene.
    pub outline: Color32,
    /// Under what floats, and over what a dialog blocks.
    pub shadow: Color32,
    /// The X, Y, Z and W axes.
    pub axes: [Color32; 4],
}

const fn rgb(hex: u32) -> Color32 {
    let [_, r, g, b] = hex.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

static DARK: Palette = Palette {
    backdrop: rgb(0x0d0e11),
    surface: rgb(0x17181c),
    header: rgb(0x1f2126),
    raised: rgb(0x1d1f24),
    field: rgb(0x272a31),
    field_hovered: rgb(0x31353d),
    sunken: rgb(0x101114),
    button: rgb(0x30343c),
    button_hovered: rgb(0x3c414b),
    hovered: Color32::from_rgba_premultiplied(14, 14, 14, 14),
    pressed: Color32::from_rgba_premultiplied(26, 26, 26, 26),
    border: rgb(0x2e3139),
    border_strong: rgb(0x4d525e),
    text: rgb(0xd9dce3),
    text_strong: rgb(0xf5f6f8),
    text_weak: rgb(0x9fa5b2),
    text_faint: rgb(0x757b89),
    accent: rgb(0x3570e0),
    accent_hovered: rgb(0x4a82ec),
    accent_text: rgb(0x7aaaff),
    on_accent: rgb(0xffffff),
    selected: rgb(0x243c6b),
    overridden: rgb(0xf2a65a),
    prefab: rgb(0x6cc6f0),
    property: rgb(0xbd9cf7),
    success: rgb(0x62c98a),
    warning: rgb(0xecc552),
    error: rgb(0xf7797d),
    danger: rgb(0xc4393f),
    canvas: rgb(0x212329),
    outline: rgb(0xffa53d),
    shadow: Color32::from_black_alpha(120),
    axes: [rgb(0xf0616d), rgb(0x7fc951), rgb(0x5a9cf8), rgb(0xa9aebb)],
};

static LIGHT: Palette = Palette {
    backdrop: rgb(0xdfe1e6),
    surface: rgb(0xf6f7f9),
    header: rgb(0xe9ebef),
    raised: rgb(0xfdfdfe),
    field: rgb(0xe6e8ed),
    field_hovered: rgb(0xdcdfe6),
    sunken: rgb(0xffffff),
    button: rgb(0xdcdfe6),
    button_hovered: rgb(0xcfd3dc),
    hovered: Color32::from_black_alpha(14),
    pressed: Color32::from_black_alpha(28),
    border: rgb(0xd0d3db),
    border_strong: rgb(0xa6abb8),
    text: rgb(0x23262d),
    text_strong: rgb(0x0c0e12),
    text_weak: rgb(0x555b68),
    text_faint: rgb(0x7c8290),
    accent: rgb(0x2b66d9),
    accent_hovered: rgb(0x1f56c2),
    accent_text: rgb(0x1f58c7),
    on_accent: rgb(0xffffff),
    selected: rgb(0xc6d9fb),
    overridden: rgb(0xb85c00),
    prefab: rgb(0x0b74a5),
    property: rgb(0x7443c9),
    success: rgb(0x1a7f45),
    warning: rgb(0xa16207),
    error: rgb(0xc62a32),
    danger: rgb(0xc9343b),
    canvas: rgb(0xcdd0d7),
    outline: rgb(0xe87400),
    shadow: Color32::from_black_alpha(48),
    axes: [rgb(0xd6303f), rgb(0x3c8f17), rgb(0x2469d9), rgb(0x6b7180)],
};

impl Palette {
    /// The colours of `theme`.
    pub fn of(theme: Theme) -> &'static Self {
        match theme {
            Theme::Dark => &DARK,
            Theme::Light => &LIGHT,
        }
    }

    /// The colour of a message in `tone`.
    pub fn tone(&self, tone: Tone) -> Color32 {
        match tone {
            Tone::Info => self.accent_text,
            Tone::Success => self.success,
            Tone::Warning => self.warning,
            Tone::Error => self.error,
        }
    }
}

/// What kind of news a message brings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tone {
    /// Neither good nor bad.
    Info,
    /// Something worked.
    Success,
    /// Something needs a look.
    Warning,
    /// Something failed.
    Error,
}

impl Tone {
    /// The icon that tells the tone to someone who cannot tell the colours apart.
    pub fn icon(self) -> &'static str {
        match self {
            Self::Info => icons::INFO,
            Self::Success => icons::CHECK_CIRCLE,
            Self::Warning => icons::WARNING,
            Self::Error => icons::X_CIRCLE,
        }
    }
}
