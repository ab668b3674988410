//! The types that are converted whole, most of which reflection cannot see into.

use std::{
    any::TypeId,
    borrow::Cow,
    collections::BTreeSet,
    num::NonZero,
    ops::{Range, RangeInclusive},
    path::PathBuf,
    sync::{LazyLock, Mutex, PoisonError},
    time::Duration,
};

use bevy::{platform::collections::HashMap, prelude::*, reflect::attributes::CustomAttributes};
use dunlin_data::{
    SmolStr, Value,
    schema::{Dimension, Field, Int, Type},
};

/// A type with a conversion of its own.
pub(crate) trait Plain: Sized {
    fn ty() -> Type;
    fn to_value(&self) -> Value;
    fn from_value(value: &Value) -> Option<Self>;

    /// The fields of the struct that stands for it, if its type is [`Type::Named`].
    fn fields() -> Vec<Field> {
        Vec::new()
    }
}

/// A [`Plain`] type, erased.
pub(crate) struct Leaf {
    pub ty: fn() -> Type,
    pub fields: fn() -> Vec<Field>,
    pub read: fn(&dyn PartialReflect) -> Option<Value>,
    pub write: fn(&Value) -> Option<Box<dyn PartialReflect>>,
    /// As `write`, over a value of the type.
    pub set: fn(&Value, &mut dyn PartialReflect) -> Option<()>,
    /// Whether it is a number that cannot be zero.
    pub non_zero: bool,
}

impl Leaf {
    pub fn find(id: TypeId) -> Option<&'static Self> {
        static LEAVES: LazyLock<HashMap<TypeId, Leaf>> = LazyLock::new(leaves);
        LEAVES.get(&id)
    }

    fn of<T: Plain + PartialReflect>(non_zero: bool) -> (TypeId, Self) {
        let leaf = Self {
            ty: T::ty,
            fields: T::fields,
            read: |value| value.try_downcast_ref::<T>().map(T::to_value),
            write: |value| Some(Box::new(T::from_value(value)?)),
            set: |value, old| {
                *old.try_downcast_mut::<T>()? = T::from_value(value)?;
                Some(())
            },
            non_zero,
        };
        (TypeId::of::<T>(), leaf)
    }
}

fn leaves() -> HashMap<TypeId, Leaf> {
    let mut leaves = HashMap::new();
    macro_rules! add {
        ($($ty:ty),*) => { leaves.extend([$(Leaf::of::<$ty>(false)),*]) };
    }
    macro_rules! integers {
        ($($ty:ty),*) => {
            add!($($ty),*);
            leaves.extend([$(Leaf::of::<NonZero<$ty>>(true)),*]);
        };
    }
    macro_rules! ranges {
        ($($ty:ty),*) => { add!($(Range<$ty>, RangeInclusive<$ty>),*) };
    }
    integers!(
        i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize
    );
    add!(bool, f32, f64, char, Duration, Vec2, Vec3, Vec4, Quat);
    add!(
        String,
        SmolStr,
        Cow<'static, str>,
        &'static str,
        PathBuf,
        Name
    );
    ranges!(f32, f64, i32, i64, u8, u16, u32, u64, usize);
    add!(
        BTreeSet<String>,
        BTreeSet<char>,
        BTreeSet<i32>,
        BTreeSet<i64>
    );
    add!(
        BTreeSet<u8>,
        BTreeSet<u16>,
        BTreeSet<u32>,
        BTreeSet<u64>,
        BTreeSet<usize>
    );
    leaves
}

/// The bounds that an attribute such as `@0.0..=1.0_f32` gives.
pub(crate) fn bounds(attributes: &CustomAttributes) -> Option<(f64, f64)> {
    attributes.iter().find_map(|(id, attribute)| {
        let range = (Leaf::find(*id)?.read)(attribute.as_partial_reflect())?;
        let bound = |name| match range.field(name)? {
            // Through its text, so that 0.1 stays 0.1.
            Value::F32(number) => number.to_string().parse().ok(),
            other => other.as_f64(),
        };
        let (start, end) = (bound("start")?, bound("end")?);
        let whole = matches!(range.field("end")?, Value::Int(_));
        let open = attribute.reflect_type_ident() == Some("Range");
        Some((start, if whole && open { end - 1.0 } else { end }))
    })
}

macro_rules! plain {
    ($rust:ty, $ty:expr, |$this:ident| $to:expr, |$value:ident| $from:expr) => {
        impl Plain for $rust {
            fn ty() -> Type {
                $ty
            }

            fn to_value(&self) -> Value {
                let $this = self;
                $to
            }

            fn from_value($value: &Value) -> Option<Self> {
                $from
            }
        }
    };
}

macro_rules! integers {
    ($wide:ty, $wrap:path: $($rust:ty => $width:ident),*) => {$(
        plain!($rust, Type::Int(Int::$width), |n| $wrap(*n as $wide), |value| integer(value));
        plain!(NonZero<$rust>, <$rust>::ty(), |n| n.get().to_value(), |value| Self::new(integer(value)?));
    )*};
}

