//! What a field can hold.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::file::{is_default, raw_option};
use crate::{AssetKind, Value};

/// The type of a value. Each variant says how a resolved value of it is spelt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Type {
    /// [`Value::Bool`].
    Bool,
    /// [`Value::Int`], or [`Value::BigInt`] above `i128::MAX`.
    Int(Int),
    /// [`Value::F32`].
    F32,
    /// [`Value::F64`].
    F64,
    /// [`Value::Char`].
    Char,
    /// [`Value::Str`].
    String,
    /// A [`Value::Tuple`] of two to four axes, named `x`, `y`, `z` and `w`.
    Vector(Box<Type>, usize),
    /// A [`Value::Tuple`] of four [`Value::F32`]: x, y, z, w.
    Quat,
    /// `None`, or an entity's id as a string.
    Entity,
    /// `None`, a path as a string, or `(path: "a.glb", label: "Mesh0")`.
    Asset(AssetKind),
    /// `None`, or the name or GUID of a property that descends from the named base.
    Property(SmolStr),
    /// [`Value::Option`].
    Option(Box<Type>),
    /// [`Value::List`].
    List(Box<Type>),
    /// A [`Value::List`] of a fixed length.
    Array(Box<Type>, usize),
    /// A sorted [`Value::List`] without repeats.
    Set(Box<Type>),
    /// A [`Value::Map`], sorted by key.
    Map(Box<Type>, Box<Type>),
    /// [`Value::Tuple`].
    Tuple(Vec<Type>),
    /// The struct or enum with this type path; see [`Shape`].
    Named(SmolStr),
    /// A type that reflection cannot see into. It has no authored value, and resolves to `()`.
    Opaque(SmolStr),
}

impl Type {
    /// The type path of Bevy's `Color`.
    pub const COLOR: &'static str = "bevy_color::color::Color";

    /// A vector of single-precision floats.
    pub fn vector(axes: usize) -> Self {
        Self::Vector(Box::new(Self::F32), axes)
    }
}

/// The width and sign of an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is the Rust type of that name")]
pub enum Int {
    I8,
    I16,
    I32,
    I64,
    I128,
    U8,
    U16,
    U32,
    U64,
    U128,
}

impl Int {
    /// The least and the greatest value.
    pub fn bounds(self) -> (i128, u128) {
        let signed = |bits: u32| (i128::MIN >> (128 - bits), u128::MAX >> (129 - bits));
        let unsigned = |bits: u32| (0, u128::MAX >> (128 - bits));
        match self {
            Self::I8 => signed(8),
            Self::I16 => signed(16),
            Self::I32 => signed(32),
            Self::I64 => signed(64),
            Self::I128 => signed(128),
            Self::U8 => unsigned(8),
            Self::U16 => unsigned(16),
            Self::U32 => unsigned(32),
            Self::U64 => unsigned(64),
            Self::U128 => unsigned(128),
        }
    }
}

/// A struct or an enum.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TypeDef {
    /// The doc comment.
    #[serde(default, skip_serializing_if = "is_default")]
    pub doc: String,
    /// Whether it is a colour, which is edited with a picker and is overridden whole.
    #[serde(default, skip_serializing_if = "is_default")]
    pub color: bool,
    /// Its fields or variants.
    pub shape: Shape,
    /// What a new value starts as: the type's `Default`. Without one, each field starts at zero.
    #[serde(default, skip_serializing_if = "is_default", with = "raw_option")]
    pub start: Option<Value>,
}

impl TypeDef {
    /// A type with the given shape and nothing else.
    pub fn new(shape: Shape) -> Self {
        Self {
            doc: String::new(),
            color: false,
            shape,
            start: None,
        }
    }
}

/// The inside of a [`TypeDef`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// A [`Value::Struct`] with every field in this order; a [`Value::Tuple`] if the fields are named
    /// `0`, `1` and so on; `()` if there are none.
    Struct(Vec<Field>),
    /// A [`Value::Ident`] for a variant without fields, or else a [`Value::Named`] around its fields,
    /// which are spelt as a struct's.
    Enum(Vec<Variant>),
}

/// One variant of an enum.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variant {
    /// Its name.
    pub name: SmolStr,
    /// The doc comment.
    #[serde(default, skip_serializing_if = "is_default")]
    pub doc: String,
    /// Names that it had before, which files may still use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub former: Vec<SmolStr>,
    /// Its data.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: Vec<Field>,
    /// The whole value that choosing this variant gives. Without one, each field starts as its type does.
    #[serde(default, skip_serializing_if = "is_default", with = "raw_option")]
    pub start: Option<Value>,
}

impl Variant {
    /// A variant with the given fields and nothing else.
    pub fn new(name: impl Into<SmolStr>, fields: Vec<Field>) -> Self {
        Self {
            name: name.into(),
            doc: String::new(),
            former: Vec::new(),
            fields,
            start: None,
        }
    }

