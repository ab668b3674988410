//! Value editors. Each takes a value and never changes it: it reports an [`Edit`] instead.
//!
//! Each fills the available width, can show that several things disagree (`mixed`), and is told from
//! the others in its `Ui` by its label.

mod arithmetic;
mod checkbox;
mod color;
mod dropdown;
mod number;
mod scalar;
mod text;
pub(super) mod typing;
mod vector;

pub use checkbox::Checkbox;
pub use color::ColorField;
pub use dropdown::{Dropdown, PickerField};
use egui::{Color32, Rect, Response, Ui, vec2};
pub use number::NumberField;
pub use scalar::Scalar;
pub use text::TextField;
pub use vector::VectorField;

use crate::theme::{palette, size};

/// What stands in for values that disagree.
const MIXED: &str = "—";
/// From the edge of a field to its text.
const PADDING: f32 = 6.0;

/// One step of an edit. Any number of `Changing` end in one `Committed` or `Cancelled`, and together
/// they are one undo step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit<T> {
    /// A drag has reached this value and goes on.
    Changing(T),
    /// The edit is over, with this value.
    Committed(T),
    /// The edit is over, and the value goes back to what it was.
    Cancelled,
}

impl<T> Edit<T> {
    /// The same step with another value.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Edit<U> {
        match self {
            Self::Changing(value) => Edit::Changing(convert(value)),
            Self::Committed(value) => Edit::Committed(convert(value)),
            Self::Cancelled => Edit::Cancelled,
        }
    }

    /// The value, unless the edit was cancelled.
    pub fn value(self) -> Option<T> {
        match self {
            Self::Changing(value) | Self::Committed(value) => Some(value),
            Self::Cancelled => None,
        }
    }
}

/// What a value editor returns.
pub struct Edited<T> {
    /// The editor's area.
    pub response: Response,
    /// What the user did in this frame.
    pub edit: Option<Edit<T>>,
}

impl<T> Edited<T> {
    /// The new value, in the frame in which an edit is committed.
    pub fn committed(self) -> Option<T> {
        match self.edit {
            Some(Edit::Committed(value)) => Some(value),
            _ => None,
        }
    }

    /// The new value in every frame of an edit, for settings that have no undo.
    pub fn value(self) -> Option<T> {
        self.edit?.value()
    }
}

fn allocate(ui: &mut Ui, width: Option<f32>) -> Rect {
    let width = width.unwrap_or_else(|| ui.available_width());
    ui.allocate_space(vec2(width.max(size::FIELD), size::FIELD))
        .1
}

pub(super) fn field_fill(ui: &Ui, hovered: bool) -> Color32 {
    let palette = palette(ui);
    if hovered && ui.is_enabled() {
        palette.field_hovered
    } else {
        palette.field
    }
}
