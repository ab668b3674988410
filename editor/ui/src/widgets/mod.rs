//! The controls that every panel is made of. They know nothing of documents or commands.
//!
//! Buttons, menu items and inputs are [`egui::Widget`]s, for `ui.add`. Rows and value editors have a
//! `show` that returns more than a response. Each takes a label, which is its accessible name.

mod button;
mod dialog;
mod feedback;
mod fields;
mod fuzzy;
mod input;
mod list_row;
mod menu;
pub(crate) mod paint;
mod picker;
mod property_row;
mod section;
mod segmented;
mod toasts;
mod tooltip;

pub use button::{Button, IconButton};
pub use dialog::{Dialog, DialogResponse, dialog_buttons};
pub use feedback::{Progress, caption, empty_state, notice};
pub use fields::{
    Checkbox, ColorField, Dropdown, Edit, Edited, NumberField, PickerField, Scalar, TextField,
    VectorField,
};
pub(crate) use fuzzy::Fuzzy;
pub use input::{SearchField, TextInput};
pub use list_row::{DropPlace, ListRow, RowIcon, RowResponse};
pub use menu::{MenuItem, menu_separator, submenu};
pub use picker::{Choice, Picker};
pub use property_row::{Mark, PropertyResponse, PropertyRow};
pub use section::{SectionHeader, SectionResponse, toolbar};
pub use segmented::{Segment, segmented};
pub use toasts::Toasts;
pub(crate) use tooltip::{drag_label, tooltip};
