//! Edits a value of an extension's [`Kind`] with the inspector's own widgets.

use std::{collections::HashMap, rc::Rc};

use dunlin_core::{Project, extensions::message::Kind};
use dunlin_data::{
    AssetKind,
    schema::{Dimension, Field, Int, Schema, SchemaFile, Shape, Type, TypeDef, Variant},
};
use egui::Ui;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::{
    Context,
    theme::Tone,
    widgets::{Edit, notice},
};

/// For each kind, by its JSON, a field of that kind and a schema that knows its types.
#[derive(Default)]
struct Known(HashMap<String, Rc<(Schema, Field)>>);

/// How many kinds are kept. A choice among things that come and go makes ever new ones.
const MOST_KINDS: usize = 256;

pub(super) fn show(
    ui: &mut Ui,
    cx: &mut Context,
    label: &str,
    doc: &str,
    kind: &Kind,
    json: &Json,
) -> Option<Edit<Json>> {
    let known = &mut cx.stash.entry::<Known>().0;
    if known.len() > MOST_KINDS {
        known.clear();
    }
    let described = known.entry(json!(kind).to_string()).or_insert_with(|| {
        let mut types = SchemaFile::default();
        let field = field("", kind, &mut types);
        Rc::new((Project::schema_with(&types).unwrap_or_default(), field))
    });
    let (schema, field) = &*described.clone();
    let mut field = field.clone();
    (field.name, field.doc) = (label.into(), doc.to_owned());

    let start = schema.start(&field.ty);
    let value = match schema.from_json(&field.ty, json) {
        Ok(patch) => schema.apply(&field.ty, &start, &patch),
        Err(_) if json.is_null() => start,
        Err(problem) => {
            notice(ui, Tone::Error, &problem.within(label).message, |_| ());
            return None;
        }
    };
    let edit = crate::inspector::foreign_field(ui, cx, schema, &field, &value)?;
    Some(edit.map(|change| schema.to_json(&field.ty, &change.applied(schema, &field.ty, &value))))
}

fn field(name: &str, kind: &Kind, types: &mut SchemaFile) -> Field {
    let mut field = Field::new(name, type_of(kind, types));
    let mut inner = kind;
    while let Kind::Optional { of } | Kind::List { of } | Kind::Map { of } = inner {
        inner = of;
    }
    match inner {
        Kind::Int {
            range: Some([least, most]),
        } => (field.min, field.max) = (Some(*least as f64), Some(*most as f64)),
        Kind::Float { range, dimension } => {
            (field.min, field.max) = range.map(|[least, most]| (least, most)).unzip();
            field.dimension = dimension.as_deref().and_then(variant::<Dimension>);
        }
        Kind::Multiline => field.multiline = true,
        _ => {}
    }
    if field.min > field.max {
        (field.min, field.max) = (None, None);
    }
    field
}

fn type_of(kind: &Kind, types: &mut SchemaFile) -> Type {
    let shape = match kind {
        Kind::Bool => return Type::Bool,
        Kind::Int { .. } => return Type::Int(Int::I64),
        Kind::Float { .. } => return Type::F64,
        Kind::Text | Kind::Multiline => return Type::String,
        Kind::Vec2 => return Type::vector(2),
        Kind::Vec3 => return Type::vector(3),
        Kind::Vec4 => return Type::vector(4),
        Kind::Rotation => return Type::Quat,
        Kind::Color => return Type::Named(Type::COLOR.into()),
        Kind::Document => return Type::Asset(AssetKind::Scene),
        Kind::Asset { of } => {
            return Type::Asset(of.as_deref().and_then(variant).unwrap_or(AssetKind::Other));
        }
        Kind::Entity => return Type::Entity,
        Kind::Optional { of } => return Type::Option(type_of(of, types).into()),
        Kind::List { of } => return Type::List(type_of(of, types).into()),
        Kind::Map { of } => return Type::Map(Type::String.into(), type_of(of, types).into()),
        Kind::Choice { options } if !options.is_empty() => Shape::Enum(
            options
                .iter()
                .map(|option| Variant::new(option, Vec::new()))
                .collect(),
        ),
        Kind::Struct { members } => {
            let fields = members.iter().map(|member| {
                let mut field = field(&member.name, &member.kind, types);
                field.doc.clone_from(&member.description);
                field
            });
            Shape::Struct(fields.collect())
        }
        _ => return Type::Opaque("JSON".into()),
    };
    let name = format!("extension::Type{}", types.types.len());
    types
        .types
        .insert(name.as_str().into(), TypeDef::new(shape));
    Type::Named(name.into())
}

/// The variant `AngularSpeed` for the word `angular_speed`.
fn variant<T: DeserializeOwned>(word: &str) -> Option<T> {
    let capital = |part: &str| {
        let mut letters = part.chars();
        let first = letters.next().map(|first| first.to_ascii_uppercase());
        first.into_iter().chain(letters).collect::<String>()
    };
    serde_json::from_value(word.split('_').map(capital).collect::<String>().into()).ok()
}
