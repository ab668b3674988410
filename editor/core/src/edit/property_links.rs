//! The places that name a property: assignments, and fields such as a collider's surface.

use std::collections::BTreeSet;

use dunlin_data::{
    AssetKind, AssetPath, Entity, EntityId, PropertyKind, PropertyRef, Value,
    resolve::Target,
    schema::{Component, Schema, Type},
};

use crate::{Result, Session};

/// What a link is to say instead, if it is to change.
type Redirect<'a> = &'a dyn Fn(&PropertyRef) -> Option<PropertyRef>;

/// `patch` with its links redirected, if that changes any.
fn redirected(
    schema: &Schema,
    component: &Component,
    patch: &Value,
    to: Redirect<'_>,
) -> Option<Value> {
    let mut changed = false;
    let new = schema.map_references(component.ty(), patch, |ty, target, _| {
        let link = target
            .as_str()
            .filter(|_| matches!(ty, Type::Property(_)))?;
        let new = to(&link.parse().ok()?)?;
        changed = true;
        Some(new.as_str().into())
    });
    changed.then_some(new)
}

impl Session {
    /// `patch` with a GUID wherever it names a user property, whose name may change.
    pub(crate) fn with_lasting_links(&self, component: &Component, patch: Value) -> Value {
        let lasting = |link: &PropertyRef| {
            let node = self.library().properties().referred(link)?;
            let by_name = node.kind == PropertyKind::User && node.name == link.as_str();
            by_name.then(|| node.reference())
        };
        redirected(self.schema(), component, &patch, &lasting).unwrap_or(patch)
    }

    /// Redirects the links in a scene or in a property's values, and says whether any changed.
    pub(crate) fn redirect_links(
        &mut self,
        document: &AssetPath,
        to: Redirect<'_>,
    ) -> Result<bool> {
        self.open_document(document)?;
        if document.kind() == AssetKind::Property {
            return self.redirect_in_property(document, to);
        }
        let references = self.library().references(document).into_iter();
        let users: BTreeSet<EntityId> = references
            .filter(|it| matches!(&it.target, Target::Property(link, _) if to(link).is_some()))
            .filter_map(|it| Some(it.place.entity?.split().0))
            .collect();
        let mut changed = false;
        for id in &users {
            self.prepare(document)?;
            let (library, scene) = (self.library(), self.view(document)?.scene());
            let Some(old) = scene.get(id) else { continue };
            let mut new = Entity::clone(old);
            for layer in new.layers_mut() {
                for (_, link) in layer.properties.iter_mut() {
                    *link = to(link).unwrap_or_else(|| link.clone());
                }
                for (name, patch) in layer.components.iter_mut() {
                    if let Some((component, _)) = library.usable_type(&scene.header, name)
                        && let Some(new) = redirected(library.schema(), component, patch, to)
                    {
                        *patch = new;
                    }
                }
            }
            changed |= new != **old;
            self.put_entity(document, id, Some(new))?;
        }
        Ok(changed)
    }

    /// Redirects the links in the project's resources, and says whether any changed.
    pub(crate) fn redirect_links_in_settings(&mut self, to: Redirect<'_>) -> Result<bool> {
        let schema = self.schema().clone();
        self.edit_resources(|resource, patch| redirected(&schema, resource, patch, to))
    }

    fn redirect_in_property(&mut self, file: &AssetPath, to: Redirect<'_>) -> Result<bool> {
        let (library, schema) = (self.library(), self.schema());
        let record = library.upgraded_property(file).and_then(|mut record| {
            let component = library.properties().in_file(file)?.component.as_ref()?;
            record.values =
                redirected(schema, schema.component_at(component)?, &record.values, to)?;
            Some(record)
        });
        record.map_or(Ok(false), |record| {
            self.put_property(file, record).map(|()| true)
        })
    }
}
