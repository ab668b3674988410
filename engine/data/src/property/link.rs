//! Building the [`PropertyTree`] from the files, and finding what does not fit.

use std::{collections::BTreeMap, sync::Arc};

use foldhash::HashMap;
use smol_str::SmolStr;

use super::{
    Property, PropertyKind, PropertyNode, PropertyTree, builtin, copies::originals_first,
    declare::declare,
};
use crate::{
    AssetPath, Diagnostic, Guid, Place, Value, limits,
    schema::{Schema, Source, short_name},
    wording::{self, did_you_mean, quoted},
};

impl PropertyTree {
    /// Links the files, and adds to `schema` the types that they declare.
    pub(crate) fn link(files: &BTreeMap<AssetPath, Arc<Property>>, schema: &mut Schema) -> Self {
        let mut tree = Self::default();
        for component in schema
            .components()
            .iter()
            .filter(|component| component.source() != Source::Property)
        {
            let mut node = PropertyNode::new(
                component.guid(),
                component.name().clone(),
                PropertyKind::Base,
            );
            (node.component, node.is_type) = (Some(component.path.clone()), true);
            tree.add(node);
        }
        let builtin = builtin::bases().map(|base| (None, Arc::new(base)));
        let mut names: HashMap<SmolStr, usize> = HashMap::default();
        for (file, record) in builtin.into_iter().chain(
            originals_first(files)
                .into_iter()
                .map(|(file, record)| (Some(file.clone()), record.clone())),
        ) {
            let kind = match (
                record.manual,
                record.parent_name.is_some() || record.parent.is_some(),
            ) {
                (false, _) => PropertyKind::User,
                (true, true) => PropertyKind::Manual,
                (true, false) => PropertyKind::Base,
            };
            let node = PropertyNode::new(record.identity(), record.name.clone(), kind);
            let at = tree.add(PropertyNode {
                file,
                record: Some(record.clone()),
                ..node
            });
            let (namesake, twin) = (
                *names.entry(record.name.clone()).or_insert(at),
                tree.by_guid[&record.identity()],
            );
            if namesake != at {
                tree.report_pair(
                    namesake,
                    at,
                    "name",
                    "duplicate_name",
                    &format!("are both called {}; rename one", quoted(&record.name)),
                );
            }
            if twin != at && (kind == PropertyKind::User || twin != namesake) {
                let cause = format!(
                    "have the same GUID, {}; if one is a copy, give it a new GUID",
                    record.identity()
                );
                tree.report_pair(twin, at, "guid", "duplicate_guid", &cause);
            }
        }
        for at in 0..tree.nodes.len() {
            tree.nodes[at].parent = tree.find_parent(at, schema);
        }
        for at in tree.parents_first() {
            tree.settle(at, schema);
            if let Some(parent) = tree.nodes[at].parent {
                tree.children.entry(parent).or_default().push(at);
            }
        }
        tree
    }

    fn add(&mut self, node: PropertyNode) -> usize {
        let at = self.nodes.len();
        self.by_guid.entry(node.guid).or_insert(at);
        self.by_file
            .extend(node.file.clone().map(|file| (file, at)));
        self.nodes.push(node);
        at
    }

    fn report(&mut self, at: usize, key: &str, problem: Diagnostic) {
        let place = Place {
            key: Some(key.into()),
            ..*problem.place.clone()
        };
        self.problems.extend(
            self.nodes[at]
                .file
                .as_ref()
                .map(|file| problem.in_asset(file).on(place)),
        );
    }

    fn report_pair(&mut self, a: usize, b: usize, key: &str, code: &'static str, cause: &str) {
        let message = format!(
            "{} and {} {cause}",
            self.nodes[a].origin(),
            self.nodes[b].origin()
        );
        for at in [a, b] {
            self.report(at, key, Diagnostic::error(code, message.clone()));
        }
    }

    fn find_parent(&mut self, at: usize, schema: &Schema) -> Option<Guid> {
        let record = self.nodes[at].record.clone()?;
        let name = quoted(&record.name);
        if !record.manual && record.guid.is_none() {
            self.report(
                at,
                "name",
                Diagnostic::error(
                    "missing_guid",
                    format!("{name} has no guid; add `manual: true` if it is written by hand"),
                ),
            );
        }
        if !record.manual && !record.parameters.is_empty() {
            self.report(
                at,
                "parameters",
                Diagnostic::error(
                    "bad_property",
                    format!("{name} is a user property, and only a manual one declares parameters"),
                ),
            );
        }
        if record.manual && record.guid.is_some() {
            self.report(
                at,
                "guid",
                Diagnostic::warning(
                    "bad_property",
                    format!(
                        "{name} is manual, so its GUID comes from its name and this one is ignored"
                    ),
                ),
            );
        }
        // A type that was renamed or moved in Rust has another GUID, and is found through `type`.
        let moved = |guid: Guid| {
            let entry = record
                .component
                .as_ref()
                .filter(|entry| Guid::of_name(&entry.key) == guid)?;
            self.get(schema.identify(entry)?.guid())
        };
        let (key, wanted, found) = match (&record.parent_name, record.parent) {
            (Some(parent), _) => {
                let by_type = || {
                    self.get(
                        schema
                            .component(parent)
                            .or_else(|| schema.identify(record.component.as_ref()?))?
                            .guid(),
                    )
                };
                // A game's type may since have taken the name of the one that `type` records.
                let recorded = record.component.as_ref().and_then(|it| schema.identify(it));
                let recorded = recorded.filter(|it| {
                    it.source() != Source::Property && short_name(&it.path) == *parent
                });
                (
                    "parent_name",
                    parent.to_string(),
                    self.get(Guid::of_name(parent))
                        .or_else(|| self.get(recorded?.guid()))
                        .or_else(|| self.named(parent).next())
                        .or_else(by_type),
                )
            }
            (None, Some(guid)) => (
                "parent",
                guid.to_string(),
                self.get(guid).or_else(|| moved(guid)),
            ),
            (None, None) if record.manual => return None,
            (None, None) => {
                self.report(
                    at,
                    "name",
                    Diagnostic::error(
                        "missing_parent",
                        format!("{name} has no parent, which only a manual base may lack"),
                    ),
                );
                return None;
            }
        };
        let problem = match found {
            Some(parent) if record.manual && parent.kind == PropertyKind::User => {
                let message = format!(
                    "{name} is manual, so it cannot inherit from the user property in {}",
                    parent.origin()
                );
                Diagnostic::error("bad_parent", message)
            }
            Some(parent) => return Some(parent.guid),
            None => {
                let hint = did_you_mean(&wanted, self.nodes.iter().map(|node| node.name.as_str()));
                let file = self.nodes[at].origin();
                Diagnostic::error(
                    "missing_parent",
                    format!(
                        "the parent of {name} in {file} is missing: no property is {}{hint}",
                        quoted(&wanted)
                    ),
                )
            }
        };
        self.report(at, key, problem);
        None
    }

