//! The widget tree of a panel or an inspector. The editor draws it, in its own theme.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Action, Kind, text_setters};

/// One node of the tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Widget {
    /// What it is.
    #[serde(flatten)]
    pub control: Control,
    /// Its tooltip, or empty.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub tooltip: String,
    /// Why it cannot be used now, or empty if it can.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub disabled: String,
}

/// What a [`Widget`] is. [`Widget`]'s functions of the same names say what the fields mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant has a documented constructor")]
#[non_exhaustive]
pub enum Control {
    #[non_exhaustive]
    Text {
        text: String,
        #[serde(default)]
        style: TextStyle,
    },
    #[non_exhaustive]
    Button {
        label: String,
        action: Action,
    },
    #[non_exhaustive]
    Field {
        label: String,
        kind: Kind,
        #[serde(default)]
        value: Value,
        action: Action,
    },
    #[non_exhaustive]
    ComponentField {
        component: String,
        field: String,
    },
    #[non_exhaustive]
    List {
        items: Vec<String>,
        selected: Option<usize>,
        action: Option<Action>,
    },
    #[non_exhaustive]
    Table {
        columns: Vec<String>,
        rows: Vec<Vec<Widget>>,
    },
    #[non_exhaustive]
    Row {
        children: Vec<Widget>,
    },
    #[non_exhaustive]
    Column {
        children: Vec<Widget>,
    },
    #[non_exhaustive]
    Group {
        title: String,
        children: Vec<Widget>,
    },
    #[non_exhaustive]
    Progress {
        fraction: Option<f32>,
        #[serde(default)]
        text: String,
    },
    Separator,
    /// A widget that is newer than the editor.
    #[serde(other)]
    Unknown,
}

/// How text looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TextStyle {
    /// Stands out.
    Heading,
    /// Stands back.
    Weak,
    /// In the colour of warnings.
    Warning,
    /// In the colour of errors.
    Error,
    /// Ordinary.
    #[default]
    #[serde(other)]
    Plain,
}

impl From<Control> for Widget {
    fn from(control: Control) -> Self {
        Self {
            control,
            tooltip: String::new(),
            disabled: String::new(),
        }
    }
}

impl Widget {
    /// Plain text, which wraps.
    pub fn text(text: impl Into<String>) -> Self {
        Self::styled(text, TextStyle::Plain)
    }

    /// Text in the given style.
    pub fn styled(text: impl Into<String>, style: TextStyle) -> Self {
        let text = text.into();
        Control::Text { text, style }.into()
    }

    /// A button that runs `action`.
    pub fn button(label: impl Into<String>, action: Action) -> Self {
        let label = label.into();
        Control::Button { label, action }.into()
    }

    /// A row with the inspector's widget for `kind`. A change runs `action` with the new `$value`.
    pub fn field(
        label: impl Into<String>,
        kind: Kind,
        value: impl Into<Value>,
        action: Action,
    ) -> Self {
        Control::Field {
            label: label.into(),
            kind,
            value: value.into(),
            action,
        }
        .into()
    }

    /// The inspector's own row for a field of the selected entities, with its override mark and revert.
    pub fn component_field(component: impl Into<String>, field: impl Into<String>) -> Self {
        let (component, field) = (component.into(), field.into());
        Control::ComponentField { component, field }.into()
    }

    /// Rows of text. A click runs `action` with the row's index as `$value`.
    pub fn list(items: Vec<String>, selected: Option<usize>, action: Option<Action>) -> Self {
        Control::List {
            items,
            selected,
            action,
        }
        .into()
    }

    /// Widgets in rows, under the headings of their columns.
    pub fn table(columns: &[&str], rows: Vec<Vec<Self>>) -> Self {
        let columns = columns.iter().map(|&title| title.to_owned()).collect();
        Control::Table { columns, rows }.into()
    }

    /// Widgets side by side.
    pub fn row(children: impl IntoIterator<Item = Self>) -> Self {
        let children = children.into_iter().collect();
        Control::Row { children }.into()
    }

    /// Widgets one under another.
    pub fn column(children: impl IntoIterator<Item = Self>) -> Self {
        let children = children.into_iter().collect();
        Control::Column { children }.into()
    }

    /// Widgets under a title that folds them away.
    pub fn group(title: impl Into<String>, children: impl IntoIterator<Item = Self>) -> Self {
        let (title, children) = (title.into(), children.into_iter().collect());
        Control::Group { title, children }.into()
    }

    /// A bar that is `fraction` full, or busy if that is not known.
    pub fn progress(fraction: Option<f32>, text: impl Into<String>) -> Self {
        let text = text.into();
        Control::Progress { fraction, text }.into()
    }

    /// A dividing line.
    pub fn separator() -> Self {
        Control::Separator.into()
    }

    text_setters! {
        /// Gives it a tooltip.
        tooltip,
        /// Greys it out, and says why. Empty text leaves it usable.
        disabled,
    }
}
