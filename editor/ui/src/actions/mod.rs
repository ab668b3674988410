//! What the user can ask for. Menus, the toolbar, shortcuts and the palette all read one registry.

mod action;
mod clipboard;
mod closing;
mod edit;
mod entity_menu;
mod file;
mod help;
pub(crate) mod needs;
mod prefab;
mod registry;
mod shortcut;
mod window;

pub use action::Action;
pub(crate) use clipboard::Clipboard;
pub(crate) use closing::close_documents;
pub(crate) use entity_menu::entity_menu;
pub(crate) use file::{ask_for_file_name, ask_for_scene_name, save_all};
pub(crate) use prefab::ask_for_variant;
pub use registry::Actions;
pub use shortcut::Shortcut;

use dunlin_data::{AssetPath, EntityId};

use crate::Context;

pub(crate) fn register(cx: &mut Context) {
    let groups = [
        file::actions(),
        closing::actions(),
        edit::history(),
        clipboard::actions(),
        edit::actions(),
        prefab::actions(),
        window::actions(),
        help::actions(),
    ];
    for action in groups.into_iter().flatten() {
        cx.actions.add(action);
    }
}

/// The active scene and what is selected in it, as commands take them.
fn selected(cx: &Context) -> Option<(AssetPath, Vec<EntityId>)> {
    let document = cx.documents.active()?.clone();
    Some((document, cx.documents.selection().to_vec()))
}

/// The body of an action that works on the selection.
fn on_selection(run: impl Fn(&mut Context, AssetPath, Vec<EntityId>)) -> impl Fn(&mut Context) {
    move |cx| {
        if let Some((document, entities)) = selected(cx) {
            run(cx, document, entities);
        }
    }
}
