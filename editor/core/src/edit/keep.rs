//! Storing a value that the running game has.

use dunlin_data::{AssetPath, EntityId, FieldPath, Value, schema::Component};

use crate::{Result, Session, commands::FieldSet};

impl Session {
    /// Gives a field the value that it has in `live`, which is the whole component, as one undo step.
    /// Only the parts that differ are set, so the others go on being inherited.
    pub fn keep_value(
        &mut self,
        document: &AssetPath,
        entity: &EntityId,
        component: &Component,
        path: &FieldPath,
        live: &Value,
    ) -> Result {
        let (schema, ty) = (self.schema().clone(), component.ty());
        let field = |value: &Value, path: &FieldPath| {
            let found = schema.field(ty, value, path);
            found.map_err(|problem| problem.within(component.name()))
        };
        let slot = self.scene(document)?.require(entity)?.component(component);
        let stored = slot.map_or_else(|| schema.default_of(component), |slot| slot.value());
        let change = schema
            .difference(ty, &stored, live)
            .unwrap_or_else(Value::unit);
        let mut parts = schema.set_fields(ty, &change);
        parts.retain(|part| part.starts_with(path));
        if parts.is_empty() {
            parts.push(path.clone());
        }
        self.transaction("Keep this value", |session| {
            parts.into_iter().try_for_each(|part| {
                let new = field(live, &part)?;
                let set = FieldSet {
                    document: document.clone(),
                    entities: vec![entity.clone()],
                    component: component.name().to_string(),
                    value: schema.to_json(new.ty(), new.value()),
                    field: part,
                };
                session.run(set).map(drop)
            })
        })
    }
}
