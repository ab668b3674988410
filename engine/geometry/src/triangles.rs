//! Triangles for drawing.

use glam::Vec2;
use i_triangle::int::unchecked::IntUncheckedTriangulatable;

use crate::Polygon;
use crate::grid::{Grid, for_triangles};
use crate::predicates::turn;

/// An indexed mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Triangles {
    /// The polygon's corners, and the points at which its edges cross, in no particular order.
    pub vertices: Vec<Vec2>,
    /// Three indices into `vertices` for each triangle, counter-clockwise.
    pub indices: Vec<[u32; 3]>,
}

impl Triangles {
    /// The corners of each triangle.
    pub fn iter(&self) -> impl Iterator<Item = [Vec2; 3]> {
        let vertex = |index: u32| self.vertices.get(index as usize).copied();
        let corners = move |&[a, b, c]: &[u32; 3]| Some([vertex(a)?, vertex(b)?, vertex(c)?]);
        self.indices.iter().filter_map(corners)
    }
}

impl Polygon {
    /// Triangles that cover the polygon without overlapping, each with an area.
    ///
    /// An outline that crosses itself is filled too. There are none only if nothing is covered.
    pub fn triangles(&self) -> Triangles {
        let grid = Grid::around(&[self]);
        let mesh = grid.fill(self, for_triangles()).uncheck_triangulate();
        let vertices = grid.restore_ring(mesh.points());
        // Rounding a crossing to `f32` can flatten a sliver, or turn it over.
        let has_area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| vertices[index as usize]);
            turn(a, b, c) > 0.0
        };
        let mut indices = mesh.triangle_indices::<u32>().as_chunks().0.to_vec();
        indices.retain(has_area);
        Triangles { vertices, indices }
    }
}
