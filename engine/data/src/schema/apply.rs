//! Laying a stored patch over a resolved value.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use smol_str::SmolStr;

use super::{
    Field, Schema, Shape, Type, Variant, duration,
    leaf::{self, Misfit, mismatch},
    members::{Members, Patch, is_whole},
    unit_length,
};
use crate::{
    Diagnostic, FieldPath, Severity, Step, Value,
    wording::{did_you_mean, quoted},
};

/// Something wrong with a value, or with the path to one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Where it is.
    pub field: FieldPath,
    /// A warning if the value is used all the same.
    pub severity: Severity,
    /// A stable name for the kind of problem.
    pub code: &'static str,
    /// The words that follow the field's name: `takes a number, not "far"`.
    pub cause: String,
}

impl Problem {
    pub(super) fn new(field: FieldPath, (code, cause): Misfit) -> Self {
        Self {
            field,
            severity: Severity::Error,
            code,
            cause,
        }
    }

    /// The problem as it is told, given the name of the component that has it.
    pub fn within(&self, component: &str) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(
            self.code,
            format!("{} {}", self.field.within(component), self.cause),
        );
        diagnostic.severity = self.severity;
        diagnostic.place.field = self.field.clone();
        diagnostic
    }
}

impl Schema {
    /// Lays `patch` over `base`. Whatever in the patch does not fit the type is passed over.
    pub fn apply(&self, ty: &Type, base: &Value, patch: &Value) -> Value {
        Reader::quiet(self).value(ty, Some(base), patch, None)
    }

    /// The type's [`start`](Self::start) with each patch laid over it in turn.
    pub(crate) fn resolve<'v>(
        &self,
        ty: &Type,
        patches: impl IntoIterator<Item = &'v Value>,
    ) -> Value {
        let mut value = None;
        for patch in patches {
            value = Some(Reader::quiet(self).value(ty, value.as_ref(), patch, None));
        }
        value.unwrap_or_else(|| self.start(ty))
    }

    /// What [`Self::apply`] would pass over, and any number that is outside its field's range.
    pub fn check(&self, ty: &Type, patch: &Value) -> Vec<Problem> {
        self.check_field(ty, patch, None)
    }

    pub(super) fn check_field(
        &self,
        ty: &Type,
        patch: &Value,
        field: Option<&Field>,
    ) -> Vec<Problem> {
        let mut reader = Reader {
            schema: self,
            problems: Some(Vec::new()),
        };
        reader.check(ty, patch, field);
        reader.problems.unwrap_or_default()
    }
}

/// A bound is compared at the number's own precision, so that 0.1 is within 0.1.
fn in_range(value: &Value, field: &Field) -> bool {
    let narrowed = |bound: f64| match value {
        Value::F32(_) => f64::from(bound as f32),
        _ => bound,
    };
    value.as_f64().is_none_or(|number| {
        field.min.is_none_or(|min| number >= narrowed(min))
            && field.max.is_none_or(|max| number <= narrowed(max))
    })
}

pub(super) fn unknown_field(name: &str, known: &[SmolStr]) -> Misfit {
    let hint = did_you_mean(name, known.iter().map(SmolStr::as_str));
    let hint = match known {
        _ if !hint.is_empty() => hint,
        [] => String::new(),
        _ => format!("; the fields are {}", known.join(", ")),
    };
    ("unknown_field", format!("is not a field{hint}"))
}

/// In its methods, a `base` of `None` is the type's start, and `field` is the nearest field around the
/// value, whose range holds for each number in it.
struct Reader<'s> {
    schema: &'s Schema,
    /// `None` if nobody asks.
    problems: Option<Vec<Problem>>,
}

impl<'s> Reader<'s> {
    fn quiet(schema: &'s Schema) -> Self {
        let problems = None;
        Self { schema, problems }
    }

    #[cold]
    fn note(&mut self, severity: Severity, misfit: impl FnOnce() -> Misfit) {
        if let Some(problems) = &mut self.problems {
            problems.push(Problem {
                severity,
                ..Problem::new(FieldPath::default(), misfit())
            });
        }
    }

    /// Puts `step` at the front of the path of each problem that is found `inside`.
    fn at<T>(&mut self, step: impl Fn() -> Step, inside: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.problems.as_ref().map_or(0, Vec::len);
        let result = inside(self);
        if let Some(problems) = &mut self.problems {
            for Problem { field, .. } in &mut problems[before..] {
                *field = [step()].iter().chain(field.steps()).cloned().collect();
            }
        }
        result
    }

    /// Reads a patch for its problems alone. What merges by field has none but its members', and is not built.
    fn check(&mut self, ty: &Type, patch: &Value, field: Option<&Field>) {
        let Some(members) = self.schema.merged_members(ty) else {
            self.fresh(ty, patch, field);
            return;
        };
        if unit_length::is_named(ty) {
            // An axis that the patch leaves out may inherit any number.
            let ones = unit_length::with_numbers(&self.schema.start(ty), &mut |_| 1.0);
            self.value(ty, Some(&ones), patch, field);
            return;
        }
        let seconds = duration::respelt(ty, patch);
        let patch = seconds.as_ref().unwrap_or(patch);
        let each = |this: &mut Self, at, value: &Value| {
            this.check(members.ty(at), value, members.field(at).or(field));
        };
        match members.open(Some(ty), patch) {
            Some(opened) => self.each_member(members, opened, each),
            None => self.note(Severity::Error, || wrong_members(members, patch)),
        }
    }

