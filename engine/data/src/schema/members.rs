//! One view of the things that merge by field: structs, tuples, vectors and a variant's data.

use std::slice;

use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use super::{Field, Schema, Shape, Type, TypeDef, short_name};
use crate::Value;

const AXES: [&str; 4] = ["x", "y", "z", "w"];

/// The members of a type.
#[derive(Clone, Copy, Debug)]
pub(super) enum Members<'a> {
    Fields(&'a [Field]),
    Places(&'a [Type]),
    Axes(&'a Type, usize),
}

/// What a patch sets.
#[derive(Clone, Copy)]
pub(super) enum Patch<'v> {
    Named(&'v [(SmolStr, Value)]),
    Placed(&'v [Value]),
    /// A map with text keys, which is how a field is written whose name RON cannot spell.
    Keyed(&'v [(Value, Value)]),
}

impl Schema {
    /// The members of a type that has them. A colour's or a quaternion's are among them, though it is
    /// overridden whole; see [`Self::is_whole`].
    pub(super) fn members<'a>(&'a self, ty: &'a Type) -> Option<Members<'a>> {
        Members::new(ty, self.def(ty))
    }

    /// Whether a type with members is nevertheless replaced whole.
    pub(super) fn is_whole(&self, ty: &Type) -> bool {
        is_whole(ty, self.def(ty))
    }

    /// The members of a type that merges by field.
    pub(super) fn merged_members<'a>(&'a self, ty: &'a Type) -> Option<Members<'a>> {
        let def = self.def(ty);
        Members::new(ty, def).filter(|_| !is_whole(ty, def))
    }
}

/// As [`Schema::is_whole`], given the type's [`Schema::def`].
pub(super) fn is_whole(ty: &Type, def: Option<&TypeDef>) -> bool {
    matches!(ty, Type::Quat) || def.is_some_and(|def| def.color)
}

impl<'a> Members<'a> {
    /// As [`Schema::members`], given the type's [`Schema::def`].
    pub fn new(ty: &'a Type, def: Option<&'a TypeDef>) -> Option<Self> {
        match ty {
            Type::Vector(axis, axes) => Some(Self::Axes(axis, (*axes).min(4))),
            Type::Quat => Some(Self::Axes(&Type::F32, 4)),
            Type::Tuple(places) => Some(Self::Places(places)),
            _ => match &def?.shape {
                Shape::Struct(fields) => Some(Self::Fields(fields)),
                Shape::Enum(_) => None,
            },
        }
    }

    pub fn len(self) -> usize {
        match self {
            Self::Fields(fields) => fields.len(),
            Self::Places(places) => places.len(),
            Self::Axes(_, axes) => axes,
        }
    }

    pub fn ty(self, at: usize) -> &'a Type {
        match self {
            Self::Fields(fields) => &fields[at].ty,
            Self::Places(places) => &places[at],
            Self::Axes(axis, _) => axis,
        }
    }

    pub fn field(self, at: usize) -> Option<&'a Field> {
        if let Self::Fields(fields) = self {
            fields.get(at)
        } else {
            None
        }
    }

    /// What a field path calls the member.
    pub fn name(self, at: usize) -> SmolStr {
        match self {
            Self::Fields(fields) => fields[at].name.clone(),
            Self::Places(_) => at.to_smolstr(),
            Self::Axes(..) => SmolStr::new_static(AXES[at]),
        }
    }

    pub fn names(self) -> Vec<SmolStr> {
        (0..self.len()).map(|at| self.name(at)).collect()
    }

    /// What a sparse patch calls the member. A RON field name cannot be a number, so `0` is `_0`.
    pub fn stored_name(self, at: usize) -> SmolStr {
        if self.is_numbered() {
            format_smolstr!("_{at}")
        } else {
            self.name(at)
        }
    }

    fn is_numbered(self) -> bool {
        match self {
            Self::Fields(fields) => fields
                .first()
                .is_some_and(|field| field.name.as_str() == "0"),
            Self::Places(_) => true,
            Self::Axes(..) => false,
        }
    }

    /// Whether a whole value is spelt as a tuple.
    pub fn is_placed(self) -> bool {
        self.is_numbered() || matches!(self, Self::Axes(..))
    }

    /// Whether this is a tuple struct or variant with one field, which JSON and paths see through.
    pub fn is_newtype(self) -> bool {
        matches!(self, Self::Fields([_])) && self.is_numbered()
    }

    /// The member that has or had this name.
    pub fn position(self, name: &str) -> Option<usize> {
        let numbered = || {
            name.strip_prefix('_')
                .unwrap_or(name)
                .parse()
                .ok()
                .filter(|at| *at < self.len())
        };
        match self {
            Self::Axes(_, axes) => AXES[..axes]
                .iter()
                .position(|axis| *axis == name)
                .or_else(numbered),
            Self::Fields(fields) if !self.is_numbered() => {
                let formerly = || {
                    fields
                        .iter()
                        .position(|field| field.former.iter().any(|old| old == name))
                };
                fields
                    .iter()
                    .position(|field| field.name.as_str() == name)
                    .or_else(formerly)
            }
            _ => numbered(),
        }
    }

    /// The resolved value with what `member` gives for each.
    pub fn build(self, mut member: impl FnMut(usize) -> Value) -> Value {
        match self {
            Self::Fields(fields @ [_, ..]) if !self.is_numbered() => {
                let field = |at: usize| {
                    let value = member(at);
                    (fields[at].name.clone(), value)
                };
                Value::Struct((0..fields.len()).map(field).collect())
            }
            _ => Value::Tuple((0..self.len()).map(member).collect()),
        }
    }

    /// A member of a resolved value.
    pub fn of(self, resolved: &Value, at: usize) -> Option<&Value> {
        match resolved {
            Value::Struct(fields) => fields.get(at).map(|(_, value)| value),
            other => other.items()?.get(at),
        }
    }

    /// Reads a stored value of the type `ty` in any spelling that fits these members.
    pub fn open<'v>(self, ty: Option<&Type>, stored: &'v Value) -> Option<Patch<'v>> {
        let own_name =
            |name: &str| matches!(ty, Some(Type::Named(path)) if short_name(path) == name);
        let bare = || Some(Patch::Placed(slice::from_ref(stored)));
        match stored {
            Value::Named(named) if !self.is_newtype() || own_name(&named.0) => {
                self.open(None, &named.1)
            }
            Value::Ident(name) if own_name(name) => Some(Patch::Named(&[])),
            Value::Tuple(items) if items.is_empty() => Some(Patch::Named(&[])),
            Value::Tuple(items) if self.is_placed() && items.len() == self.len() => {
                Some(Patch::Placed(items))
            }
            Value::Struct(fields)
                if !self.is_newtype() || fields.iter().any(|(name, _)| name == "_0") =>
            {
                Some(Patch::Named(fields))
            }
            _ if self.is_newtype() => bare(),
            Value::Map(entries) if entries.iter().all(|(key, _)| key.as_str().is_some()) => {
                Some(Patch::Keyed(entries))
            }
            Value::List(items) if self.is_placed() && items.len() == self.len() => {
                Some(Patch::Placed(items))
            }
            _ => None,
        }
    }

    /// The stored form of some members: a tuple if it can be one, or else a struct.
    pub fn close(self, mut entries: Vec<(SmolStr, Value)>) -> Value {
        if self.is_placed() {
            entries.sort_by_key(|(name, _)| self.position(name).unwrap_or(usize::MAX));
            let complete = entries
                .iter()
                .map(|(name, _)| self.position(name))
                .eq((0..self.len()).map(Some));
            if complete {
                return Value::tuple(entries.into_iter().map(|(_, value)| value));
            }
        }
        Value::structure(entries)
    }
}