    /// Orders the nodes so that each follows its parent, cutting cycles and chains that are too long.
    fn parents_first(&mut self) -> Vec<usize> {
        const OPEN: usize = usize::MAX;
        let mut depths = vec![None; self.nodes.len()];
        let mut order = Vec::new();
        for start in 0..self.nodes.len() {
            let mut trail = Vec::new();
            let mut next = Some(start);
            while let Some(at) = next.filter(|at| depths[*at].is_none()) {
                depths[at] = Some(OPEN);
                trail.push(at);
                next = self.nodes[at].parent.map(|parent| self.by_guid[&parent]);
            }
            if let Some(first) = trail.iter().position(|at| Some(*at) == next) {
                let cycle = trail[first..].iter().chain(&next);
                let files = wording::trail(cycle.map(|at| self.nodes[*at].origin()));
                for &at in &trail[first..] {
                    let key = if self.nodes[at].kind == PropertyKind::User {
                        "parent"
                    } else {
                        "parent_name"
                    };
                    self.nodes[at].parent = None;
                    self.report(
                        at,
                        key,
                        Diagnostic::error(
                            "property_cycle",
                            format!("properties inherit in a cycle: {files}"),
                        ),
                    );
                }
            }
            for at in trail.into_iter().rev() {
                let mut depth = self.nodes[at]
                    .parent
                    .and_then(|parent| depths[self.by_guid[&parent]])
                    .map_or(0, |depth| depth + 1);
                if depth > limits::HIERARCHY_DEPTH {
                    let message = format!(
                        "the property has more than {} ancestors, which is the limit",
                        limits::HIERARCHY_DEPTH
                    );
                    self.report(at, "parent", Diagnostic::error("too_deep", message));
                    (self.nodes[at].parent, depth) = (None, 0);
                }
                depths[at] = Some(depth);
                order.push(at);
            }
        }
        order
    }

    /// Works out a property's type and patch, once its parent's are known.
    fn settle(&mut self, at: usize, schema: &mut Schema) {
        let node = &self.nodes[at];
        let Some(record) = node.record.clone() else {
            return;
        };
        let parent = node.parent.and_then(|parent| self.get(parent));
        let declares =
            record.manual && (node.kind == PropertyKind::Base || !record.parameters.is_empty());
        if declares && self.by_guid[&node.guid] == at {
            let mut problems = Vec::new();
            let declared = declare(
                &record,
                parent.and_then(|parent| self.resolve(parent, schema)),
                schema,
                &mut problems,
            );
            schema.add(&declared, Source::Property);
            problems
                .into_iter()
                .for_each(|problem| self.report(at, "parameters", problem));
            let node = &mut self.nodes[at];
            (node.component, node.is_type, node.patch) =
                (Some(record.name.clone()), true, record.values.clone());
            return;
        }
        let recorded = record
            .component
            .as_ref()
            .and_then(|entry| schema.identify(entry));
        let component = match parent {
            Some(parent) => parent
                .component
                .as_ref()
                .and_then(|path| schema.component_at(path)),
            None => recorded,
        };
        let (mut patch, mut newer) = (record.values.clone(), None);
        if let Some(component) = component {
            let version = record.version_of(component, schema);
            newer = component.too_new(version);
            let lowest = parent.is_none_or(|parent| parent.is_type);
            patch = if newer.is_some() {
                Value::unit()
            } else {
                component.migrate(&patch, version, lowest)
            };
        }
        (self.nodes[at].component, self.nodes[at].patch) =
            (component.map(|component| component.path.clone()), patch);
        if let Some(problem) = newer {
            self.report(at, "type", problem);
        }
    }
}

impl PropertyNode {
    fn new(guid: Guid, name: SmolStr, kind: PropertyKind) -> Self {
        Self {
            guid,
            name,
            kind,
            file: None,
            record: None,
            parent: None,
            component: None,
            is_type: false,
            patch: Value::unit(),
        }
    }

    fn origin(&self) -> String {
        self.file.as_ref().map_or_else(
            || format!("the built-in {}", self.name),
            ToString::to_string,
        )
    }
}
