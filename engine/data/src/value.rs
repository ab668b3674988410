//! The one value type, as RON spells it.

use std::{cmp::Ordering, sync::Arc};

use smol_str::SmolStr;

/// A value with everything that its text says: variant names, field order and full precision.
///
/// A value needs no schema, so data of an unknown type is held as faithfully as any other. Containers
/// are shared, which makes a clone cheap and lets history keep old values at the cost of what changed.
///
/// A *stored* value is whatever a file holds, often a sparse patch. A *resolved* value is complete and
/// has the one spelling that [`crate::schema::Type`] documents for its type.
///
/// Equality is exact: floats compare by their bits, and field order counts.
#[derive(Clone, Debug)]
// A wide tag costs no room, and a value is then moved in whole words, which is much faster.
#[repr(u64)]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// An integer.
    Int(i128),
    /// An integer above `i128::MAX`.
    BigInt(u128),
    /// A float that is known to be single precision, and is spelt as briefly as that allows.
    F32(f32),
    /// Any other float. The reader gives this for every float.
    F64(f64),
    /// `'a'`.
    Char(char),
    /// `"text"`.
    Str(SmolStr),
    /// `b"bytes"`.
    Bytes(Arc<[u8]>),
    /// `None` or `Some(x)`.
    Option(Option<Arc<Value>>),
    /// `[a, b]`.
    List(Arc<[Value]>),
    /// `{key: value}`.
    Map(Arc<[(Value, Value)]>),
    /// `(a, b)`. The empty tuple `()` is also the patch that sets nothing.
    Tuple(Arc<[Value]>),
    /// `(name: value)`, with at least one field.
    Struct(Arc<[(SmolStr, Value)]>),
    /// A bare name such as `Fast`: a variant without data.
    Ident(SmolStr),
    /// `Name(a, b)` or `Name(field: value)`: a name, then a [`Value::Tuple`] or a [`Value::Struct`].
    Named(Arc<(SmolStr, Value)>),
}

impl Value {
    /// `None`.
    pub const NONE: Self = Self::Option(None);

    /// `()`.
    pub fn unit() -> Self {
        Self::Tuple(Arc::default())
    }

    /// `Some(value)`.
    pub fn some(value: Self) -> Self {
        Self::Option(Some(Arc::new(value)))
    }