    #[inline]
    fn value(
        &mut self,
        ty: &Type,
        base: Option<&Value>,
        patch: &Value,
        field: Option<&Field>,
    ) -> Value {
        let read = match leaf::read(ty, patch) {
            Some(read) => read.inspect(|value| self.keep_in_range(value, field)),
            None => self.compound(ty, base, patch, field),
        };
        read.unwrap_or_else(|misfit| {
            self.note(Severity::Error, || misfit);
            self.inherited(ty, base)
        })
    }

    fn inherited(&self, ty: &Type, base: Option<&Value>) -> Value {
        base.map_or_else(|| self.schema.start(ty), Value::clone)
    }

    fn fresh(&mut self, ty: &Type, patch: &Value, field: Option<&Field>) -> Value {
        self.value(ty, None, patch, field)
    }

    fn compound(
        &mut self,
        ty: &Type,
        base: Option<&Value>,
        patch: &Value,
        field: Option<&Field>,
    ) -> Result<Value, Misfit> {
        match ty {
            Type::Option(inner) => Ok(leaf::unwrapped(patch).map_or(Value::NONE, |value| {
                Value::some(self.fresh(inner, value, field))
            })),
            Type::List(item) => super::points::read(item, patch, field)
                .map_or_else(|| self.items(item, patch, field).map(Value::list), Ok),
            Type::Set(item) => Ok(Value::list(
                self.items(item, patch, field)?
                    .into_iter()
                    .collect::<BTreeSet<_>>(),
            )),
            Type::Array(item, length) => match self.items(item, patch, field)? {
                items if items.len() == *length => Ok(Value::list(items)),
                _ => Err(mismatch(&format!("a list of {length} items"), patch)),
            },
            Type::Map(key, value) => self.map(key, value, patch, field),
            _ => self.record(ty, base, patch, field),
        }
    }

    /// A struct, tuple, vector or enum.
    fn record(
        &mut self,
        ty: &Type,
        base: Option<&Value>,
        patch: &Value,
        field: Option<&Field>,
    ) -> Result<Value, Misfit> {
        let (schema, def) = (self.schema, self.schema.def(ty));
        let color = def.filter(|def| def.color).and_then(|_| leaf::color(patch));
        match (Members::new(ty, def), def.map(|def| &def.shape)) {
            (Some(members), _) => {
                // The start is borrowed, since threads that cloned it would fight over its count.
                let start = def.and_then(|def| def.start.as_ref());
                let base = base.filter(|_| !is_whole(ty, def)).or(start);
                let base = base.map_or_else(|| Cow::Owned(schema.start(ty)), Cow::Borrowed);
                let respelt = color.or_else(|| duration::respelt(ty, patch));
                let read = respelt.as_ref().unwrap_or(patch);
                let value = self.members(members, Some(ty), &base, read, field)?;
                unit_length::normalized(ty, value).ok_or_else(|| match ty {
                    Type::Quat => mismatch("a rotation", patch),
                    _ => mismatch("a direction", patch),
                })
            }
            (None, Some(Shape::Enum(_))) if patch.is_unit() => Ok(self.inherited(ty, base)),
            (None, Some(Shape::Enum(variants))) => {
                let color = color.map(|color| Value::named("Srgba", Value::tuple([color])));
                self.variant(variants, color.as_ref().unwrap_or(patch))
            }
            _ if patch.is_unit() => Ok(Value::unit()),
            _ => Err((
                "opaque_field",
                "has a type that the schema does not describe".into(),
            )),
        }
    }

    fn keep_in_range(&mut self, value: &Value, field: Option<&Field>) {
        if let Some(field) =
            field.filter(|field| self.problems.is_some() && !in_range(value, field))
        {
            let bound =
                |word: &str, bound: Option<f64>| bound.map(|bound| format!("at {word} {bound}"));
            let wanted: Vec<_> = bound("least", field.min)
                .into_iter()
                .chain(bound("most", field.max))
                .collect();
            self.note(Severity::Warning, || {
                (
                    "out_of_range",
                    format!("must be {}, not {value}", wanted.join(" and ")),
                )
            });
        }
    }

    fn items(
        &mut self,
        item: &Type,
        patch: &Value,
        field: Option<&Field>,
    ) -> Result<Vec<Value>, Misfit> {
        if let Value::Bytes(bytes) = patch {
            return self.items(
                item,
                &Value::list(bytes.iter().map(|byte| Value::Int((*byte).into()))),
                field,
            );
        }
        let items = patch
            .items()
            .ok_or_else(|| mismatch("a list", patch))?
            .iter()
            .enumerate();
        Ok(items
            .map(|(at, value)| self.at(|| Step::Index(at), |this| this.fresh(item, value, field)))
            .collect())
    }

