//! Joins the value editor to the project: references, override marks and each row's menu.

use dunlin_data::{
    FieldPath, Value,
    schema::{Field, Schema, Type},
};
use egui::{Align, Ui};

use super::{
    Change, Reveal, ValueEditor, clipboard, gesture, references,
    sheet::{Sheet, Source},
    target::{Entities, Owner},
    value::{Host, Reference, Standing, StandingMark},
};
use crate::{
    Context,
    context::Subject,
    extensions::inspector::{self as extended, Shown},
    theme::{Tone, icons, palette},
    widgets::{Edit, MenuItem, PropertyResponse, menu_separator, paint},
};

struct Fields<'a> {
    cx: &'a mut Context,
    sheet: Option<&'a Sheet>,
    reveal: Option<&'a Reveal>,
}

pub(super) fn is_flat(cx: &Context) -> bool {
    cx.documents.state().is_some_and(|state| !state.spot.is_3d)
}

/// Draws the rows of a value that is in no document and has a schema of its own, with pickers for the
/// project's assets, entities and properties.
pub(crate) fn foreign_field(
    ui: &mut Ui,
    cx: &mut Context,
    schema: &Schema,
    field: &Field,
    value: &Value,
) -> Option<Edit<Change>> {
    let editor = ValueEditor::new(schema).flat(is_flat(cx));
    editor.show_field(
        ui,
        &mut Fields {
            cx,
            sheet: None,
            reveal: None,
        },
        field,
        value,
    )
}

/// Draws one field of the selected entities as the inspector does, and carries out its edits.
/// Returns false, having drawn nothing, unless they all have the component.
pub(crate) fn selection_field(
    ui: &mut Ui,
    cx: &mut Context,
    component: &str,
    field: &FieldPath,
) -> bool {
    let Some(document) = cx.documents.active().cloned() else {
        return false;
    };
    let entities = Entities {
        document,
        ids: cx.documents.selection().to_vec().into(),
    };
    let wanted = cx
        .session
        .schema()
        .component(component)
        .map(|component| &component.path);
    let (sheets, _) = Sheet::shared(cx.session.library(), &entities);
    let sheet = sheets
        .iter()
        .find(|sheet| Some(&sheet.component.path) == wanted);
    sheet
        .map(|sheet| ui.push_id(component, |ui| show(ui, cx, sheet, field, None)))
        .is_some()
}

/// Draws a component of the selected entities, with what extensions add to it or put in its place.
pub(super) fn show_extended(ui: &mut Ui, cx: &mut Context, sheet: &Sheet, reveal: Option<&Reveal>) {
    let field = &FieldPath::default();
    let shown = Shown {
        component: sheet.component.name(),
        field,
        ty: sheet.component.ty(),
        value: sheet.value(),
    };
    extended::component(ui, cx, &shown, |ui, cx| show(ui, cx, sheet, field, reveal));
}

/// Draws the rows of a sheet from `root` down, and carries out their edits.
pub(super) fn show(
    ui: &mut Ui,
    cx: &mut Context,
    sheet: &Sheet,
    root: &FieldPath,
    reveal: Option<&Reveal>,
) {
    let schema = cx.session.schema().clone();
    let editor = ValueEditor::new(&schema)
        .flat(is_flat(cx))
        .read_only(sheet.read_only)
        .role(sheet.component.role);
    let mut host = Fields {
        cx,
        sheet: Some(sheet),
        reveal,
    };
    if let Some(edit) = editor.show(
        ui,
        &mut host,
        sheet.component.ty(),
        sheet.values.values(),
        root,
    ) {
        gesture::perform(cx, &sheet.target, edit);
    }
}

impl Source {
    fn describe(&self) -> String {
        match self {
            Self::Required(by) => format!("what {by} requires"),
            Self::Property(_, name) => format!("the property {name}"),
            Self::Prefab(prefab) => format!("the prefab {}", prefab.stem()),
        }
    }

    fn visit(&self, cx: &mut Context) {
        match self {
            Self::Required(_) => {}
            Self::Property(guid, _) => cx.documents.inspect(Subject::Property(*guid)),
            Self::Prefab(prefab) => drop(cx.open(prefab)),
        }
    }
}

