//! Colours and custom properties.

use std::{collections::BTreeMap, path::Path};

use dunlin_sdk::prelude::*;
use tiled::{Color, Properties, PropertyValue};

use crate::import::Import;

pub type Rgba = [f32; 4];
pub const WHITE: Rgba = [1.0; 4];

pub fn rgba(color: Color) -> Rgba {
    [color.red, color.green, color.blue, color.alpha].map(|channel| f32::from(channel) / 255.0)
}

pub fn times(a: Rgba, b: Rgba) -> Rgba {
    [0, 1, 2, 3].map(|channel| a[channel] * b[channel])
}

pub fn opacity(alpha: f32) -> Rgba {
    [1.0, 1.0, 1.0, alpha.clamp(0.0, 1.0)]
}

pub fn color([red, green, blue, alpha]: Rgba) -> Value {
    json!({"Srgba": {"red": red, "green": green, "blue": blue, "alpha": alpha}})
}

/// Sets a colour field, unless it would change nothing.
pub fn tint(component: &mut Value, field: &str, tint: Rgba) {
    if tint != WHITE {
        component[field] = color(tint);
    }
}

impl Import<'_> {
    /// Gives `components` a `Metadata`, if there is anything to put in one.
    pub fn add_metadata(
        &mut self,
        components: &mut Value,
        class: &str,
        properties: &Properties,
        owner: &str,
    ) {
        if !class.is_empty() {
            components["Metadata"]["class"] = class.into();
        }
        if !properties.is_empty() {
            components["Metadata"]["values"] = self.values(properties, owner);
        }
    }

    pub fn values(&mut self, properties: &Properties, owner: &str) -> Value {
        let sorted: BTreeMap<_, _> = properties.iter().collect();
        Value::Object(
            sorted
                .into_iter()
                .map(|(name, value)| (name.clone(), self.value(name, value, owner)))
                .collect(),
        )
    }

    fn value(&mut self, name: &str, value: &PropertyValue, owner: &str) -> Value {
        match value {
            PropertyValue::BoolValue(value) => json!({"Bool": value}),
            PropertyValue::IntValue(value) => json!({"Int": value}),
            PropertyValue::FloatValue(value) if value.is_finite() => json!({"Float": value}),
            PropertyValue::FloatValue(value) => json!({"Text": value.to_string()}),
            PropertyValue::ColorValue(value) => json!({"Color": color(rgba(*value))}),
            PropertyValue::StringValue(text) => json!({"Text": text}),
            PropertyValue::FileValue(path) if path.is_empty() => json!({"File": null}),
            PropertyValue::FileValue(path) => match self.files.name(Path::new(path)) {
                Ok(file) if self.files.exists(&file) => json!({"File": file}),
                // A reference that leads nowhere would stop an export.
                file => {
                    let path = file.as_ref().unwrap_or(path);
                    self.skip(format!(
                        "the file {path} that the property {name:?} of {owner} names, which is not under assets/; the property is text"
                    ));
                    json!({"Text": path})
                }
            },
            PropertyValue::ObjectValue(0) => json!({"Entity": null}),
            PropertyValue::ObjectValue(object) => {
                let entity = self.object_ids.get(object).cloned();
                if entity.is_none() {
                    self.skip(format!(
                        "the property {name:?} of {owner}, which names the missing object {object}"
                    ));
                }
                json!({"Entity": entity})
            }
            PropertyValue::ListValue(items) => {
                let items: Value = items
                    .iter()
                    .map(|item| self.value(name, item, owner))
                    .collect();
                json!({"List": items})
            }
            PropertyValue::ClassValue {
                property_type,
                properties,
            } => {
                let mut members = self.values(properties, owner);
                add_class(&mut members, property_type);
                json!({"Map": members})
            }
        }
    }
}

/// Keeps a class among some values, unless one of them has that name.
pub fn add_class(values: &mut Value, class: &str) {
    if !class.is_empty() && values.get("class").is_none() {
        values["class"] = json!({"Text": class});
    }
}
