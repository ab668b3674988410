//! Extensions' widgets in the inspector.

use std::{collections::HashMap, rc::Rc};

use dunlin_core::extensions::message::{Inspected, Target};
use dunlin_data::{
    FieldPath, Value,
    schema::{Schema, Type, short_name},
};
use egui::{Id, Ui};

use super::{
    Part,
    cached::{Moment, moment},
    tree::{self, Answer},
};
use crate::{Context, inspector::selection_field, theme::Tone, widgets::notice};

/// The inspectors of the running extensions, and their answers.
#[derive(Default)]
pub(super) struct Inspectors {
    all: Vec<(Part, Target)>,
    answers: HashMap<Id, Rc<Answer>>,
    answered_at: Moment,
    /// A field's widget is being drawn. It may hold the usual row of that same field.
    in_field: bool,
}

impl Inspectors {
    pub fn add(&mut self, part: Part, target: Target) {
        self.all.push((part, target));
    }
}

/// A component of the selected entities, or one field of it, as the first of them has it.
pub(crate) struct Shown<'a> {
    pub component: &'a str,
    pub field: &'a FieldPath,
    pub ty: &'a Type,
    pub value: &'a Value,
}

/// Draws a component: its `own` rows or what replaces them, and then what extensions add.
pub(crate) fn component(
    ui: &mut Ui,
    cx: &mut Context,
    shown: &Shown<'_>,
    own: impl FnOnce(&mut Ui, &mut Context),
) {
    let is_it = |schema: &Schema, name: &str| {
        schema
            .component(name)
            .is_some_and(|it| it.name() == shown.component)
    };
    let replacing = matching(
        cx,
        |schema, target| matches!(target, Target::Replace(name) if is_it(schema, name)),
    );
    // A replacement that fails must not take the component's fields away.
    if !replacing
        .last()
        .is_some_and(|part| show(ui, cx, part, shown))
    {
        own(ui, cx);
    }
    for part in matching(
        cx,
        |schema, target| matches!(target, Target::After(name) if is_it(schema, name)),
    ) {
        show(ui, cx, &part, shown);
    }
}

/// Draws the widget that an extension has for a field's type, and says whether there is one.
pub(crate) fn field(ui: &mut Ui, cx: &mut Context, shown: &Shown<'_>) -> bool {
    let is_it = |_: &Schema, target: &Target| match (target, shown.ty) {
        (Target::FieldType(name), Type::Named(path) | Type::Opaque(path)) => {
            name == path || *name == short_name(path)
        }
        _ => false,
    };
    let Some(part) = matching(cx, is_it).pop() else {
        return false;
    };
    if std::mem::replace(&mut cx.stash.entry::<Inspectors>().in_field, true) {
        return false;
    }
    let drawn = show(ui, cx, &part, shown);
    cx.stash.entry::<Inspectors>().in_field = false;
    drawn
}

/// In load order, so a dependent comes after what it builds on.
fn matching(cx: &Context, wanted: impl Fn(&Schema, &Target) -> bool) -> Vec<Part> {
    let all = cx
        .stash
        .get::<Inspectors>()
        .into_iter()
        .flat_map(|inspectors| &inspectors.all);
    let found = all.filter(|(_, target)| wanted(cx.session.schema(), target));
    found.map(|(part, _)| part.clone()).collect()
}

/// Returns whether the extension gave a tree.
fn show(ui: &mut Ui, cx: &mut Context, part: &Part, shown: &Shown<'_>) -> bool {
    let (id, now) = (Id::new((part, shown.component, shown.field)), moment(cx));
    let inspectors = cx.stash.entry::<Inspectors>();
    if std::mem::replace(&mut inspectors.answered_at, now) != now {
        inspectors.answers.clear();
    }
    let answer = inspectors.answers.get(&id).cloned().unwrap_or_else(|| {
        let mut subject = Inspected::default();
        let context = cx.session.extensions().context();
        subject.document = context.document.clone().unwrap_or_default();
        subject.entities.clone_from(&context.selection);
        (subject.component, subject.field) = (shown.component.to_owned(), shown.field.to_string());
        subject.value = cx.session.schema().to_json(shown.ty, shown.value);
        Rc::new(
            cx.session
                .with_extensions(|driver| driver.inspector(&part.extension, &part.name, &subject)),
        )
    });
    cx.stash
        .entry::<Inspectors>()
        .answers
        .insert(id, answer.clone());
    ui.push_id(id, |ui| tree::show(ui, cx, &part.extension, &answer));
    answer.is_ok()
}

/// The inspector's own row for a field of the selected entities.
pub(super) fn own_row(ui: &mut Ui, cx: &mut Context, component: &str, field: &str) {
    match field.parse::<FieldPath>() {
        Ok(path) if selection_field(ui, cx, component, &path) => {}
        Ok(_) => notice(
            ui,
            Tone::Info,
            &format!("Select entities that have {component}."),
            |_| (),
        ),
        Err(error) => notice(ui, Tone::Error, &error.to_string(), |_| ()),
    }
}