impl Host for Fields<'_> {
    fn reference(&mut self, ui: &mut Ui, reference: &Reference<'_>) -> Option<Value> {
        let in_property = self
            .sheet
            .is_some_and(|sheet| matches!(sheet.target.owner, Owner::Property(_)));
        references::show(ui, self.cx, reference, !in_property)
    }

    fn pick_key(&mut self, ui: &mut Ui, path: &FieldPath) -> Option<Value> {
        super::helpers::pick_key(ui, self.cx, self.sheet?, path)
    }

    fn replace_row(&mut self, ui: &mut Ui, field: &FieldPath, ty: &Type, value: &Value) -> bool {
        let sheet = self.sheet.filter(|sheet| sheet.target.entities().is_some());
        sheet.is_some_and(|sheet| {
            let component = sheet.component.name();
            extended::field(
                ui,
                self.cx,
                &Shown {
                    component,
                    field,
                    ty,
                    value,
                },
            )
        })
    }

    fn refuse(&mut self, reason: String) {
        self.cx.toast(Tone::Warning, reason);
    }

    fn standing(&self, ui: &Ui, path: &FieldPath) -> Standing {
        let Some(sheet) = self.sheet else {
            return Standing::default();
        };
        let (palette, source) = (palette(ui), sheet.source(path));
        let below = source.map_or_else(|| "the default".to_owned(), Source::describe);
        let mark = match source {
            _ if sheet.sets(path) && sheet.overrides => StandingMark::Overridden,
            _ if sheet.sets(path) => StandingMark::Set,
            None => StandingMark::Default,
            Some(Source::Required(_)) => {
                StandingMark::Inherited(icons::LINK_SIMPLE, palette.text_faint)
            }
            Some(Source::Property(..)) => {
                StandingMark::Inherited(icons::SWATCHES, palette.property)
            }
            Some(Source::Prefab(_)) => StandingMark::Inherited(icons::PACKAGE, palette.prefab),
        };
        let origin = if sheet.sets(path) {
            format!("Set here, over {below}")
        } else {
            format!("From {below}")
        };
        Standing { mark, origin }
    }

    fn field_row(&mut self, ui: &mut Ui, path: &FieldPath, row: &PropertyResponse<()>) {
        let (Some(sheet), cx) = (self.sheet, &mut *self.cx) else {
            return;
        };
        if let Some(reveal) = self
            .reveal
            .filter(|reveal| !path.is_empty() && reveal.place.field.starts_with(path))
        {
            paint::outline(ui, row.rect, palette(ui).accent_text);
            if reveal.fresh {
                ui.scroll_to_rect(row.rect, Some(Align::Center));
            }
        }
        match sheet.source(path) {
            _ if !row.mark_clicked => {}
            Some(source) if !sheet.sets(path) => source.visit(cx),
            _ => revert(cx, sheet, path),
        }
        row.label.context_menu(|ui| menu(ui, cx, sheet, path));
        super::ports::show(ui, cx, sheet, path, row);
    }
}

fn revert(cx: &mut Context, sheet: &Sheet, path: &FieldPath) {
    let result = sheet.target.revert(&mut cx.session, path);
    cx.report(result);
}

/// The actions on one field, or with an empty path on the whole component.
pub(super) fn menu(ui: &mut Ui, cx: &mut Context, sheet: &Sheet, path: &FieldPath) {
    let locked = sheet
        .read_only
        .then_some("This property is written by hand. Inherit from it to change values.");
    let unset = locked.or((!sheet.sets(path)).then_some("Nothing is set here"));
    let verb = if sheet.overrides { "Revert" } else { "Reset" };
    if ui
        .add(
            MenuItem::new(verb)
                .icon(icons::ARROW_COUNTER_CLOCKWISE)
                .disabled_because(unset),
        )
        .clicked()
    {
        revert(cx, sheet, path);
    }
    let added = path.is_empty() && sheet.presence == dunlin_data::resolve::Presence::Own;
    for prefab in &sheet.prefabs {
        let label = format!("Apply to prefab {}", prefab.stem());
        let item = MenuItem::new(&label)
            .icon(icons::PACKAGE)
            .disabled_because(unset.filter(|_| !added));
        if ui.add(item).clicked() {
            let result = sheet.target.apply_to_prefab(&mut cx.session, path, prefab);
            cx.report(result);
        }
    }
    if let Some((guid, name)) = &sheet.property_above {
        let label = format!("Apply to property {name}");
        if ui
            .add(
                MenuItem::new(&label)
                    .icon(icons::SWATCHES)
                    .disabled_because(unset),
            )
            .clicked()
        {
            let result = sheet.target.apply_to_property(&mut cx.session, path, *guid);
            cx.report(result);
        }
    }
    menu_separator(ui);
    clipboard::menu(ui, cx, sheet, path, locked);
}
