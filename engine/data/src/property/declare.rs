//! The component type that a manual property declares with its parameters.

use smol_str::SmolStr;

use super::{Parameter, Property};
use crate::{
    AssetKind, Diagnostic, FieldPath, Place, Value,
    schema::{Component, Field, Int, Schema, SchemaFile, Shape, Type, TypeDef},
    wording::{did_you_mean, quoted},
};

/// The type with the fields and values of `inherited`, and then the property's own.
pub(super) fn declare(
    property: &Property,
    inherited: Option<(&Component, Value)>,
    schema: &Schema,
    problems: &mut Vec<Diagnostic>,
) -> SchemaFile {
    let shape = inherited
        .as_ref()
        .and_then(|(component, _)| schema.def(component.ty()))
        .map(|def| &def.shape);
    let mut fields = match shape {
        Some(Shape::Struct(fields)) if fields.first().is_none_or(|field| field.name != "0") => {
            fields.clone()
        }
        _ => Vec::new(),
    };
    let mut values = inherited
        .and_then(|(_, value)| value.fields().map(<[_]>::to_vec))
        .unwrap_or_default();
    for (name, parameter) in &property.parameters {
        let place = Place {
            key: Some("parameters".into()),
            field: FieldPath::default().field(name.clone()),
            ..Place::default()
        };
        let mut report = |problem: Diagnostic| problems.push(problem.on(place.clone()));
        let field = match read(name, parameter) {
            Ok(field) => field,
            Err(problem) => {
                report(problem);
                continue;
            }
        };
        if fields.iter().any(|known| known.name == *name) {
            let message = format!(
                "the parameter {} is inherited already; set it under values",
                quoted(name)
            );
            report(Diagnostic::error("duplicate_parameter", message));
            continue;
        }
        for key in parameter.unknown.keys() {
            let hint = did_you_mean(key, Parameter::KEYS.iter().copied());
            report(Diagnostic::error(
                "unknown_key",
                format!("a parameter has no key {}{hint}", quoted(key)),
            ));
        }
        let zero = schema.start(&field.ty);
        let default = parameter.default.as_ref().unwrap_or(&zero);
        for problem in schema.check(&field.ty, default) {
            report(problem.within(&format!("the default of {name}")));
        }
        values.push((name.clone(), schema.apply(&field.ty, &zero, default)));
        fields.push(field);
    }
    // Its own `values` are part of the default, since entities can have the type without the property.
    for (field, (_, value)) in fields.iter().zip(&mut values) {
        if let Some(patch) = property.values.field(&field.name) {
            *value = schema.apply(&field.ty, value, patch);
        }
    }
    let mut def = TypeDef::new(Shape::Struct(fields));
    def.doc = property
        .description
        .as_deref()
        .unwrap_or_default()
        .to_owned();
    def.start = Some(Value::structure(values));
    let mut component = Component::new(property.name.clone());
    component.category = Some("Properties".into());
    let mut file = SchemaFile::default();
    file.types.insert(property.name.clone(), def);
    file.components.push(component);
    file
}

fn read(name: &SmolStr, parameter: &Parameter) -> Result<Field, Diagnostic> {
    let bound = |bound: &Option<Value>| {
        let number = |value: &Value| {
            let message = format!("the range of {} takes numbers, not {value}", quoted(name));
            value
                .as_f64()
                .ok_or_else(|| Diagnostic::error("type_mismatch", message))
        };
        bound.as_ref().map(number).transpose()
    };
    if name.is_empty() || name.contains(['.', '[', ']']) || name.parse::<usize>().is_ok() {
        let message = format!(
            "{} cannot name a parameter: a name is not a number, and has no dot or bracket",
            quoted(name)
        );
        return Err(Diagnostic::error("bad_parameter", message));
    }
    let mut field = Field::new(name.clone(), read_type(&parameter.ty)?);
    field.doc = parameter
        .description
        .as_deref()
        .unwrap_or_default()
        .to_owned();
    (field.min, field.max) = (bound(&parameter.min)?, bound(&parameter.max)?);
    Ok(field)
}

fn read_type(written: &Value) -> Result<Type, Diagnostic> {
    let plain = [
        ("Bool", Type::Bool),
        ("Int", Type::Int(Int::I64)),
        ("Float", Type::F64),
        ("String", Type::String),
        ("Vec2", Type::vector(2)),
        ("Vec3", Type::vector(3)),
        ("Vec4", Type::vector(4)),
        ("Color", Type::Named(Type::COLOR.into())),
        ("Image", Type::Asset(AssetKind::Image)),
        ("Model", Type::Asset(AssetKind::Model)),
        ("Sound", Type::Asset(AssetKind::Sound)),
        ("Font", Type::Asset(AssetKind::Font)),
        ("Scene", Type::Asset(AssetKind::Scene)),
        ("Asset", Type::Asset(AssetKind::Other)),
    ];
    let found = match written
        .variant()
        .map(|(name, body)| (name.as_str(), body.and_then(Value::items)))
    {
        Some(("List", Some([item]))) => Some(Type::List(Box::new(read_type(item)?))),
        Some(("Option", Some([inner]))) => Some(Type::Option(Box::new(read_type(inner)?))),
        Some((name, None)) => plain
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, ty)| ty.clone()),
        _ => None,
    };
    found.ok_or_else(|| {
        let names = plain.each_ref().map(|(name, _)| *name);
        let hint = Some(did_you_mean(&written.to_string(), names)).filter(|hint| !hint.is_empty());
        let hint = hint.unwrap_or_else(|| {
            format!(
                "; the types are {}, List(..) and Option(..)",
                names.join(", ")
            )
        });
        Diagnostic::error(
            "unknown_type",
            format!("{written} is not a parameter type{hint}"),
        )
    })
}
