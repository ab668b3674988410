//! Polygons for level design: validation, triangles, convex parts and booleans.
//!
//! ```
//! use dunlin_geometry::{Polygon, Vec2};
//!
//! let wall = Polygon::rectangle(Vec2::ZERO, Vec2::new(10.0, 6.0));
//! let window = Polygon::rectangle(Vec2::new(4.0, 2.0), Vec2::new(6.0, 4.0));
//! let pieces = wall.subtract(&window);
//! let wall = &pieces[0];
//!
//! assert_eq!(wall.holes.len(), 1);
//! assert_eq!(wall.area(), 56.0);
//! assert!(!wall.contains(Vec2::new(5.0, 3.0)));
//! assert!(wall.problems().is_empty());
//! assert_eq!(wall.triangles().indices.len(), 8); // for a mesh
//! assert!(wall.convex_parts().len() >= 4); // for a collider
//! ```
//!
//! A shape is often broken while someone edits it, so every method accepts any [`Polygon`] and
//! gives the best answer there is. [`Polygon::problems`] says what is wrong, and where.
//!
//! The crate knows nothing of Bevy, entities or documents. Y points up.

mod boolean;
mod convex;
mod grid;
mod measure;
mod origins;
mod polygon;
mod predicates;
mod ring;
mod triangles;
mod validate;

pub use glam::Vec2;
pub use measure::Bounds;
pub use polygon::{Axis, Polygon};
pub use ring::{Edge, EdgeId, Ring};
pub use triangles::Triangles;
pub use validate::Problem;
