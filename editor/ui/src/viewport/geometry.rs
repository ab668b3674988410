//! Rays, boxes and volumes.

use glam::{Affine3A, BVec3, Vec3, Vec4};

/// A half line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Which way it goes, with a length of one.
    pub direction: Vec3,
}

impl Ray {
    /// The point at `distance` along it.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Where it meets the plane through `point`, unless that is behind it or edge on.
    pub fn meet_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let slope = self.direction.dot(normal);
        let distance = (point - self.origin).dot(normal) / slope;
        let met = self.at(distance);
        // Rounding along a long ray would leave the point a little off the plane.
        (slope.abs() > 1e-3 && distance > 0.0).then(|| met - normal * (met - point).dot(normal))
    }

    /// How far along the line through `point` it passes closest, unless that is behind it.
    pub fn pass_line(&self, point: Vec3, along: Vec3) -> Option<f32> {
        let cosine = self.direction.dot(along);
        let sine_squared = 1.0 - cosine * cosine;
        let gap = point - self.origin;
        let on_ray = (gap.dot(self.direction) - cosine * gap.dot(along)) / sine_squared;
        (sine_squared > 1e-4 && on_ray > 0.0).then(|| on_ray * cosine - gap.dot(along))
    }
}

/// A box along the axes of some space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its lowest corner.
    pub min: Vec3,
    /// Its highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box that reaches `half` to each side of `center`.
    pub fn around(center: Vec3, half: Vec3) -> Self {
        Self {
            min: center - half.abs(),
            max: center + half.abs(),
        }
    }

    /// Its middle.
    pub fn center(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Its width, height and depth.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// Its corners. Bits 0, 1 and 2 of an index choose the high side in x, y and z.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|at| {
            let high = BVec3::new(at & 1 != 0, at & 2 != 0, at & 4 != 0);
            Vec3::select(high, self.max, self.min)
        })
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// The smallest box of another space that holds this one.
    pub fn transformed(&self, other_from_this: &Affine3A) -> Self {
        let half = other_from_this.matrix3.abs() * (self.size() / 2.0);
        Self::around(other_from_this.transform_point3(self.center()), half)
    }

    /// Whether it has a place and a size that can be worked with.
    pub fn is_finite(&self) -> bool {
        self.size().is_finite()
    }

    /// How far along `ray` the box begins, which is zero from inside it.
    pub fn entry(&self, ray: &Ray) -> Option<f32> {
        let (mut enter, mut leave) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let low = self.min[axis] - ray.origin[axis];
            let high = self.max[axis] - ray.origin[axis];
            if ray.direction[axis] == 0.0 {
                if low > 0.0 || high < 0.0 {
                    return None;
                }
            } else {
                let (a, b) = (low / ray.direction[axis], high / ray.direction[axis]);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            }
        }
        (enter <= leave).then_some(enter)
    }
}

/// The part of the world that is seen through a rectangle of the viewport.
#[derive(Clone, Copy, Debug)]
pub struct Volume {
    /// Each as a normal that points inwards, and an offset.
    pub(super) planes: [Vec4; 5],
}

impl Volume {
    /// Whether `point` is inside.
    pub fn contains(&self, point: Vec3) -> bool {
        let point = point.extend(1.0);
        self.planes.iter().all(|plane| plane.dot(point) >= 0.0)
    }

    /// Whether any of `bounds` may be inside.
    pub fn touches(&self, bounds: &Bounds) -> bool {
        self.planes.iter().all(|plane| {
            let inwards = plane.truncate().cmpge(Vec3::ZERO);
            plane.dot(Vec3::select(inwards, bounds.max, bounds.min).extend(1.0)) >= 0.0
        })
    }
}

/// The multiple of `step` that is nearest to `value`, in its shortest spelling.
pub(super) fn round_to(value: f32, step: f32) -> f32 {
    // In single precision, three steps of 0.1 are not the number that a person writes as 0.3.
    let step = format!("{step:e}").parse::<f64>().unwrap_or_default();
    let rounded = ((f64::from(value) / step).round() * step) as f32;
    if rounded.is_finite() {
        rounded + 0.0
    } else {
        value
    }
}

/// The largest power of ten that is no more than `size`.
pub(super) fn decade(size: f32) -> f32 {
    10_f64.powi((size * 1.0001).log10().floor() as i32) as f32
}