impl<'v> Patch<'v> {
    /// Each value that is set, with its member, or with its name if there is no such member.
    pub fn entries(
        self,
        members: Members<'_>,
    ) -> impl Iterator<Item = (Result<usize, &'v SmolStr>, &'v Value)> {
        let named =
            move |name: &'v SmolStr, value| Some((members.position(name).ok_or(name), value));
        (0..).map_while(move |at| match self {
            Self::Placed(values) => Some((Ok(at), values.get(at)?)),
            Self::Named(fields) => fields.get(at).and_then(|(name, value)| named(name, value)),
            Self::Keyed(entries) => match entries.get(at)? {
                (Value::Str(name), value) => named(name, value),
                _ => None,
            },
        })
    }

    /// What is set for one member.
    pub fn get(self, members: Members<'_>, at: usize) -> Option<&'v Value> {
        self.entries(members)
            .filter(|(member, _)| *member == Ok(at))
            .last()
            .map(|(_, value)| value)
    }

    /// The entries under their stored names, ready for [`Members::close`].
    pub fn to_vec(self, members: Members<'_>) -> Vec<(SmolStr, Value)> {
        match self {
            Self::Named(named) => named.to_vec(),
            _ => (self.entries(members))
                .map(|(member, value)| {
                    (
                        member.map_or_else(SmolStr::clone, |at| members.stored_name(at)),
                        value.clone(),
                    )
                })
                .collect(),
        }
    }
}
