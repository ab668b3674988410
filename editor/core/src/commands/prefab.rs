//! Making prefabs and variants.

use dunlin_data::{
    AssetPath, Diagnostic, Entity, EntityId, FieldPath, Value,
    resolve::{Reference, Target},
    schema::Role,
};
use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    ConnectionAdd, Created, Endpoint, EntityGroup, FieldRevert, FieldSet, PrefabInstantiate,
};
use crate::{
    Command, Result, Session,
    edit::{Fragment, IdMap},
    spatial::{Pose, TRANSFORM},
};

/// Moves entities into a new prefab file, and leaves an instance of it in their place.
///
/// Several entities get a new root. A reference to something outside them becomes an override. In a
/// prefab, the scenes that use it follow in the same undo step.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PrefabCreate {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The ids of the entities.
    pub entities: Vec<EntityId>,
    /// The prefab's file, which is written at once.
    pub file: AssetPath,
}

impl Command for PrefabCreate {
    const NAME: &str = "prefab.create";
    const TITLE: &str = "Make prefab";
    type Output = Created;

    fn run(self, session: &mut Session) -> Result<Created> {
        let (document, file) = (&self.document, &self.file);
        let ids = session.targets(document, &self.entities)?;
        let id = match session.topmost(document, &ids)?.as_slice() {
            [only] => only.clone(),
            _ => {
                session
                    .run(EntityGroup {
                        document: document.clone(),
                        entities: ids,
                        name: Some(file.stem().into()),
                    })?
                    .id
            }
        };
        let (users, limits) = (session.users_of(document)?, session.guard_limits(document)?);
        let view = session.view(document)?;
        let message =
            || format!("\"{id}\" is part of an instance; unpack that before making a prefab of it");
        let old = view
            .scene()
            .get(&id)
            .ok_or_else(|| Diagnostic::error("inside_instance", message()))?
            .clone();
        let pose = Pose::of(&view.require(&id)?);
        let before: Vec<_> = [id.clone()]
            .into_iter()
            .chain(view.walk(Some(&id)))
            .collect();
        let mut parts = Fragment::copy(view, std::slice::from_ref(&id));
        parts.keep_outlines(view);
        let inside = parts.ids.clone();
        let wires = before
            .iter()
            .filter_map(|id| view.node(id))
            .flat_map(|node| node.wires());
        let inward: Vec<_> = wires
            .filter(|wire| inside.get(&wire.from.entity).is_none())
            .map(|wire| {
                (
                    Endpoint::from(&wire.from),
                    Endpoint::from(&wire.to),
                    wire.delayed,
                )
            })
            .collect();
        let outward = outward_references(session, document, &before, &|target| {
            inside.get(target).is_none()
        })?;
        parts.redirect(session.library(), &|target| {
            inside.get(target).is_none().then_some(None)
        });

        session.create_scene(file, true)?;
        session.insert(file, parts)?;
        session.edit_entity(file, &id, |root| {
            (root.parent, root.order, root.layer.enabled) = (None, None, None)
        })?;
        let placed = pose.filter(|pose| pose.translation != Vec3::ZERO);
        if placed.is_some() {
            let field = FieldPath::default().field("translation");
            session.run(FieldRevert {
                document: file.clone(),
                entities: vec![id.clone()],
                component: TRANSFORM.into(),
                field,
            })?;
        }

        for under in before.iter().skip(1).rev().filter(|id| !id.is_inner()) {
            session.put_entity(document, under, None)?;
        }
        let mut instance = Entity::default();
        (instance.parent, instance.order, instance.prefab) =
            (old.parent.clone(), old.order.clone(), Some(file.clone()));
        instance.layer.enabled = old.layer.enabled;
        session.put_entity(document, &id, Some(instance))?;
        limits.check(session)?;
        let root = session.view(document)?.require(&id)?;
        let moved = before
            .iter()
            .map(|old| (old.clone(), root.id_from_frame(1, old)));
        let moved = IdMap(moved.collect());
        session.redirect(document, &|target| moved.get(target).map(Some))?;
        session.follow(users, &moved)?;
        if let Some(pose) = placed {
            let (schema, translation) = (
                session.schema().clone(),
                Value::floats(pose.translation.to_array()),
            );
            session.set_patch(
                document,
                &id,
                schema.require(TRANSFORM)?,
                Value::structure([("translation", translation)]),
            )?;
        }
        for (from, mut to, delayed) in inward {
            to.entity = moved.get(&to.entity).unwrap_or(to.entity);
            session.run(ConnectionAdd {
                document: document.clone(),
                from,
                to,
                delayed: Some(delayed),
                replace: None,
            })?;
        }
        for mut set in outward {
            set.entities = set
                .entities
                .iter()
                .filter_map(|old| moved.get(old))
                .collect();
            session.run(set)?;
        }
        Ok(Created { id })
    }
}

