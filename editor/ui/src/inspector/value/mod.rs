//! Rows of widgets for a value of any schema type: a value goes in, and an edit comes out.
//!
//! Each kind of type has a file with an `inline` part, which fills the value column of its row, and
//! perhaps `children`, the rows under it. [`kind::Kind`] chooses among them.

mod color;
mod enumeration;
mod keyed;
mod kind;
mod leaf;
mod list;
mod node;
mod number;
mod option;
mod rotation;
mod structure;

use dunlin_data::{
    FieldPath, Value,
    schema::{Field, Role, Schema, Type},
};
use egui::{Color32, Ui};

use self::{kind::Kind, node::Node};
use crate::widgets::{Edit, Mark, PropertyResponse, PropertyRow};

/// What one part of a value reports.
type Outcome = Option<Edit<Change>>;

/// A new value for one field.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    /// The field, from the root of the value.
    pub path: FieldPath,
    /// What it becomes.
    pub value: Value,
    /// Where rotations disagree, the one angle that was edited, in degrees.
    angle: Option<(usize, f32)>,
}

impl Change {
    /// Sets the field at `path` to `value`.
    pub fn new(path: FieldPath, value: Value) -> Self {
        Self {
            path,
            value,
            angle: None,
        }
    }

    /// Whether each of several things gets another value, which [`Self::over`] gives.
    pub(crate) fn differs_by_target(&self) -> bool {
        self.angle.is_some()
    }

    /// What the field becomes where it now holds `old`.
    pub(crate) fn over(&self, old: &Value) -> Value {
        let turned = self
            .angle
            .and_then(|(axis, degrees)| rotation::with_angle(old, axis, degrees));
        turned.unwrap_or_else(|| self.value.clone())
    }

    /// The whole of `value` once the change is made.
    pub fn applied(&self, schema: &Schema, ty: &Type, value: &Value) -> Value {
        match schema.field(ty, value, &self.path) {
            Ok(field) => schema.apply(ty, value, &field.set(None, &self.value)),
            Err(_) => value.clone(),
        }
    }
}

/// A field that refers to an asset, an entity or a property.
pub(crate) struct Reference<'a> {
    /// Its accessible name.
    pub label: &'a str,
    /// What it may refer to.
    pub ty: &'a Type,
    /// What it refers to now.
    pub value: &'a Value,
    /// Whether the things being edited disagree.
    pub mixed: bool,
}

/// Where the value of a field comes from, as its row shows it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Standing {
    pub mark: StandingMark,
    /// A sentence for the tooltip.
    pub origin: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum StandingMark {
    #[default]
    Default,
    Set,
    Overridden,
    Inherited(&'static str, Color32),
}

/// What a [`ValueEditor`] asks of the panel around it.
pub(crate) trait Host {
    /// Draws a reference, and returns a new value for it.
    fn reference(&mut self, ui: &mut Ui, reference: &Reference<'_>) -> Option<Value>;

    /// May draw a button that offers keys for the map at `path`, and return the one picked.
    fn pick_key(&mut self, _ui: &mut Ui, _path: &FieldPath) -> Option<Value> {
        None
    }

    /// May draw something else in place of a field's rows, and says whether it has.
    fn replace_row(&mut self, _ui: &mut Ui, _path: &FieldPath, _ty: &Type, _value: &Value) -> bool {
        false
    }

    /// Tells the user why an edit was not made.
    fn refuse(&mut self, reason: String);

    /// Where the value at `path` comes from.
    fn standing(&self, ui: &Ui, path: &FieldPath) -> Standing;

    /// Reacts to the row of a field that is inherited by itself: its mark, its context menu.
    fn field_row(&mut self, ui: &mut Ui, path: &FieldPath, row: &PropertyResponse<()>);
}

/// The rows for one value, or for several that are edited together.
#[must_use = "call show or show_field"]
pub(crate) struct ValueEditor<'a> {
    schema: &'a Schema,
    flat: bool,
    read_only: bool,
    role: Role,
    live: bool,
}

impl<'a> ValueEditor<'a> {
    /// An editor for the types of `schema`.
    pub fn new(schema: &'a Schema) -> Self {
        Self {
            schema,
            flat: false,
            read_only: false,
            role: Role::Parameter,
            live: false,
        }
    }

    /// Shows lengths in pixels, as in a 2D scene, and not in metres.
    pub fn flat(mut self, flat: bool) -> Self {
        self.flat = flat;
        self
    }

    /// Shows the value without letting it be changed.
    pub fn read_only(mut self, read_only: bool) -> Self {
        self.read_only = read_only;
        self
    }

    /// The role of the fields that declare none.
    pub fn role(mut self, role: Role) -> Self {
        self.role = role;
        self
    }

    /// For a value of the running game, whose parameters do not change.
    pub fn live(mut self) -> Self {
        self.live = true;
        self
    }

    /// Draws one row, and those under it, with the name and attributes of `field`.
    pub fn show_field(
        self,
        ui: &mut Ui,
        host: &mut dyn Host,
        field: &Field,
        value: &Value,
    ) -> Outcome {
        let mut node = Node::root(&field.ty, vec![value], self.read_only).described_by(field);
        node.id = node.id.with(&field.name);
        self.walk(ui, host, |walk, ui| walk.row(ui, &node))
    }

    /// Draws the rows from `root` down of several values, of which the first is shown where they agree.
    pub fn show(
        self,
        ui: &mut Ui,
        host: &mut dyn Host,
        ty: &Type,
        values: &[Value],
        root: &FieldPath,
    ) -> Outcome {
        let found: Vec<_> = values
            .iter()
            .map(|value| self.schema.field(ty, value, root).ok())
            .collect::<Option<_>>()?;
        let first = found.first()?;
        let mut node = Node::root(
            first.ty(),
            found.iter().map(|field| field.value()).collect(),
            self.read_only,
        );
        (node.role, node.live) = (self.role, self.live);
        if root.is_empty() {
            return self.walk(ui, host, |walk, ui| walk.contents(ui, &node));
        }
        (node.path, node.id) = (root.clone(), node.id.with(root));
        let node = first.info().into_iter().fold(node, Node::described_by);
        self.walk(ui, host, |walk, ui| walk.row(ui, &node))
    }

    fn walk(
        self,
        ui: &mut Ui,
        host: &mut dyn Host,
        show: impl FnOnce(&mut Walk<'_>, &mut Ui) -> Outcome,
    ) -> Outcome {
        let mut walk = Walk {
            schema: self.schema,
            flat: self.flat,
            host,
        };
        let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 0.0);
        let outcome = show(&mut walk, ui);
        ui.spacing_mut().item_spacing.y = gap;
        outcome
    }
}

/// One pass over a value.
struct Walk<'a> {
    schema: &'a Schema,
    flat: bool,
    host: &'a mut dyn Host,
}

