//! An entity that is made for one component, such as a timer to wire.

use dunlin_core::{commands::EntityCreate, spatial::TRANSFORM};
use dunlin_data::EntityId;
use serde_json::{Value as Json, json};

use super::{fit, names, selected, site};
use crate::{Context, inspector::component_title};

/// What a new component is given where its defaults are of no use. A collider fits its entity. A mover's
/// defaults are in metres, and would not show in a scene that measures in pixels.
pub(crate) fn starting_values(
    cx: &Context,
    component: &str,
    entity: Option<&EntityId>,
) -> Option<Json> {
    let component = cx.session.schema().component(component)?;
    if component.identity() == "dunlin.Mover" && !cx.documents.state()?.spot.is_3d {
        return Some(json!({ "path": [[0, 128, 0]], "speed": 128 }));
    }
    let node = cx.view()?.node(entity?)?;
    fit::collider(&node, component.identity(), &cx.session.project().assets())
}

/// Adds it where the viewport looks, and selects it.
pub(crate) fn place_part(cx: &mut Context, component: &str) -> Option<EntityId> {
    let title = component_title(cx.session.schema().component(component)?);
    let (document, parent, position) = site(cx, None, None)?;
    let name = names::free(cx.view()?, parent.as_ref(), &title);
    let transform = json!({ "translation": position.to_array() });
    let values = starting_values(cx, component, None).unwrap_or_else(|| json!({}));
    let components = [(TRANSFORM, transform), (component, values)];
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