integers!(i128, Value::Int: i8 => I8, i16 => I16, i32 => I32, i64 => I64, i128 => I128, isize => I64);
integers!(u128, Value::from: u8 => U8, u16 => U16, u32 => U32, u64 => U64, u128 => U128, usize => U64);

fn integer<T: TryFrom<i128> + TryFrom<u128>>(value: &Value) -> Option<T> {
    match *value {
        Value::Int(number) => number.try_into().ok(),
        Value::BigInt(number) => number.try_into().ok(),
        _ => None,
    }
}

plain!(bool, Type::Bool, |truth| Value::Bool(*truth), |value| value
    .as_bool());
plain!(f32, Type::F32, |number| Value::F32(*number), |value| value
    .as_f32());
plain!(f64, Type::F64, |number| Value::F64(*number), |value| value
    .as_f64());
plain!(
    char,
    Type::Char,
    |letter| Value::Char(*letter),
    |value| match value {
        Value::Char(letter) => Some(*letter),
        _ => None,
    }
);
plain!(
    Vec2,
    Type::vector(2),
    |v| Value::floats(v.to_array()),
    |value| value.as_floats().map(Self::from_array)
);
plain!(
    Vec3,
    Type::vector(3),
    |v| Value::floats(v.to_array()),
    |value| value.as_floats().map(Self::from_array)
);
plain!(
    Vec4,
    Type::vector(4),
    |v| Value::floats(v.to_array()),
    |value| value.as_floats().map(Self::from_array)
);
plain!(Quat, Type::Quat, |q| Value::floats(q.to_array()), |value| {
    value.as_floats().map(Self::from_array)
});
plain!(String, Type::String, |text| text.as_str().into(), |value| {
    value.as_str().map(Self::from)
});
plain!(
    SmolStr,
    Type::String,
    |text| text.as_str().into(),
    |value| value.as_str().map(Self::from)
);
plain!(Name, Type::String, |text| text.as_str().into(), |value| {
    String::from_value(value).map(Self::new)
});
plain!(
    Cow<'static, str>,
    Type::String,
    |text| Value::from(&**text),
    |value| String::from_value(value).map(Self::Owned)
);
plain!(
    &'static str,
    Type::String,
    |text| Value::from(*text),
    |value| value.as_str().map(intern)
);
plain!(
    PathBuf,
    Type::String,
    |path| Value::from(&*path.to_string_lossy()),
    |value| value.as_str().map(Self::from)
);

/// Leaks each distinct text once.
fn intern(text: &str) -> &'static str {
    static TEXTS: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    let text = texts
        .get(text)
        .copied()
        .unwrap_or_else(|| text.to_owned().leak());
    texts.insert(text);
    text
}

const NANOS_A_SECOND: u32 = 1_000_000_000;

/// Spelt as serde spells it, since a float cannot hold every duration.
impl Plain for Duration {
    fn ty() -> Type {
        Type::Named(Self::type_path().into())
    }

    fn to_value(&self) -> Value {
        Value::structure([
            ("secs", self.as_secs().to_value()),
            ("nanos", self.subsec_nanos().to_value()),
        ])
    }

    fn from_value(value: &Value) -> Option<Self> {
        let nanos = Self::from_nanos(integer(value.field("nanos")?)?);
        Self::from_secs(integer(value.field("secs")?)?).checked_add(nanos)
    }

    fn fields() -> Vec<Field> {
        let (mut secs, mut nanos) = (
            Field::new("secs", u64::ty()),
            Field::new("nanos", u32::ty()),
        );
        secs.dimension = Some(Dimension::Time);
        secs.doc = "Whole seconds.".into();
        nanos.max = Some((NANOS_A_SECOND - 1).into());
        nanos.doc = "Billionths of a second, on top of the whole seconds.".into();
        vec![secs, nanos]
    }
}

macro_rules! range {
    ($range:ident, |$this:ident| $ends:expr, $new:expr) => {
        impl<T: Plain> Plain for $range<T>
        where
            Self: TypePath,
        {
            fn ty() -> Type {
                Type::Named(Self::type_path().into())
            }

            fn to_value(&self) -> Value {
                let $this = self;
                Value::structure(["start", "end"].into_iter().zip($ends.map(T::to_value)))
            }

            fn from_value(value: &Value) -> Option<Self> {
                Some($new(
                    T::from_value(value.field("start")?)?,
                    T::from_value(value.field("end")?)?,
                ))
            }

            fn fields() -> Vec<Field> {
                vec![Field::new("start", T::ty()), Field::new("end", T::ty())]
            }
        }
    };
}

range!(
    Range,
    |range| [&range.start, &range.end],
    |start, end| start..end
);
range!(
    RangeInclusive,
    |range| [range.start(), range.end()],
    RangeInclusive::new
);

impl<T: Plain + Ord> Plain for BTreeSet<T> {
    fn ty() -> Type {
        Type::Set(Box::new(T::ty()))
    }

    fn to_value(&self) -> Value {
        Value::list(self.iter().map(T::to_value))
    }

    fn from_value(value: &Value) -> Option<Self> {
        value.items()?.iter().map(T::from_value).collect()
    }
}
