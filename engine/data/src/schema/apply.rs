//! Laying a stored patch over a resolved value.

use std::collections::{BTreeMap, BTreeSet};

use smol_str::SmolStr;

use super::{
    Field, Schema, Shape, Type, Variant,
    leaf::{self, Misfit, mismatch},
    members::Members,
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
        Reader {
            schema: self,
            report: None,
        }
        .value(ty, base, patch, None)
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
        if self.plainly_fits(ty, patch, field) {
            return Vec::new();
        }
        let mut reader = Reader {
            schema: self,
            report: Some(Report::default()),
        };
        reader.value(ty, &self.start(ty), patch, field);
        reader
            .report
            .map(|report| report.problems)
            .unwrap_or_default()
    }

    /// Whether a patch is of the commonest kind, which is known to be sound without building its value.
    fn plainly_fits(&self, ty: &Type, patch: &Value, field: Option<&Field>) -> bool {
        if let Some(read) = leaf::read(ty, patch) {
            return read.is_ok_and(|value| field.is_none_or(|field| in_range(&value, field)));
        }
        let Some(members) = self.merged_members(ty) else {
            return false;
        };
        members.open(Some(ty), patch).is_some_and(|opened| {
            opened.entries(members).all(|(member, value)| {
                member.is_ok_and(|at| {
                    self.plainly_fits(members.ty(at), value, members.field(at).or(field))
                })
            })
        })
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

#[derive(Default)]
struct Report {
    path: Vec<Step>,
    problems: Vec<Problem>,
}

struct Reader<'s> {
    schema: &'s Schema,
    report: Option<Report>,
}

impl Reader<'_> {
    fn note(&mut self, severity: Severity, misfit: impl FnOnce() -> Misfit) {
        if let Some(Report { path, problems }) = &mut self.report {
            problems.push(Problem {
                severity,
                ..Problem::new(path.iter().cloned().collect(), misfit())
            });
        }
    }

    fn at<T>(&mut self, step: impl FnOnce() -> Step, inside: impl FnOnce(&mut Self) -> T) -> T {
        if let Some(report) = &mut self.report {
            report.path.push(step());
        }
        let result = inside(self);
        if let Some(report) = &mut self.report {
            report.path.pop();
        }
        result
    }

    /// `field` is the nearest field around the value, whose range holds for each number in it.
    fn value(&mut self, ty: &Type, base: &Value, patch: &Value, field: Option<&Field>) -> Value {
        self.fit(ty, base, patch, field).unwrap_or_else(|misfit| {
            self.note(Severity::Error, || misfit);
            base.clone()
        })
    }

    fn fresh(&mut self, ty: &Type, patch: &Value, field: Option<&Field>) -> Value {
        self.value(ty, &self.schema.start(ty), patch, field)
    }

    fn fit(
        &mut self,
        ty: &Type,
        base: &Value,
        patch: &Value,
        field: Option<&Field>,
    ) -> Result<Value, Misfit> {
        if let Some(read) = leaf::read(ty, patch) {
            return read.inspect(|value| self.keep_in_range(value, field));
        }
        let schema = self.schema;
        match ty {
            Type::Option(inner) => Ok(leaf::unwrapped(patch).map_or(Value::NONE, |value| {
                Value::some(self.fresh(inner, value, field))
            })),
            Type::List(item) => self.items(item, patch, field).map(Value::list),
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
            _ => {
                let def = schema.def(ty);
                let color = def.filter(|def| def.color).and_then(|_| leaf::color(patch));
                match (schema.members(ty), def.map(|def| &def.shape)) {
                    (Some(members), _) if schema.is_whole(ty) => {
                        let value = self.members(
                            members,
                            Some(ty),
                            &schema.start(ty),
                            color.as_ref().unwrap_or(patch),
                            field,
                        )?;
                        let zero = value.as_floats::<4>().is_some_and(|axes| axes == [0.0; 4]);
                        if zero && *ty == Type::Quat {
                            Err(mismatch("a rotation", patch))
                        } else {
                            Ok(value)
                        }
                    }
                    (Some(members), _) => self.members(members, Some(ty), base, patch, field),
                    (None, Some(Shape::Enum(_))) if patch.is_unit() => Ok(base.clone()),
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
        }
    }

    fn keep_in_range(&mut self, value: &Value, field: Option<&Field>) {
        if let Some(field) = field.filter(|field| self.report.is_some() && !in_range(value, field))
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
        let opened = members.open(ty, patch).ok_or_else(|| {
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
        })?;
        let inherited = |at| {
            members
                .of(base, at)
                .cloned()
                .unwrap_or_else(|| self.schema.start(members.ty(at)))
        };
        let mut values: Vec<Value> = (0..members.len()).map(inherited).collect();
        for (member, value) in opened.entries(members) {
            match member {
                Ok(at) => {
                    let field = members.field(at).or(field);
                    let read =
                        |this: &mut Self| this.value(members.ty(at), &values[at], value, field);
                    values[at] = self.at(|| Step::Field(members.name(at)), read);
                }
                Err(name) => self.at(
                    || Step::Field(name.clone()),
                    |this| this.note(Severity::Error, || unknown_field(name, &members.names())),
                ),
            }
        }
        Ok(members.build(values.into_iter()))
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

/// The step that leads to a map's entry.
pub(super) fn key_step(key: &Value) -> Step {
    match key {
        Value::Str(text) => Step::Key(text.clone()),
        Value::Char(character) => Step::Key(character.to_string().into()),
        other => Step::Key(other.to_string().into()),
    }
}
