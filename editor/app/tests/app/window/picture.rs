//! Pixels of the screen.

use egui::{Pos2, Rect, pos2};
use image::RgbImage;

/// A copy of the screen.
pub struct Picture(pub RgbImage);

impl Picture {
    /// Reads Xvfb's frame buffer, which is an XWD file with four bytes to a pixel.
    pub fn from_xwd(bytes: &[u8]) -> Self {
        let field = |at: usize| u32::from_be_bytes([0, 1, 2, 3].map(|byte| bytes[at * 4 + byte]));
        let (start, stride) = (field(0) + field(19) * 12, field(12));
        Self(RgbImage::from_fn(field(4), field(5), |x, y| {
            let at = (start + y * stride + x * 4) as usize;
            [bytes[at + 2], bytes[at + 1], bytes[at]].into()
        }))
    }

    /// The colour at a point.
    pub fn at(&self, at: Pos2) -> [u8; 3] {
        self.0.get_pixel(at.x as u32, at.y as u32).0
    }

    /// The pixels inside `area` that `wanted` accepts.
    pub fn matching(
        &self,
        area: Rect,
        wanted: impl Fn([u8; 3]) -> bool,
    ) -> impl Iterator<Item = Pos2> {
        let across = area.left() as u32..(area.right().ceil() as u32).min(self.0.width());
        let down = area.top() as u32..(area.bottom().ceil() as u32).min(self.0.height());
        down.flat_map(move |y| {
            across
                .clone()
                .map(move |x| pos2(x as f32 + 0.5, y as f32 + 0.5))
        })
        .filter(move |at| area.contains(*at) && wanted(self.at(*at)))
    }

    /// The rectangle around all that has very nearly this colour inside `area`.
    pub fn find(&self, area: Rect, color: [u8; 3]) -> Option<Rect> {
        let pixels = self.matching(area, |other| difference(color, other) <= 6);
        pixels
            .map(|at| Rect::from_center_size(at, egui::Vec2::splat(1.0)))
            .reduce(Rect::union)
    }
}

/// How far apart two colours are in the channel where they differ most.
pub fn difference(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3)
        .map(|at| a[at].abs_diff(b[at]))
        .max()
        .unwrap_or_default()
}