impl Walk<'_> {
    /// The rows of a value that needs no row of its own if it is a struct.
    fn contents(&mut self, ui: &mut Ui, node: &Node<'_>) -> Outcome {
        match Kind::of(self.schema, node.ty) {
            Kind::Struct(_) | Kind::Tuple(_) => self.children(ui, node),
            Kind::Newtype(field) => self.contents(ui, &structure::unwrapped(node, field)?),
            _ => self.row(ui, node),
        }
    }

    /// The row of a field, and the rows under it.
    fn row(&mut self, ui: &mut Ui, node: &Node<'_>) -> Outcome {
        if !node.locked() && self.host.replace_row(ui, &node.path, node.ty, node.value()) {
            return None;
        }
        let standing = if node.sparse {
            self.host.standing(ui, &node.path)
        } else {
            Standing::default()
        };
        let mark = match standing.mark {
            StandingMark::Inherited(icon, color) => Mark::Note {
                icon,
                color,
                text: &standing.origin,
            },
            _ if node.locked() => Mark::None,
            StandingMark::Default => Mark::None,
            StandingMark::Set => Mark::Set,
            StandingMark::Overridden => Mark::Overridden,
        };
        let doc = super::names::summary(node.doc);
        let footnote = match (node.locked(), standing.origin.as_str()) {
            _ if node.role == Role::Output => "An output: the game writes it".to_owned(),
            (true, _) if node.live => "A parameter: change it in the scene".to_owned(),
            (false, origin) => origin.to_owned(),
            (true, "") => "Read-only".to_owned(),
            (true, origin) => format!("Read-only · {origin}"),
        };
        let row = PropertyRow::new(&node.label)
            .mark(mark)
            .tooltip(&doc)
            .footnote(&footnote);
        let (outcome, row) = self.row_with(ui, node, row);
        if node.sparse {
            self.host.field_row(ui, &node.path, &row);
        }
        outcome
    }

    /// As [`Self::row`], in a row that the caller has labelled and marked.
    fn row_with(
        &mut self,
        ui: &mut Ui,
        node: &Node<'_>,
        row: PropertyRow<'_>,
    ) -> (Outcome, PropertyResponse<()>) {
        let fold_id = ui.id().with((node.id, "open"));
        let open = self
            .folds(node)
            .map(|default| ui.data(|data| data.get_temp(fold_id)).unwrap_or(default));
        let mut outcome = None;
        let row = row
            .id_salt(node.id)
            .depth(node.depth)
            .fold(open)
            .show(ui, |ui| {
                if node.locked() {
                    ui.disable();
                }
                outcome = self.inline(ui, node);
            });
        // What an edit in the row adds under it should be seen.
        if row.toggled || outcome.is_some() {
            let open = outcome.is_some() || open != Some(true);
            ui.data_mut(|data| data.insert_temp(fold_id, open));
        }
        if open == Some(true) {
            outcome = outcome.or(self.children(ui, &node.indented()));
        }
        (outcome.filter(|_| !node.locked()), row)
    }
}
