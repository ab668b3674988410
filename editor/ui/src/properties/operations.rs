//! What can be done to a property, from its row, the inspector or a shortcut.

use dunlin_core::{
    Result,
    commands::{PropertyAssign, PropertyClone, PropertyCreate, PropertyRepair, PropertyReparent},
};
use dunlin_data::{AssetPath, Guid, PropertyKind, PropertyNode, PropertyRef, PropertyTree};
use egui::{Key, Ui};

use super::{select, selected, usages};
use crate::{
    Context,
    actions::{Action, Shortcut},
    dialogs::{Flow, Prompt},
    kinds,
    panels::ids,
    theme::{Tone, icons},
    widgets::{Choice, Dialog, MenuItem, Picker, menu_separator},
    words::{count, slug},
};

/// Where a property goes whose parent has no file to stand beside.
const FOLDER: &str = "properties";

/// In the stash while the name of a property is being typed in its row.
pub(super) struct Renaming(pub Guid);

struct Operation {
    id: &'static str,
    title: &'static str,
    icon: &'static str,
    shortcut: Option<Shortcut>,
    refusal: fn(&Context, &PropertyNode) -> Option<&'static str>,
    run: fn(&mut Context, &PropertyNode),
}

fn operations() -> [Operation; 7] {
    let unless_user = |_: &Context, node: &PropertyNode| {
        (node.kind != PropertyKind::User)
            .then_some("Only a user property can be changed here. Inherit from this one.")
    };
    let unless_typed = |_: &Context, node: &PropertyNode| {
        node.component.is_none().then_some("Its parent is missing")
    };
    let operation = |id, title, icon, shortcut, refusal, run| Operation {
        id,
        title,
        icon,
        shortcut,
        refusal,
        run,
    };
    [
        operation(
            "property.inherit",
            "Inherit…",
            icons::ARROW_ELBOW_DOWN_RIGHT,
            None,
            unless_typed,
            inherit,
        ),
        operation(
            "property.clone",
            "Clone…",
            icons::COPY,
            Some(Shortcut::ctrl(Key::D)),
            unless_typed,
            clone,
        ),
        operation(
            "property.assign",
            "Assign to the selection",
            icons::CUBE,
            None,
            unless_assignable,
            assign,
        ),
        operation(
            "property.usages",
            "Find usages",
            icons::MAGNIFYING_GLASS,
            None,
            |_, _| None,
            usages::show,
        ),
        operation(
            "property.repair",
            "Repair missing parent…",
            icons::WRENCH,
            None,
            unless_orphan,
            repair,
        ),
        operation(
            "property.rename",
            "Rename",
            icons::PENCIL_SIMPLE,
            Some(Shortcut::key(Key::F2)),
            unless_user,
            rename,
        ),
        operation(
            "property.delete",
            "Delete…",
            icons::TRASH,
            Some(Shortcut::key(Key::Delete)),
            unless_user,
            usages::delete,
        ),
    ]
}

fn unless_assignable(cx: &Context, _: &PropertyNode) -> Option<&'static str> {
    cx.documents
        .selection()
        .is_empty()
        .then_some("Select an entity first")
}

fn unless_orphan(cx: &Context, node: &PropertyNode) -> Option<&'static str> {
    missing_parent(cx.session.library().properties(), node)
        .is_none()
        .then_some("Its parent is not missing")
}

pub(super) fn register(cx: &mut Context) {
    for Operation {
        id,
        title,
        icon,
        shortcut,
        refusal,
        run,
    } in operations()
    {
        let act = move |cx: &mut Context| {
            selected(cx)
                .cloned()
                .into_iter()
                .for_each(|node| run(cx, &node))
        };
        let check = move |cx: &Context| match selected(cx).map(|node| refusal(cx, node)) {
            None => Err("Select a property first".to_owned()),
            Some(reason) => reason.map_or(Ok(()), |reason| Err(reason.to_owned())),
        };
        let action = Action::new(id, format!("Property: {title}"), act)
            .icon(icon)
            .needs(check)
            .in_panel(ids::PROPERTIES);
        cx.actions
            .add(shortcut.into_iter().fold(action, Action::shortcut));
    }
}

/// The menu of one property.
pub(crate) fn menu(ui: &mut Ui, cx: &mut Context, node: &PropertyNode) {
    for operation in operations() {
        let reason = (operation.refusal)(cx, node);
        match operation.id {
            "property.repair" if reason.is_some() => continue,
            "property.assign" | "property.rename" => menu_separator(ui),
            _ => {}
        }
        let keys = cx.shortcut_label(operation.id);
        let item = MenuItem::new(operation.title)
            .icon(operation.icon)
            .shortcut(keys.as_deref());
        if ui.add(item.disabled_because(reason)).clicked() {
            (operation.run)(cx, node);
        }
    }
}

/// The icon of a base property, which is that of its type.
pub(super) fn icon(cx: &Context, node: &PropertyNode) -> &'static str {
    let component = node
        .component
        .as_ref()
        .and_then(|path| cx.session.schema().component_at(path));
    component.map_or(icons::SWATCHES, kinds::of_component)
}

/// The properties that `fit`, for a picker: those in files first, each with the name of its parent.
pub(crate) fn choices<T>(
    tree: &PropertyTree,
    fits: &dyn Fn(&PropertyNode) -> bool,
    value: impl Fn(&PropertyNode) -> T,
) -> Vec<Choice<T>> {
    let mut nodes: Vec<_> = tree.all().iter().filter(|node| fits(node)).collect();
    nodes.sort_by_cached_key(|node| (node.file.is_none(), node.name.to_lowercase()));
    let choice = |node: &PropertyNode| {
        let parent = node
            .parent
            .and_then(|parent| tree.get(parent))
            .map_or("base", |parent| &parent.name);
        Choice::new(value(node), node.name.as_str())
            .icon(icons::SWATCHES)
            .detail(parent)
    };
    nodes.into_iter().map(choice).collect()
}