/// The commands that would set again each reference that these entities have to an `outside` one.
fn outward_references(
    session: &Session,
    document: &AssetPath,
    ids: &[EntityId],
    outside: &dyn Fn(&EntityId) -> bool,
) -> Result<Vec<FieldSet>> {
    let view = session.view(document)?;
    let references = ids.iter().flat_map(|id| view.references_of(id));
    let sets = references.filter_map(|Reference { target, place, .. }| {
        let Target::Entity(target) = target else {
            return None;
        };
        let (component, _) = view
            .library()
            .usable_type(&view.scene().header, place.component.as_ref()?)
            .filter(|_| outside(&target))
            // The game writes an output, whatever a file holds for it.
            .filter(|(component, _)| {
                session.schema().role(component, &place.field) != Role::Output
            })?;
        let (entities, component) = (
            vec![view.canonical(&place.entity?)?],
            component.name().to_string(),
        );
        Some(FieldSet {
            document: document.clone(),
            entities,
            component,
            field: place.field,
            value: target.as_str().into(),
        })
    });
    Ok(sets.collect())
}

/// Makes a variant: a new prefab whose root is an instance of another.
///
/// Given an instance, it moves that one's overrides and added children into the variant, and makes it an instance of the variant.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PrefabVariant {
    /// The base, unless an instance is given.
    pub prefab: Option<AssetPath>,
    /// The variant's file, which is written at once.
    pub file: AssetPath,
    /// The scene that has the instance.
    pub document: Option<AssetPath>,
    /// The instance, or an entity inside it.
    pub entity: Option<EntityId>,
}

impl Command for PrefabVariant {
    const NAME: &str = "prefab.variant";
    const TITLE: &str = "Make variant";
    type Output = Created;

    fn run(self, session: &mut Session) -> Result<Created> {
        let refuse = |message: String| Err(Diagnostic::error("bad_arguments", message));
        let prefab = match (self.prefab, self.document, self.entity) {
            (Some(prefab), _, None) => prefab,
            (prefab, Some(document), Some(entity)) => {
                let view = session.scene(&document)?;
                let id = view.require(&entity)?.id().split().0;
                let base = &super::instance::stored_instance(view, &id)?.prefab;
                if let Some(other) = prefab.filter(|it| Some(it) != base.as_ref()) {
                    return refuse(format!("\"{id}\" is not an instance of {other}"));
                }
                // A prefab whose root is an instance is a variant.
                let (entities, file) = (vec![id], self.file);
                return session.run(PrefabCreate {
                    document,
                    entities,
                    file,
                });
            }
            _ => return refuse("give either `prefab`, or `document` and `entity`".into()),
        };
        session.create_scene(&self.file, true)?;
        let root = session.run(PrefabInstantiate {
            document: self.file.clone(),
            prefab,
            id: None,
            parent: None,
            components: None,
        })?;
        session.edit_layer(&self.file, &root.id, |layer| {
            layer.name = Some(self.file.stem().into())
        })?;
        Ok(root)
    }
}