    /// A list of the given items.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().collect())
    }

    /// A tuple of the given items.
    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Tuple(items.into_iter().collect())
    }

    /// A vector or quaternion of single-precision floats.
    pub fn floats(axes: impl IntoIterator<Item = f32>) -> Self {
        Self::tuple(axes.into_iter().map(Self::F32))
    }

    /// A map of the given entries.
    pub fn map(entries: impl IntoIterator<Item = (Self, Self)>) -> Self {
        Self::Map(entries.into_iter().collect())
    }

    /// A struct of the given fields, or `()` if there are none.
    pub fn structure<N: Into<SmolStr>>(fields: impl IntoIterator<Item = (N, Self)>) -> Self {
        let fields: Arc<[_]> = fields.into_iter().map(|(n, v)| (n.into(), v)).collect();
        if fields.is_empty() {
            Self::unit()
        } else {
            Self::Struct(fields)
        }
    }

    /// `name` followed by `body`, which is a tuple or a struct.
    pub fn named(name: impl Into<SmolStr>, body: Self) -> Self {
        Self::Named(Arc::new((name.into(), body)))
    }

    /// How many levels of brackets its text has.
    pub fn depth(&self) -> usize {
        let deepest = match self {
            Self::Named(named) => return named.1.depth(),
            Self::Option(Some(held)) => Some(held.depth()),
            Self::List(items) | Self::Tuple(items) => items.iter().map(Self::depth).max(),
            Self::Struct(fields) => fields.iter().map(|(_, value)| value.depth()).max(),
            Self::Map(pairs) => pairs.iter().map(|(k, v)| k.depth().max(v.depth())).max(),
            _ => return 0,
        };
        deepest.unwrap_or(0) + 1
    }

    /// Whether this is `()`.
    pub fn is_unit(&self) -> bool {
        matches!(self, Self::Tuple(items) if items.is_empty())
    }

    /// The truth value, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self {
            Some(*value)
        } else {
            None
        }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Str(text) = self {
            Some(text)
        } else {
            None
        }
    }

    /// Any number as a double, rounded if need be.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(n) => Some(n as f64),
            Self::BigInt(n) => Some(n as f64),
            Self::F32(n) => Some(f64::from(n)),
            Self::F64(n) => Some(n),
            _ => None,
        }
    }

    /// Any number as a single-precision float: the one that its shortest spelling reads as.
    pub fn as_f32(&self) -> Option<f32> {
        match *self {
            Self::Int(n) => Some(n as f32),
            Self::BigInt(n) => Some(n as f32),
            Self::F32(n) => Some(n),
            // A double halfway between two singles may have been rounded onto the tie when it was
            // read, so its decimal spelling decides.
            Self::F64(n) if n.to_bits() & 0x1fff_ffff == 0x1000_0000 => n.to_string().parse().ok(),
            Self::F64(n) => Some(n as f32),
            _ => None,
        }
    }

    /// The axes of a resolved vector or quaternion.
    pub fn as_floats<const N: usize>(&self) -> Option<[f32; N]> {
        let items: &[Self; N] = self.items()?.try_into().ok()?;
        let mut axes = [0.0; N];
        for (axis, item) in axes.iter_mut().zip(items) {
            *axis = item.as_f32()?;
        }
        Some(axes)
    }

    /// The items of a list or tuple.
    pub fn items(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) | Self::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// The fields of a struct, with or without its name. `()` has none.
    pub fn fields(&self) -> Option<&[(SmolStr, Self)]> {
        match self {
            Self::Struct(fields) => Some(fields),
            Self::Tuple(items) if items.is_empty() => Some(&[]),
            Self::Named(named) => named.1.fields(),
            _ => None,
        }
    }

    /// The field called `name`, if this is a struct that has it.
    pub fn field(&self, name: &str) -> Option<&Self> {
        self.fields()?
            .iter()
            .find(|(n, _)| n == name)
            .map(|(_, value)| value)
    }

    /// The name of an enum variant, and its data if it has any.
    pub fn variant(&self) -> Option<(&SmolStr, Option<&Self>)> {
        match self {
            Self::Ident(name) => Some((name, None)),
            Self::Named(named) => Some((&named.0, Some(&named.1))),
            _ => None,
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Bool(_) => 0,
            Self::Int(_) => 1,
            Self::BigInt(_) => 2,
            Self::F32(_) => 3,
            Self::F64(_) => 4,
            Self::Char(_) => 5,
            Self::Str(_) => 6,
            Self::Bytes(_) => 7,
            Self::Option(_) => 8,
            Self::List(_) => 9,
            Self::Map(_) => 10,
            Self::Tuple(_) => 11,
            Self::Struct(_) => 12,
            Self::Ident(_) => 13,
            Self::Named(_) => 14,
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        fn shared<T: Ord + ?Sized>(a: &Arc<T>, b: &Arc<T>) -> Ordering {
            if Arc::ptr_eq(a, b) {
                Ordering::Equal
            } else {
                a.cmp(b)
            }
        }
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::BigInt(a), Self::BigInt(b)) => a.cmp(b),
            (Self::F32(a), Self::F32(b)) => a.total_cmp(b),
            (Self::F64(a), Self::F64(b)) => a.total_cmp(b),
            (Self::Char(a), Self::Char(b)) => a.cmp(b),
            (Self::Str(a), Self::Str(b)) | (Self::Ident(a), Self::Ident(b)) => a.cmp(b),
            (Self::Bytes(a), Self::Bytes(b)) => a.cmp(b),
            (Self::Option(a), Self::Option(b)) => a.cmp(b),
            (Self::List(a), Self::List(b)) | (Self::Tuple(a), Self::Tuple(b)) => shared(a, b),
            (Self::Map(a), Self::Map(b)) => shared(a, b),
            (Self::Struct(a), Self::Struct(b)) => shared(a, b),
            (Self::Named(a), Self::Named(b)) => shared(a, b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Str(text.into())
    }
}

impl From<u128> for Value {
    fn from(number: u128) -> Self {
        i128::try_from(number).map_or(Self::BigInt(number), Self::Int)
    }
}