/// How the property's file names its parent.
pub(crate) fn stored_parent(node: &PropertyNode) -> Option<PropertyRef> {
    let record = node.record.as_ref()?;
    record
        .parent
        .map(PropertyRef::from)
        .or_else(|| record.parent_name.as_ref()?.parse().ok())
}

/// The parent that the property's file names, if no property is that.
pub(crate) fn missing_parent(tree: &PropertyTree, node: &PropertyNode) -> Option<PropertyRef> {
    stored_parent(node).filter(|parent| tree.referred(parent).is_none())
}

/// Whether the editor can make `parent` the parent of `child`.
pub(crate) fn may_adopt(tree: &PropertyTree, parent: &PropertyNode, child: &PropertyNode) -> bool {
    child.kind == PropertyKind::User && tree.ancestry(parent).all(|above| above.guid != child.guid)
}

pub(crate) fn reparent(cx: &mut Context, property: Guid, parent: &str) {
    let Some(done) = cx.run(PropertyReparent {
        property: property.to_string(),
        parent: parent.to_owned(),
    }) else {
        return;
    };
    // Undo acts on the selected property.
    select(cx, property);
    for warning in done.warnings {
        cx.toast(Tone::Warning, warning);
    }
}

/// Asks for the name of a new property, and has `create` make it in a free file of that name.
pub(crate) fn ask_name(
    cx: &mut Context,
    title: &str,
    stem: &str,
    beside: Option<&AssetPath>,
    create: impl Fn(&mut Context, AssetPath, String) -> Result + 'static,
) {
    let tree = cx.session.library().properties();
    let suggestion = numbered(stem)
        .find(|name| tree.named(name).next().is_none())
        .unwrap_or_default();
    let folder = match beside {
        Some(file) => file
            .parent()
            .map(|folder| format!("{folder}/"))
            .unwrap_or_default(),
        None => format!("{FOLDER}/"),
    };
    cx.dialog(Prompt::new(
        title,
        "Name",
        suggestion,
        "Create",
        move |cx, name| {
            let stem: String = slug(name).chars().take(60).collect();
            let stem = if stem.is_empty() { "property" } else { &stem };
            let files = numbered(stem)
                .map_while(|stem| format!("{folder}{stem}.prop.ron").parse::<AssetPath>().ok());
            let is_free = |file: &AssetPath| {
                cx.session.assets().spelling(file).is_none() && cx.session.document(file).is_none()
            };
            let file = files
                .into_iter()
                .find(is_free)
                .ok_or("No file can have that name")?;
            create(cx, file, name.to_owned()).map_err(|problem| problem.message)
        },
    ));
}

fn numbered(stem: &str) -> impl Iterator<Item = String> {
    [stem.to_owned()]
        .into_iter()
        .chain((2..).map(move |number| format!("{stem}_{number}")))
}

pub(crate) fn inherit(cx: &mut Context, parent: &PropertyNode) {
    let (guid, title) = (
        parent.guid.to_string(),
        format!("Inherit from {}", parent.name),
    );
    let stem = slug(&crate::inspector::words(&parent.name));
    ask_name(
        cx,
        &title,
        &stem,
        parent.file.as_ref(),
        move |cx, file, name| {
            let made = cx.session.run(PropertyCreate {
                file,
                name,
                parent: guid.clone(),
            })?;
            select(cx, made.guid);
            Ok(())
        },
    );
}

fn clone(cx: &mut Context, original: &PropertyNode) {
    let (guid, title) = (
        original.guid.to_string(),
        format!("Clone {}", original.name),
    );
    ask_name(
        cx,
        &title,
        &original.name,
        original.file.as_ref(),
        move |cx, file, name| {
            let made = cx.session.run(PropertyClone {
                property: guid.clone(),
                file,
                name,
            })?;
            select(cx, made.guid);
            Ok(())
        },
    );
}

fn assign(cx: &mut Context, node: &PropertyNode) {
    let Some(document) = cx.documents.active().cloned() else {
        return;
    };
    let entities = cx.documents.selection().to_vec();
    if cx
        .run(PropertyAssign {
            document,
            entities,
            property: node.guid.to_string(),
        })
        .is_some()
    {
        cx.documents.inspect(crate::context::Subject::Entities);
    }
}

fn rename(cx: &mut Context, node: &PropertyNode) {
    cx.stash.insert(Renaming(node.guid));
    cx.show_panel(ids::PROPERTIES);
}

/// Asks which property takes the place of a missing parent, for all of its children at once.
pub(crate) fn repair(cx: &mut Context, orphan: &PropertyNode) {
    let Some(missing) = missing_parent(cx.session.library().properties(), orphan) else {
        return;
    };
    cx.dialog(move |ctx: &egui::Context, cx: &mut Context| {
        let tree = cx.session.library().properties();
        let shown = Dialog::new("Repair a missing property").show(ctx, |ui| {
            ui.label("Choose the property that takes its place. Every property that inherits from it, and every entity that it is assigned to, will follow.");
            let candidates = || choices(tree, &|node| node.component.is_some(), |node| node.guid);
            Picker::new("Search for a property").rows(8).show(ui, candidates)
        });
        let repaired = shown.inner.and_then(|parent| cx.run(PropertyRepair { missing: missing.clone(), property: parent.to_string() }));
        if let Some(repaired) = &repaired {
            cx.toast(Tone::Success, format!("Repaired {}", count(repaired.documents.len(), "file")));
        }
        Flow::closed_if(repaired.is_some() || shown.dismissed)
    });
}
