//! Changing a property's file.

use std::sync::Arc;

use dunlin_data::{
    AssetKind, AssetPath, Diagnostic, Guid, Property, PropertyKind, PropertyNode, Value,
    wording::quoted,
};

use crate::{
    Result, Session,
    session::{Edit, Op},
};

impl Session {
    /// The property with this name, GUID or file. The disk is listed again before one is called missing.
    pub(crate) fn find_property(&mut self, name: &str) -> Result<PropertyNode> {
        let find = |session: &Self| {
            let (tree, schema) = (session.library().properties(), session.schema());
            let by_file = || tree.in_file(&name.parse().ok()?);
            let by_type = || tree.get(schema.component(name)?.guid());
            tree.require(name)
                .or_else(|error| {
                    by_file()
                        .or_else(by_type)
                        .filter(|_| error.code == "missing_property")
                        .ok_or(error)
                })
                .cloned()
        };
        find(self).or_else(|_| {
            self.rescan();
            find(self).map_err(|mut missing| {
                if let Some(broken) = self
                    .unreadable()
                    .next()
                    .filter(|_| missing.code == "missing_property")
                {
                    missing.message += &format!("; one file cannot be read: {broken}");
                }
                missing
            })
        })
    }

    /// Changes a user property, whose values are first brought up to date.
    pub(crate) fn edit_property(
        &mut self,
        node: &PropertyNode,
        change: impl FnOnce(&mut Property) -> Result,
    ) -> Result {
        let file = node.file.as_ref().filter(|_| node.kind == PropertyKind::User).ok_or_else(|| {
            let kind = if node.kind == PropertyKind::Base { "a base property" } else { "manual" };
            Diagnostic::error("read_only", format!("{} is {kind}, so it cannot be changed here; inherit from it with property.create", quoted(&node.name)))
        })?;
        let mut record = self
            .library()
            .upgraded_property(file)
            .ok_or_else(|| Diagnostic::error("missing_property", format!("{file} is not open")))?;
        let before = record.clone();
        change(&mut record)?;
        if record == before {
            Ok(())
        } else {
            self.put_property(file, record)
        }
    }

    pub(crate) fn put_property(&mut self, file: &AssetPath, record: Property) -> Result {
        super::check_nesting(&record.values)?;
        let too_deep = |session: &Self| -> Vec<Diagnostic> {
            let problems = session.library().properties().problems().iter();
            problems
                .filter(|it| it.code == "too_deep")
                .cloned()
                .collect()
        };
        let before = too_deep(self).len();
        let op = Op::Property {
            old: self.library().property(file).cloned(),
            new: Some(Arc::new(record)),
        };
        self.perform(Edit {
            document: file.clone(),
            op,
            incidental: false,
        })?;
        too_deep(self).into_iter().nth(before).map_or(Ok(()), Err)
    }

    /// Makes a user property, whose file is written when the transaction commits.
    pub(crate) fn create_property(
        &mut self,
        file: &AssetPath,
        name: &str,
        parent: &PropertyNode,
        values: Value,
    ) -> Result<Guid> {
        if file.kind() != AssetKind::Property {
            return Err(Diagnostic::error(
                "bad_arguments",
                format!("{file} cannot hold a property: its name must end in .prop.ron"),
            ));
        }
        self.check_property_name(name)?;
        self.create_document(file, true)?;
        let (mut record, guid) = (Property::new(name), Guid::random());
        (record.guid, record.parent, record.values) = (Some(guid), Some(parent.guid), values);
        record.component = parent
            .component
            .as_ref()
            .and_then(|path| Some(self.schema().component_at(path)?.entry()));
        self.put_property(file, record)?;
        Ok(guid)
    }

    pub(crate) fn check_property_name(&self, name: &str) -> Result {
        if name.trim().is_empty() || name.parse::<Guid>().is_ok() {
            return Err(Diagnostic::error(
                "bad_arguments",
                "a property needs a name that is not blank and is not a GUID",
            ));
        }
        let Some(taken) = self.library().properties().named(name).next() else {
            return Ok(());
        };
        let holder = taken
            .file
            .as_ref()
            .map_or_else(|| "a base property".to_owned(), ToString::to_string);
        Err(Diagnostic::error(
            "duplicate_name",
            format!("{holder} is called {} already", quoted(name)),
        ))
    }
}