    fn map(
        &mut self,
        key_type: &Type,
        value_type: &Type,
        patch: &Value,
        field: Option<&Field>,
    ) -> Result<Value, Misfit> {
        let Value::Map(entries) = patch else {
            return Err(mismatch("a map", patch));
        };
        let mut map = BTreeMap::new();
        for (key, value) in entries.iter() {
            self.at(
                || key_step(key),
                |this| {
                    let entry = (
                        this.fresh(key_type, key, None),
                        this.fresh(value_type, value, field),
                    );
                    if map.insert(entry.0, entry.1).is_some() {
                        this.note(Severity::Error, || {
                            ("duplicate_key", "is in the map twice".into())
                        });
                    }
                },
            );
        }
        Ok(Value::map(map))
    }

    fn members(
        &mut self,
        members: Members<'_>,
        ty: Option<&Type>,
        base: &Value,
        patch: &Value,
        field: Option<&Field>,
    ) -> Result<Value, Misfit> {
        if patch.is_unit() {
            return Ok(base.clone());
        }
        let opened = members.open(ty, patch);
        let opened = opened.ok_or_else(|| wrong_members(members, patch))?;
        let read = |this: &mut Self, at, earlier: Option<&Value>, value: &Value| {
            let base = earlier.or_else(|| members.of(base, at));
            this.value(members.ty(at), base, value, members.field(at).or(field))
        };
        if let Patch::Placed(values) = opened {
            return Ok(members.build(|at| {
                self.at(
                    || Step::Field(members.name(at)),
                    |this| read(this, at, None, &values[at]),
                )
            }));
        }
        let mut set = Vec::from_iter((0..members.len()).map(|_| None));
        self.each_member(members, opened, |this, at, value| {
            set[at] = Some(read(this, at, set[at].as_ref(), value));
        });
        Ok(members.build(|at| match set[at].take() {
            Some(value) => value,
            None => self.inherited(members.ty(at), members.of(base, at)),
        }))
    }

    /// Calls `each` with every member that a patch sets, and notes the names that are no member's.
    fn each_member(
        &mut self,
        members: Members<'_>,
        opened: Patch<'_>,
        mut each: impl FnMut(&mut Self, usize, &Value),
    ) {
        for (member, value) in opened.entries(members) {
            match member {
                Ok(at) => self.at(
                    || Step::Field(members.name(at)),
                    |this| each(this, at, value),
                ),
                Err(name) => self.at(
                    || Step::Field(name.clone()),
                    |this| this.note(Severity::Error, || unknown_field(name, &members.names())),
                ),
            }
        }
    }

    fn variant(&mut self, variants: &[Variant], patch: &Value) -> Result<Value, Misfit> {
        let names = || variants.iter().map(|variant| variant.name.as_str());
        let listed = || format!("one of {}", names().collect::<Vec<_>>().join(", "));
        let (name, body) = match patch {
            Value::Str(name) => (name.as_str(), None),
            // A variant that is called `None` or `Some` reads as an option.
            Value::Option(None) => ("None", None),
            Value::Option(Some(inner)) => ("Some", Some(Value::tuple([Value::clone(inner)]))),
            _ => patch
                .variant()
                .map(|(name, body)| (name.as_str(), body.cloned()))
                .ok_or_else(|| mismatch(&listed(), patch))?,
        };
        let variant = Variant::find(variants, name).ok_or_else(|| {
            (
                "unknown_variant",
                format!(
                    "takes {}, not {}{}",
                    listed(),
                    quoted(name),
                    did_you_mean(name, names())
                ),
            )
        })?;
        let start = self.schema.variant_start(variant);
        let Some(body) = body else { return Ok(start) };
        let base = start
            .variant()
            .and_then(|(_, body)| body.cloned())
            .unwrap_or_else(Value::unit);
        let body = self.members(Members::Fields(&variant.fields), None, &base, &body, None)?;
        Ok(if variant.fields.is_empty() {
            start
        } else {
            Value::named(variant.name.clone(), body)
        })
    }
}

#[cold]
fn wrong_members(members: Members<'_>, patch: &Value) -> Misfit {
    let wanted = match members {
        Members::Axes(_, axes) => format!("{axes} numbers"),
        _ if members.is_placed() => format!("{} values", members.len()),
        _ if members.len() == 0 => "no value".to_owned(),
        _ => format!("the fields {}", members.names().join(", ")),
    };
    let (code, mut cause) = mismatch(&wanted, patch);
    let items = patch.items().filter(|items| items.len() > members.len());
    let is_split = |pair: &[Value]| matches!(pair, [Value::Int(_), Value::Int(0..)]);
    if items.is_some_and(|items| items.windows(2).any(is_split)) {
        cause += "; if one has a decimal comma, write a point";
    }
    (code, cause)
}

/// The step that leads to a map's entry.
pub(super) fn key_step(key: &Value) -> Step {
    match key {
        Value::Str(text) => Step::Key(text.clone()),
        Value::Char(character) => Step::Key(character.to_string().into()),
        other => Step::Key(other.to_string().into()),
    }
}
