//! The window around the viewport and the inspector.

mod assets;
mod cameras;
mod documents;
mod editing;
mod game;
mod hierarchy;
mod looks;
mod messages;
mod opening;
mod references;
mod settings;
mod shared_steps;
mod stock;

use crate::desk::{Desk, MAIN, desk, scene};

const YARD: &str = r#"
    "gate": (name: "Gate", order: "a", components: {"Transform": (translation: (5.0, 0.0, 0.0))}),
    "lamp": (name: "Lamp", parent: "tower", components: {"PointLight": (range: 12.5)}),
    "tower": (name: "Tower", order: "b", components: {"Transform": (translation: (1.0, 2.0, 0.0))}),
    "wall": (name: "Wall", order: "c", components: {"Transform": ()}),
"#;

const CART: &str = r#"
    "cart": (name: "Cart", components: {"Transform": ()}),
    "wheel": (name: "Wheel", parent: "cart", components: {"Transform": ()}),
"#;

/// `Gate Tower(Lamp) Wall`, and the prefab `Cart(Wheel)`.
fn yard() -> Desk {
    desk(&[(MAIN, &scene(YARD)), ("cart.scene.ron", &scene(CART))])
}
