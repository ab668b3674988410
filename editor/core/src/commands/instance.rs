//! Placing instances of prefabs, and working on their overrides.

use dunlin_data::{
    AssetKind, AssetPath, Diagnostic, Entity, EntityId, FieldPath, Layer, SmolStr, resolve::View,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::{Created, Warnings};
use crate::{
    Command, Done, Effect, Result, Session,
    edit::{Fragment, IdMap},
};

/// Places an instance of a prefab. It has the given id, and an entity inside it is `id/inner`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PrefabInstantiate {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// A scene with one root.
    pub prefab: AssetPath,
    /// The instance's id. A random one if this is left out.
    pub id: Option<EntityId>,
    /// The entity that it goes under.
    pub parent: Option<EntityId>,
    /// Fields to override on its root: `{"Transform": {"translation": [1, 2, 0]}}`.
    pub components: Option<Map<String, Json>>,
}

impl Command for PrefabInstantiate {
    const NAME: &str = "prefab.instantiate";
    const TITLE: &str = "Place prefab";
    type Output = Created;

    fn run(self, session: &mut Session) -> Result<Created> {
        let parent = session.target(&self.document, self.parent.as_ref())?;
        let id = session.new_id(&self.document, self.id)?;
        let mut entity = Entity::default();
        entity.prefab = Some(self.prefab.clone());
        session.open_prefab(&self.document, &self.prefab)?;
        let limits = session.guard_limits(&self.document)?;
        session.place(&self.document, &id, entity, parent.as_ref(), None)?;
        session.check_instances(&self.document, &self.prefab)?;
        limits.check(session)?;
        for (name, value) in self.components.iter().flatten() {
            session.add_component(&self.document, &id, name, Some(value))?;
        }
        Ok(Created { id })
    }
}

impl Session {
    fn open_prefab(&mut self, document: &AssetPath, prefab: &AssetPath) -> Result {
        if prefab.kind() != AssetKind::Scene {
            return Err(Diagnostic::error(
                "not_a_prefab",
                format!("{prefab} is not a prefab: its name must end in .scene.ron"),
            ));
        }
        self.open_document(prefab)?;
        self.library()
            .prefab_cycle(document, prefab)
            .map_or(Ok(()), Err)
    }

    fn check_instances(&self, document: &AssetPath, prefab: &AssetPath) -> Result {
        let (view, inner) = (self.view(document)?, self.view(prefab)?);
        view.prefab_fault(prefab)
            .or_else(|| view.expansion_fault())
            .or_else(|| inner.past_limit())
            .or_else(|| Some(inner.depth_faults().next()?.in_asset(prefab)))
            .map_or(Ok(()), Err)
    }
}

pub(super) fn stored_instance<'a>(view: View<'a>, id: &EntityId) -> Result<&'a Entity> {
    let entity = view.entity(id).filter(|entity| entity.prefab.is_some());
    entity.ok_or_else(|| {
        Diagnostic::error(
            "not_an_instance",
            format!("\"{id}\" is not an instance that {} places", view.path()),
        )
    })
}

/// Gives instances another prefab; on a variant's root, that changes its base. Overrides go to the entity with the same id, or else the same name and place. The rest are kept as orphans.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PrefabReplace {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
    /// The new prefab.
    pub prefab: AssetPath,
}

impl Command for PrefabReplace {
    const NAME: &str = "prefab.replace";
    const TITLE: &str = "Replace prefab";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let ids = session.targets(&self.document, &self.entities)?;
        session.open_prefab(&self.document, &self.prefab)?;
        let limits = session.guard_limits(&self.document)?;
        for id in &ids {
            stored_instance(session.view(&self.document)?, id)?;
        }
        session.keeping_clones(&self.document, &ids, |session| {
            session.replace_prefab(&self.document, &ids, &self.prefab)
        })?;
        session.check_instances(&self.document, &self.prefab)?;
        limits.check(session).map(|()| Done {})
    }
}

/// Turns instances into the scene's own entities. The instances that are nested in them stay instances.
/// In a prefab, the scenes that use it follow in the same undo step.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PrefabUnpack {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
}

