//! What the inspector knows about one component of what is selected.

use std::collections::HashSet;

use dunlin_data::{
    AssetPath, FieldPath, Guid, PropertyKind, PropertyNode, PropertyRef, SmolStr, Value,
    resolve::{Library, Node, Origin, Presence, Slot},
    schema::{Component, Schema},
};

use super::{
    component_title,
    faults::Fault,
    target::{Entities, Owner, Target},
    witnesses::Witnesses,
};

/// What sets a field, short of the thing being edited itself.
#[derive(Clone)]
pub(super) enum Source {
    Required(String),
    Property(Guid, SmolStr),
    Prefab(AssetPath),
}

pub(super) struct Sheet {
    pub target: Target,
    pub component: Component,
    pub values: Witnesses,
    pub read_only: bool,
    /// The fields that are inherited from somewhere other than the default, in the order they apply.
    inherited: Vec<(FieldPath, Source)>,
    /// The fields that any of the things being edited sets for itself.
    own: HashSet<FieldPath>,
    /// Whether a field that is set here hides one from a prefab or a property.
    pub overrides: bool,
    /// Why the first entity has it.
    pub presence: Presence,
    /// The title of a component that requires it.
    pub required_by: Option<String>,
    /// The property that the first entity assigns, and whether the others differ.
    pub property: (Option<PropertyRef>, bool),
    /// The user property that an override can be moved into.
    pub property_above: Option<(Guid, SmolStr)>,
    /// The prefabs that every entity comes through, outermost first.
    pub prefabs: Vec<AssetPath>,
    pub faults: Vec<Fault>,
    /// The entity's connections, if it is selected alone.
    pub wires: Option<std::rc::Rc<[crate::wiring::Wired]>>,
}

fn related(a: &FieldPath, b: &FieldPath) -> bool {
    a.starts_with(b) || b.starts_with(a)
}

fn editable(property: &PropertyNode) -> Option<(Guid, SmolStr)> {
    (property.kind == PropertyKind::User).then(|| (property.guid, property.name.clone()))
}

fn prefabs_of(node: &Node<'_>) -> Vec<AssetPath> {
    node.frames()
        .iter()
        .skip(1)
        .map(|frame| frame.view.path().clone())
        .collect()
}

impl Sheet {
    fn new(owner: Owner, component: &Component) -> Self {
        Self {
            target: Target {
                owner,
                component: component.name().clone(),
            },
            component: component.clone(),
            values: Witnesses::default(),
            read_only: false,
            inherited: Vec::new(),
            own: HashSet::new(),
            overrides: false,
            presence: Presence::Own,
            required_by: None,
            property: (None, false),
            property_above: None,
            prefabs: Vec::new(),
            faults: Vec::new(),
            wires: None,
        }
    }

    /// A sheet for each component that all of `entities` have, and how many others only some have.
    pub fn shared(library: &Library, entities: &Entities) -> (Vec<Self>, usize) {
        let (view, schema) = (library.view(&entities.document), library.schema());
        let mut nodes = entities.ids.iter().filter_map(|id| view?.node(id));
        let Some(first) = nodes.next() else {
            return (Vec::new(), 0);
        };
        let slots = first.components();
        let mut sheets: Vec<_> = slots
            .iter()
            .map(|slot| Self::of_slot(schema, entities, &first, slot))
            .collect();
        let mut seen: HashSet<_> = slots.iter().map(|slot| slot.component().name()).collect();
        for node in nodes {
            let slots = node.components();
            seen.extend(slots.iter().map(|slot| slot.component().name()));
            sheets.retain_mut(|sheet| {
                let slot = slots
                    .iter()
                    .find(|slot| slot.component().path == sheet.component.path);
                slot.map(|slot| sheet.include(schema, &node, slot))
                    .is_some()
            });
        }
        let left_out = seen.len() - sheets.len();
        (sheets, left_out)
    }

    fn of_slot(schema: &Schema, entities: &Entities, node: &Node<'_>, slot: &Slot<'_>) -> Self {
        let mut sheet = Self::new(Owner::Entities(entities.clone()), slot.component());
        for (origin, patch) in slot.layers() {
            let source = match origin {
                Origin::Required(by) => Source::Required(component_title(by)),
                Origin::Property(property) => {
                    Source::Property(property.guid, property.name.clone())
                }
                Origin::Prefab(prefab) => Source::Prefab(prefab.clone()),
                Origin::Here | Origin::Default => continue,
            };
            sheet.inherit(schema, patch, &source);
        }
        sheet.presence = slot.presence();
        sheet.required_by = slot.required_by().map(component_title);
        sheet.property.0 = slot.property_ref().cloned();
        sheet.prefabs = prefabs_of(node);
        if entities.ids.len() == 1 {
            sheet.property_above = slot.property().and_then(editable);
            sheet.faults = Fault::all(schema, slot.component(), slot.patch(0));
        }
        sheet.include(schema, node, slot);
        sheet
    }

    fn include(&mut self, schema: &Schema, node: &Node<'_>, slot: &Slot<'_>) {
        self.values.add(slot.value());
        if let Some(patch) = slot.patch(0) {
            self.own
                .extend(schema.set_fields(self.component.ty(), patch));
        }
        self.overrides |= node.frames().len() > 1 || slot.property_ref().is_some();
        self.property.1 |= slot.property_ref() != self.property.0.as_ref();
        if !self.prefabs.is_empty() {
            let through = prefabs_of(node);
            self.prefabs.retain(|prefab| through.contains(prefab));
        }
    }

    /// The sheet of a property, if its type is known.
    pub fn of_property(library: &Library, property: &PropertyNode) -> Option<Self> {
        let (tree, schema) = (library.properties(), library.schema());
        let (component, value) = tree.resolve(property, schema)?;
        let mut sheet = Self::new(Owner::Property(property.guid), component);
        sheet.values.add(value);
        for above in tree
            .chain(property)
            .into_iter()
            .filter(|above| above.guid != property.guid)
        {
            sheet.inherit(
                schema,
                &above.patch,
                &Source::Property(above.guid, above.name.clone()),
            );
        }
        if !property.is_type {
            sheet
                .own
                .extend(schema.set_fields(component.ty(), &property.patch));
        }
        sheet.overrides = true;
        sheet.read_only = property.kind != PropertyKind::User;
        sheet.property_above = property
            .parent
            .and_then(|parent| editable(tree.get(parent)?));
        sheet.faults = Fault::all(schema, component, Some(&property.patch));
        Some(sheet)
    }

    fn inherit(&mut self, schema: &Schema, patch: &Value, source: &Source) {
        let paths = schema.set_fields(self.component.ty(), patch);
        self.inherited
            .extend(paths.into_iter().map(|path| (path, source.clone())));
    }

    /// Whether any part of the field is set by the things being edited.
    pub fn sets(&self, path: &FieldPath) -> bool {
        self.own.iter().any(|own| related(own, path))
    }

    /// The last thing below the first of them that sets any part of the field.
    pub fn source(&self, path: &FieldPath) -> Option<&Source> {
        self.inherited
            .iter()
            .rev()
            .find(|(set, _)| related(set, path))
            .map(|(_, source)| source)
    }

    /// The value of the property, or of the first entity.
    pub fn value(&self) -> &Value {
        self.values.values().first().unwrap_or(&Value::NONE)
    }
}
