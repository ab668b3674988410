//! What physics reads from a surface property.

use crate::{Parameters, Properties, PropertyLink};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Finish {
    pub friction: f32,
    pub restitution: f32,
}

impl Finish {
    /// The defaults of `surface_base`.
    pub const PLAIN: Self = Self {
        friction: 0.5,
        restitution: 0.0,
    };

    pub fn of(surface: &Parameters) -> Self {
        let number = |name| surface.get::<f32>(name).filter(|number| number.is_finite());
        Self {
            friction: number("friction").unwrap_or(Self::PLAIN.friction).max(0.0),
            restitution: number("restitution")
                .unwrap_or(Self::PLAIN.restitution)
                .clamp(0.0, 1.0),
        }
    }

    pub fn linked(link: &PropertyLink, properties: &Properties) -> Option<Self> {
        properties.follow(link).as_ref().map(Self::of)
    }
}

/// What becomes of one contact with a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    /// It does not count.
    Pass,
    /// It counts, perhaps with a finish other than the collider's.
    Block(Option<Finish>),
}