impl Command for PrefabUnpack {
    const NAME: &str = "prefab.unpack";
    const TITLE: &str = "Unpack prefab";
    type Output = Warnings;

    fn run(self, session: &mut Session) -> Result<Warnings> {
        let (document, mut warnings) = (&self.document, Vec::new());
        let instances = session.targets(document, &self.entities)?;
        let (users, mut moved) = (session.users_of(document)?, IdMap::default());
        for id in instances {
            let view = session.view(document)?;
            let instance = stored_instance(view, &id)?;
            let node = view.require(&id)?;
            let Some(prefab) = node.frames().get(1) else {
                let fault = instance
                    .prefab
                    .as_ref()
                    .and_then(|prefab| view.prefab_fault(prefab))
                    .or_else(|| view.past_limit());
                return Err(fault.unwrap_or_else(|| {
                    Diagnostic::error(
                        "missing_prefab",
                        format!("the prefab of \"{id}\" cannot be used"),
                    )
                }));
            };
            let orphans = instance
                .overrides
                .keys()
                .map(|inner| id.join(inner))
                .filter(|inner| view.canonical(inner).is_none());
            warnings.extend(
                orphans.map(|orphan| format!("the orphaned override of \"{orphan}\" was dropped")),
            );
            let mut parts = Fragment::default();
            for inner in prefab.view.walk(None).filter(|inner| !inner.is_inner()) {
                let outer = node.id_from_frame(1, &inner);
                // Two branches that unpack one instance make the same entities, which then merge.
                let new = EntityId::derived(&[outer.as_str(), prefab.view.path().as_str()]);
                let new = match view.scene().get(&new) {
                    _ if outer == id => id.clone(),
                    Some(_) => EntityId::random(),
                    None => new,
                };
                parts.lift(view, &outer, 1, new);
            }
            for (_, root) in parts.entities.iter_mut().filter(|(part, _)| *part == id) {
                (root.parent, root.order) = (instance.parent.clone(), instance.order.clone());
            }
            let ids = parts.ids.clone();
            session.insert(document, parts)?;
            session.redirect(document, &|old| ids.0.get(old).cloned().map(Some))?;
            moved.0.extend(ids.0);
        }
        session.follow(users, &moved)?;
        Ok(Warnings::logged(warnings))
    }
}

/// Lists all that an instance sets differently from its prefab.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PrefabOverrides {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The instance, or an entity inside it.
    pub entity: EntityId,
}

/// The result of [`PrefabOverrides`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Overrides {
    /// Those of the root, and then of each entity inside it.
    pub overrides: Vec<Override>,
}

/// One way in which an instance differs from its prefab.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Override {
    /// The entity.
    pub entity: EntityId,
    /// `name`, `enabled`, `field`, `property`, `connection`, `added_component`, `removed_component` or `added_child`.
    pub kind: &'static str,
    /// The component, where the kind has one.
    pub component: Option<SmolStr>,
    /// The field, where the kind has one.
    pub field: Option<FieldPath>,
    /// Whether the entity is no longer in the prefab.
    pub orphan: bool,
}

impl Command for PrefabOverrides {
    const NAME: &str = "prefab.overrides";
    const TITLE: &str = "List overrides";
    const EFFECT: Effect = Effect::Query;
    type Output = Overrides;

    fn run(self, session: &mut Session) -> Result<Overrides> {
        let view = session.scene(&self.document)?;
        let id = self.entity.split().0;
        let mut overrides = Vec::new();
        for (inner, layer) in stored_instance(view, &id)?.layers() {
            list_overrides(
                view,
                inner.map_or_else(|| id.clone(), |inner| id.join(inner)),
                layer,
                &mut overrides,
            );
        }
        let parents = [id.clone()].into_iter().chain(view.inside(&id));
        let added = parents
            .flat_map(|parent| view.children(Some(&parent)))
            .filter(|child| !child.is_inner());
        overrides.extend(added.map(|entity| Override {
            entity,
            kind: "added_child",
            component: None,
            field: None,
            orphan: false,
        }));
        Ok(Overrides { overrides })
    }
}

