//! What uses a property, and deleting one in the knowledge of that.

use dunlin_core::commands::{AssetDelete, PropertyUsages, PropertyUse};
use dunlin_data::{Place, PropertyNode};

use crate::{
    Context,
    dialogs::{Confirm, Flow},
    theme::icons,
    widgets::{Choice, Dialog, Picker},
};

fn find(cx: &mut Context, node: &PropertyNode) -> Option<Vec<PropertyUse>> {
    Some(
        cx.run(PropertyUsages {
            property: node.guid.to_string(),
        })?
        .usages,
    )
}

/// The name of the entity or the property that is the user.
fn user_name(cx: &Context, usage: &PropertyUse) -> String {
    let library = cx.session.library();
    let name = match &usage.entity {
        Some(id) => library
            .view(&usage.document)
            .and_then(|view| Some(view.node(id)?.name())),
        None => library
            .properties()
            .in_file(&usage.document)
            .map(|child| child.name.as_str()),
    };
    let unnamed = || {
        usage
            .entity
            .as_ref()
            .map_or_else(|| usage.document.to_string(), ToString::to_string)
    };
    name.filter(|name| !name.is_empty())
        .map_or_else(unnamed, str::to_owned)
}

pub(super) fn show(cx: &mut Context, node: &PropertyNode) {
    let Some(usages) = find(cx, node) else {
        return;
    };
    let title = format!("What uses {}", node.name);
    cx.dialog(move |ctx: &egui::Context, cx: &mut Context| {
        let choice = |usage: &PropertyUse| {
            let icon = if usage.entity.is_some() {
                icons::CUBE
            } else {
                icons::SWATCHES
            };
            Choice::new(usage.clone(), user_name(cx, usage))
                .icon(icon)
                .detail(usage.document.as_str())
        };
        let shown = Dialog::new(&title).width(440.0).show(ctx, |ui| {
            let picker = Picker::new("Search the usages").when_empty("Nothing uses it");
            picker.show(ui, || usages.iter().map(choice).collect())
        });
        let went = shown.inner.map(
            |PropertyUse {
                 document,
                 entity,
                 component,
             }| {
                cx.reveal(
                    &document,
                    &Place {
                        entity,
                        component,
                        ..Place::default()
                    },
                );
            },
        );
        Flow::closed_if(went.is_some() || shown.dismissed)
    });
}

pub(super) fn delete(cx: &mut Context, node: &PropertyNode) {
    let (Some(file), Some(usages)) = (node.file.clone(), find(cx, node)) else {
        return;
    };
    let users = usages
        .iter()
        .map(|usage| format!("{} in {}", user_name(cx, usage), usage.document))
        .collect();
    let warning = if usages.is_empty() {
        "Nothing uses it."
    } else {
        "These use it, and lose the values that they take from it:"
    };
    let text = format!("{file} goes to the trash. {warning}");
    let confirm = Confirm::new(
        format!("Delete {}?", node.name),
        text,
        "Delete",
        move |cx| {
            cx.run(AssetDelete {
                assets: vec![file],
                force: Some(true),
            });
        },
    );
    cx.dialog(confirm.details(users).danger());
}
