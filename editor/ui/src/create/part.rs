//! An entity that is made for one component, such as a timer to wire.

use dunlin_core::commands::EntityCreate;
use dunlin_data::EntityId;
use serde_json::json;

use super::{names, selected, site};
use crate::{Context, inspector::component_title};

/// Adds it where the viewport looks, and selects it.
pub(crate) fn place_part(cx: &mut Context, component: &str) -> Option<EntityId> {
    let title = component_title(cx.session.schema().component(component)?);
    let (document, parent, position) = site(cx, None, None)?;
    let name = names::free(cx.view()?, parent.as_ref(), &title);
    let transform = json!({ "translation": position.to_array() });
    let components = [("Transform", transform), (component, json!({}))];
    let create = EntityCreate {
        document,
        name,
        id: None,
        parent,
        components: Some(
            (components.into_iter())
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
        ),
    };
    let made = (cx.session).transaction(&format!("Create {title}"), |session| session.run(create));
    selected(cx, made.map(|made| made.id))
}