fn list_overrides(view: View<'_>, entity: EntityId, layer: &Layer, found: &mut Vec<Override>) {
    let (library, node) = (view.library(), view.node(&entity));
    let known = |name: &SmolStr| {
        library
            .usable_type(&view.scene().header, name)
            .map(|(component, _)| component)
    };
    let mut note = |kind, name: Option<&SmolStr>, field| {
        let component = name.map(|name| {
            known(name)
                .map_or(name, |component| component.name())
                .clone()
        });
        found.push(Override {
            entity: entity.clone(),
            kind,
            component,
            field,
            orphan: node.is_none(),
        });
    };
    layer.name.iter().for_each(|_| note("name", None, None));
    layer
        .enabled
        .iter()
        .for_each(|_| note("enabled", None, None));
    layer
        .removed
        .iter()
        .for_each(|name| note("removed_component", Some(name), None));
    layer
        .properties
        .keys()
        .for_each(|name| note("property", Some(name), None));
    layer.connections.keys().for_each(|input| {
        note(
            "connection",
            Some(&input.component),
            Some(input.field.clone()),
        )
    });
    for (name, stored) in layer.components.iter() {
        let slot = known(name)
            .zip(node.as_ref())
            .and_then(|(component, node)| node.component(component));
        match (known(name), &slot) {
            (_, Some(slot))
                if slot.presence() == dunlin_data::resolve::Presence::Own
                    && slot.required_by().is_none() =>
            {
                note("added_component", Some(name), None)
            }
            (Some(component), _) => {
                let patch = slot
                    .as_ref()
                    .and_then(|slot| slot.patch(0))
                    .unwrap_or(stored);
                library
                    .schema()
                    .set_fields(component.ty(), patch)
                    .into_iter()
                    .for_each(|field| note("field", Some(name), Some(field)));
            }
            (None, _) => note("field", Some(name), Some(FieldPath::default())),
        }
    }
}

/// Drops overrides. For an instance that is all of them but its root's name and transform; for an
/// entity inside one, or an orphan, it is that entity's. Painted tiles go too, and added children stay.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PrefabRevert {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
    /// Drops only the entity's own overrides of this kind: `name`, `enabled` or `removed_component`.
    #[schemars(extend("enum" = ["name", "enabled", "removed_component", null]))]
    pub only: Option<String>,
}

impl Command for PrefabRevert {
    const NAME: &str = "prefab.revert";
    const TITLE: &str = "Revert overrides";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session.targets(&self.document, &[])?;
        session.keeping_clones(&self.document, &self.entities, |session| {
            self.revert(session)
        })
    }
}

impl PrefabRevert {
    fn revert(&self, session: &mut Session) -> Result<Done> {
        let (document, schema) = (&self.document, session.schema().clone());
        for id in &self.entities {
            let view = session.view(document)?;
            let id = view.canonical(id).unwrap_or_else(|| id.clone());
            let own = &stored_instance(view, &id.split().0)?.layer;
            let transform =
                crate::edit::key_in(view, own, schema.require(crate::spatial::TRANSFORM)?);
            if self.only.is_none() {
                session.revert_tiles(document, &id)?;
            }
            match self.only.as_deref() {
                Some("name") => session.edit_layer(document, &id, |layer| layer.name = None),
                Some("enabled") => session.edit_layer(document, &id, |layer| layer.enabled = None),
                Some("removed_component") => {
                    session.edit_layer(document, &id, |layer| layer.removed.clear())
                }
                Some(_) => Err(Diagnostic::error(
                    "bad_arguments",
                    "`only` is name, enabled or removed_component",
                )),
                None if id.is_inner() => {
                    session.edit_layer(document, &id, |layer| *layer = Layer::default())
                }
                None => session.edit_entity(document, &id, |entity| {
                    let old = std::mem::take(&mut entity.layer);
                    (entity.layer.name, entity.overrides) = (old.name, Default::default());
                    entity.layer.components = old
                        .components
                        .into_iter()
                        .filter(|(name, _)| Some(name) == transform.as_ref())
                        .collect();
                }),
            }?;
        }
        Ok(Done {})
    }
}
