//! The base properties that every project has.

use super::{Parameter, Property};
use crate::{Table, Value};

/// The name of the base for entities, which has a list of tags.
pub const NODE_BASE: &str = "node_base";
/// The name of the base for surfaces, which has friction and restitution.
pub const SURFACE_BASE: &str = "surface_base";

pub(super) fn bases() -> [Property; 2] {
    let parameter = |ty, description: &str| Parameter {
        ty,
        default: None,
        min: None,
        max: None,
        description: Some(description.into()),
        unknown: Table::default(),
    };
    let amount = |default, max: Option<f64>, description| Parameter {
        default: Some(Value::F64(default)),
        min: Some(Value::F64(0.0)),
        max: max.map(Value::F64),
        ..parameter(Value::Ident("Float".into()), description)
    };
    let base = |name, description: &str, parameters: Vec<(&str, Parameter)>| Property {
        manual: true,
        description: Some(description.into()),
        parameters: parameters
            .into_iter()
            .map(|(name, parameter)| (name.into(), parameter))
            .collect(),
        ..Property::new(name)
    };
    let texts = Value::named("List", Value::tuple([Value::Ident("String".into())]));
    [
        base(
            NODE_BASE,
            "The base of properties for entities.",
            vec![(
                "tags",
                parameter(texts, "Words that gameplay can find the entity by."),
            )],
        ),
        base(
            SURFACE_BASE,
            "The base of properties for single surfaces.",
            vec![
                (
                    "friction",
                    amount(0.5, None, "How much it resists sliding: 0 is ice."),
                ),
                (
                    "restitution",
                    amount(
                        0.0,
                        Some(1.0),
                        "How much speed a bounce keeps: 1 is all of it.",
                    ),
                ),
            ],
        ),
    ]
}
