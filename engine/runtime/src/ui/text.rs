//! Numbers as text.

use bevy::prelude::*;

use crate::{
    Managed, Module,
    attributes::{FactoryKey, InputField, MultilineText, ValueRange},
};

/// Writes numbers into the entity's UI text or 2D text while the game runs.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.TextValue").category("UI"))]
pub struct TextValue {
    /// The text, in which {value} and {number} stand for the inputs.
    #[reflect(@MultilineText)]
    pub template: String,
    /// How many digits {number} has after its point.
    #[reflect(@ValueRange::new(0, 9))]
    pub decimals: u8,
    /// A whole number, such as a flag or a count.
    #[reflect(@InputField)]
    pub value: i32,
    /// Any number, such as a timer's.
    #[reflect(@InputField)]
    pub number: f32,
}

impl Default for TextValue {
    fn default() -> Self {
        Self {
            template: "{value}".into(),
            decimals: 1,
            value: 0,
            number: 0.0,
        }
    }
}

#[derive(Resource)]
pub(super) struct Texts;

impl Module for Texts {
    const NAME: &'static str = "Text values";

    fn manages(managed: &mut Managed) {
        managed.component::<TextValue>();
    }

    fn update_entity(&mut self, world: &mut World, entity: Entity) {
        let Some(part) = world.get::<TextValue>(entity) else {
            return;
        };
        let number = format!("{:.*}", usize::from(part.decimals), part.number);
        let shown = part
            .template
            .replace("{value}", &part.value.to_string())
            .replace("{number}", &number);
        if let Some(text) = world.get_mut::<Text>(entity) {
            text.map_unchanged(|text| &mut text.0).set_if_neq(shown);
        } else if let Some(text) = world.get_mut::<Text2d>(entity) {
            text.map_unchanged(|text| &mut text.0).set_if_neq(shown);
        }
    }
}