    /// The variant that has or had this name.
    pub(super) fn find<'a>(variants: &'a [Self], name: &str) -> Option<&'a Self> {
        let formerly = || {
            variants
                .iter()
                .find(|variant| variant.former.iter().any(|old| old == name))
        };
        variants
            .iter()
            .find(|variant| variant.name == name)
            .or_else(formerly)
    }
}

/// One field of a struct or variant, with the attributes that shape its widget.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Field {
    /// Its name, which is `0`, `1` and so on in a tuple struct.
    pub name: SmolStr,
    /// What it holds.
    #[serde(rename = "type")]
    pub ty: Type,
    /// The doc comment.
    #[serde(default, skip_serializing_if = "is_default")]
    pub doc: String,
    /// Names that it had before, which files may still use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub former: Vec<SmolStr>,
    /// The least that each number in it may be.
    #[serde(default, skip_serializing_if = "is_default")]
    pub min: Option<f64>,
    /// The most that each number in it may be.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max: Option<f64>,
    /// What a slider or a scrub moves by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub step: Option<f64>,
    /// What its numbers measure.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dimension: Option<Dimension>,
    /// Whether it is a parameter, an input or an output.
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: super::Role,
    /// How it is dragged in the viewport.
    #[serde(default, skip_serializing_if = "is_default")]
    pub handle: Option<FieldHandle>,
    /// Shown, but not edited.
    #[serde(default, skip_serializing_if = "is_default")]
    pub read_only: bool,
    /// Left out of the inspector.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Text of several lines.
    #[serde(default, skip_serializing_if = "is_default")]
    pub multiline: bool,
    /// A struct whose rows start folded away in the inspector.
    #[serde(default, skip_serializing_if = "is_default")]
    pub folded: bool,
}

impl Field {
    /// A field with no attributes.
    pub fn new(name: impl Into<SmolStr>, ty: Type) -> Self {
        Self {
            name: name.into(),
            ty,
            doc: String::new(),
            former: Vec::new(),
            min: None,
            max: None,
            step: None,
            dimension: None,
            handle: None,
            role: super::Role::Parameter,
            read_only: false,
            hidden: false,
            multiline: false,
            folded: false,
        }
    }
}

/// What a field means in the entity's own space, which gives it a handle in the viewport.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FieldHandle {
    /// A `Vec2` or `Vec3` that is a position.
    Point,
    /// A position that the component's other handles are centred on.
    Center,
    /// A number that is the radius of a circle or sphere.
    Radius,
    /// A radius that the entity's scale does not change, as a light's.
    Range,
    /// A distance along the entity's own -z that its scale does not change.
    Reach,
    /// A `Vec2` or `Vec3` that is the size of a centred box, or a `Rect`.
    Box,
    /// A number that is a centred length along y.
    Height,
    /// A `Vec2` or `Vec3` whose direction counts. A drag keeps its length.
    Direction,
    /// A number of radians from the x axis: about z in 2D, and about y in 3D.
    Angle,
    /// A list of positions, joined in order.
    Path,
    /// A list of at least three positions, joined in a ring.
    Polygon,
}

/// The physical dimension of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Dimension {
    /// World units: metres in 3D, pixels in 2D.
    Length,
    /// Pixels of an image or of the screen.
    Pixels,
    /// Radians, shown as degrees.
    Angle,
    /// Seconds.
    Time,
    /// World units a second.
    Speed,
    /// Radians a second, shown as degrees a second.
    AngularSpeed,
    /// World units a second, each second.
    Acceleration,
    /// Kilograms.
    Mass,
    /// Newtons.
    Force,
    /// Times a second.
    Frequency,
    /// A factor, where 1 changes nothing.
    Scale,
    /// Lumens.
    LuminousPower,
    /// Lux.
    Illuminance,
}

impl Dimension {
    /// The unit that is shown, in a 2D scene if `flat`, and what a stored number is multiplied by to be in it.
    pub fn shown(self, flat: bool) -> (&'static str, f64) {
        let degrees = 1f64.to_degrees();
        match self {
            Self::Length if !flat => ("m", 1.0),
            Self::Length | Self::Pixels => ("px", 1.0),
            Self::Angle => ("°", degrees),
            Self::Time => ("s", 1.0),
            Self::Speed => (if flat { "px/s" } else { "m/s" }, 1.0),
            Self::AngularSpeed => ("°/s", degrees),
            Self::Acceleration => (if flat { "px/s²" } else { "m/s²" }, 1.0),
            Self::Mass => ("kg", 1.0),
            Self::Force => ("N", 1.0),
            Self::Frequency => ("Hz", 1.0),
            Self::Scale => ("×", 1.0),
            Self::LuminousPower => ("lm", 1.0),
            Self::Illuminance => ("lx", 1.0),
        }
    }
}
