//! What the fields on show belong to, and the commands that change them.

use std::sync::Arc;

use dunlin_core::{
    Result, Session,
    commands::{FieldApply, FieldRevert, FieldSet, PropertyRevert, PropertySet},
};
use dunlin_data::{
    AssetPath, Diagnostic, EntityId, FieldPath, Guid, SmolStr, Value, schema::Component,
};

use super::Change;

/// Some entities of one scene.
#[derive(Clone)]
pub(super) struct Entities {
    pub document: AssetPath,
    pub ids: Arc<[EntityId]>,
}

#[derive(Clone)]
pub(super) enum Owner {
    Entities(Entities),
    Property(Guid),
}

/// One component of some entities, or the values of a property.
#[derive(Clone)]
pub(super) struct Target {
    pub owner: Owner,
    pub component: SmolStr,
}

impl Target {
    pub fn entities(&self) -> Option<&Entities> {
        match &self.owner {
            Owner::Entities(entities) => Some(entities),
            Owner::Property(_) => None,
        }
    }

    /// One target for each entity.
    fn singly(&self) -> Vec<Self> {
        let Some(Entities { document, ids }) = self.entities() else {
            return vec![self.clone()];
        };
        let only = |id: &EntityId| Self {
            owner: Owner::Entities(Entities {
                document: document.clone(),
                ids: [id.clone()].into(),
            }),
            component: self.component.clone(),
        };
        ids.iter().map(only).collect()
    }

    /// The present value of the property, or of the first entity.
    fn value(&self, session: &Session, component: &Component) -> Result<Value> {
        let tree = session.library().properties();
        let value = match &self.owner {
            Owner::Property(guid) => tree
                .get(*guid)
                .and_then(|node| Some(tree.resolve(node, session.schema())?.1)),
            Owner::Entities(Entities { document, ids }) => {
                let view = session.view(document)?;
                ids.first()
                    .and_then(|id| Some(view.node(id)?.component(component)?.value()))
            }
        };
        value.ok_or_else(|| {
            Diagnostic::error(
                "missing_component",
                format!("the {} being edited is gone", self.component),
            )
        })
    }

    pub fn set(&self, session: &mut Session, change: &Change) -> Result {
        let targets = if change.differs_by_target() {
            self.singly()
        } else {
            vec![self.clone()]
        };
        targets
            .iter()
            .try_for_each(|target| target.set_all(session, change))
    }

    fn set_all(&self, session: &mut Session, change: &Change) -> Result {
        let schema = session.schema().clone();
        let component = schema.require(&self.component)?;
        let old = schema.field(
            component.ty(),
            &self.value(session, component)?,
            &change.path,
        );
        let old = old.map_err(|problem| problem.within(component.name()))?;
        let (field, value) = (
            change.path.clone(),
            schema.to_json(old.ty(), &change.over(old.value())),
        );
        match &self.owner {
            Owner::Property(guid) => session.run(PropertySet {
                property: guid.to_string(),
                field,
                value,
            }),
            Owner::Entities(Entities { document, ids }) => session.run(FieldSet {
                document: document.clone(),
                entities: ids.to_vec(),
                component: self.component.to_string(),
                field,
                value,
            }),
        }
        .map(drop)
    }

    /// Makes the field at `path` equal `value`, setting only the parts that differ, so that the
    /// others go on being inherited.
    pub fn paste(&self, session: &mut Session, path: &FieldPath, value: &Value) -> Result {
        let schema = session.schema().clone();
        let component = schema.require(&self.component)?;
        let ty = component.ty();
        for target in self.singly() {
            let old = target.value(session, component)?;
            let new = Change::new(path.clone(), value.clone()).applied(&schema, ty, &old);
            let difference = schema
                .difference(ty, &old, &new)
                .unwrap_or_else(Value::unit);
            for path in schema.set_fields(ty, &difference) {
                let field = schema
                    .field(ty, &new, &path)
                    .map_err(|problem| problem.within(component.name()))?;
                match target.set_all(session, &Change::new(path, field.value().clone())) {
                    Err(problem)
                        if problem.code == "read_only"
                            && field.info().is_some_and(|info| info.read_only) => {}
                    result => result?,
                }
            }
        }
        Ok(())
    }

    pub fn revert(&self, session: &mut Session, path: &FieldPath) -> Result {
        let field = path.clone();
        match &self.owner {
            Owner::Property(guid) => session.run(PropertyRevert {
                property: guid.to_string(),
                field,
            }),
            Owner::Entities(Entities { document, ids }) => session.run(FieldRevert {
                document: document.clone(),
                entities: ids.to_vec(),
                component: self.component.to_string(),
                field,
            }),
        }
        .map(drop)
    }

    pub fn apply_to_prefab(
        &self,
        session: &mut Session,
        path: &FieldPath,
        prefab: &AssetPath,
    ) -> Result {
        let Some(Entities { document, ids }) = self.entities() else {
            return Ok(());
        };
        let apply = FieldApply {
            document: document.clone(),
            entities: ids.to_vec(),
            component: self.component.to_string(),
            field: path.clone(),
            prefab: Some(prefab.clone()),
        };
        session.run(apply).map(drop)
    }

    /// Moves the value at `path` into `property`, from which it is then inherited.
    pub fn apply_to_property(
        &self,
        session: &mut Session,
        path: &FieldPath,
        property: Guid,
    ) -> Result {
        let schema = session.schema().clone();
        let component = schema.require(&self.component)?;
        let field = schema.field(component.ty(), &self.value(session, component)?, path);
        let field = field.map_err(|problem| problem.within(component.name()))?;
        let above = Self {
            owner: Owner::Property(property),
            component: self.component.clone(),
        };
        session.transaction("Apply to property", |session| {
            above.paste(session, path, field.value())?;
            self.revert(session, path)
        })
    }
}
