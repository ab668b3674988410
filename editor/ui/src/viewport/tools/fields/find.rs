//! Finding the annotated fields of an entity.

use std::rc::Rc;

use dunlin_core::spatial;
use dunlin_data::{
    AssetPath, EntityId, FieldPath, SmolStr, Step, Value,
    resolve::Node,
    schema::{Field, FieldHandle, Schema, Shape, Type},
};
use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use super::super::colliders::vector;
use crate::inspector::words;

/// The most fields of one component that get handles.
const MOST: usize = 200;

/// What a field holds.
#[derive(Clone, Debug)]
pub(super) enum Data {
    Number(f32),
    Vector(Vec3),
    /// The lowest and the highest corner.
    Rect(Vec3, Vec3),
    Points(Vec<Vec3>),
}

/// One annotated field, with all that its handles need.
#[derive(Clone, Debug)]
pub(super) struct Spot {
    pub document: AssetPath,
    pub entity: EntityId,
    pub component: SmolStr,
    pub path: FieldPath,
    /// The field in words, in lower case.
    pub name: String,
    pub kind: FieldHandle,
    pub data: Data,
    /// How many axes its vectors have, and whether its numbers are integers.
    pub axes: usize,
    pub whole: bool,
    pub limits: (f32, f32),
    /// From the space that the field is in to the world.
    pub space: Affine3A,
    /// The field that this one is centred on.
    pub center: Option<Rc<Spot>>,
    /// Whether the component has a height, which then has the handles on y.
    pub has_height: bool,
}

pub(super) fn all(node: &Node<'_>) -> Vec<Rc<Spot>> {
    let (view, mut found) = (node.view(), Vec::new());
    let schema = view.library().schema();
    for slot in node.components() {
        let component = slot.component();
        if !has_handles(schema, component.ty(), &mut Vec::new()) {
            continue;
        }
        let mut space = spatial::world_from_local(view, Some(node.id())).as_affine3a();
        // A scale of zero in z leaves a flat thing as visible as ever.
        if space.matrix3.z_axis == Vec3A::ZERO {
            space.matrix3.z_axis = space
                .matrix3
                .x_axis
                .cross(space.matrix3.y_axis)
                .normalize_or_zero();
        }
        let blank = Spot {
            document: view.path().clone(),
            entity: node.id().clone(),
            component: component.identity().clone(),
            path: FieldPath::default(),
            name: words(component.name()).to_lowercase(),
            kind: FieldHandle::Point,
            data: Data::Number(0.0),
            axes: 3,
            whole: false,
            limits: (f32::MIN, f32::MAX),
            space,
            center: None,
            has_height: false,
        };
        let mut walk = Walk {
            schema,
            found: Vec::new(),
        };
        if space.inverse().is_finite() {
            walk.value(&blank, component.ty(), &slot.value(), None);
        }
        found.extend(relate(walk.found));
    }
    found
}

/// Puts each field of one component in the space that its kind and the component's centre give it.
fn relate(spots: Vec<Spot>) -> impl Iterator<Item = Rc<Spot>> {
    let center = spots
        .iter()
        .find(|spot| spot.kind == FieldHandle::Center)
        .cloned()
        .map(Rc::new);
    let has_height = spots.iter().any(|spot| spot.kind == FieldHandle::Height);
    spots.into_iter().map(move |mut spot| {
        spot.center = center.clone().filter(|_| spot.kind != FieldHandle::Center);
        if let Some(Data::Vector(offset)) = spot.center.as_ref().map(|center| &center.data) {
            spot.space *= Affine3A::from_translation(*offset);
        }
        let axes = spot.space.matrix3;
        spot.space.matrix3 = match spot.kind {
            FieldHandle::Range => Mat3A::IDENTITY,
            FieldHandle::Reach => Mat3A::from_cols(
                axes.x_axis.normalize(),
                axes.y_axis.normalize(),
                axes.z_axis.normalize(),
            ),
            _ => axes,
        };
        Rc::new(Spot { has_height, ..spot })
    })
}

fn has_handles<'a>(schema: &'a Schema, ty: &'a Type, seen: &mut Vec<&'a Type>) -> bool {
    if let Type::Option(item) | Type::List(item) | Type::Array(item, _) = ty {
        return has_handles(schema, item, seen);
    }
    let Some(def) = schema.def(ty).filter(|_| !seen.contains(&ty)) else {
        return false;
    };
    seen.push(ty);
    let mut annotated =
        |field: &'a Field| field.handle.is_some() || has_handles(schema, &field.ty, seen);
    match &def.shape {
        Shape::Struct(fields) => fields.iter().any(&mut annotated),
        Shape::Enum(variants) => variants
            .iter()
            .flat_map(|variant| &variant.fields)
            .any(annotated),
    }
}

struct Walk<'a> {
    schema: &'a Schema,
    found: Vec<Spot>,
}

impl Walk<'_> {
    /// Looks in a value that lies at `at`, inside a field with the attribute `kind` if that is given.
    fn value(&mut self, at: &Spot, ty: &Type, value: &Value, kind: Option<FieldHandle>) {
        if self.found.len() >= MOST {
            return;
        }
        if let Some((kind, data)) = kind.and_then(|kind| Some((kind, read(kind, ty, value)?))) {
            let (axes, whole) = numbers(self.schema, ty);
            return self.found.push(Spot {
                kind,
                data,
                axes,
                whole,
                ..at.clone()
            });
        }
        match (ty, value) {
            (Type::Option(held), Value::Option(Some(value))) => self.value(at, held, value, kind),
            (Type::List(item) | Type::Array(item, _), _)
                if kind.is_some() || has_handles(self.schema, item, &mut Vec::new()) =>
            {
                for (index, value) in value
                    .items()
                    .unwrap_or_default()
                    .iter()
                    .enumerate()
                    .take(MOST)
                {
                    let at = Spot {
                        path: at.path.child(Step::Index(index)),
                        name: format!("{} {index}", at.name),
                        ..at.clone()
                    };
                    self.value(&at, item, value, kind);
                }
            }
            _ => match (self.schema.def(ty).map(|def| &def.shape), value.variant()) {
                (Some(Shape::Struct(fields)), _) => self.fields(at, fields, value),
                (Some(Shape::Enum(variants)), Some((name, Some(body)))) => {
                    let at = Spot {
                        path: at.path.field(name.clone()),
                        ..at.clone()
                    };
                    for variant in variants.iter().filter(|variant| variant.name == *name) {
                        self.fields(&at, &variant.fields, body);
                    }
                }
                _ => {}
            },
        }
    }

    fn fields(&mut self, at: &Spot, fields: &[Field], value: &Value) {
        for (index, field) in fields
            .iter()
            .enumerate()
            .filter(|(_, field)| !field.read_only)
        {
            let Some(held) = value
                .field(&field.name)
                .or_else(|| value.items()?.get(index))
            else {
                continue;
            };
            let is_numbered = field.name.parse::<usize>().is_ok();
            let name = if is_numbered {
                at.name.clone()
            } else {
                words(&field.name).to_lowercase()
            };
            let limits = (
                field.min.map_or(f32::MIN, |min| min as f32),
                field.max.map_or(f32::MAX, |max| max as f32),
            );
            self.value(
                &Spot {
                    path: at.path.field(field.name.clone()),
                    name,
                    limits,
                    ..at.clone()
                },
                &field.ty,
                held,
                field.handle,
            );
        }
    }
}

/// A value as a kind of handle takes it, if it is of a type that suits that kind.
fn read(kind: FieldHandle, ty: &Type, value: &Value) -> Option<Data> {
    use FieldHandle::*;
    let point = |value: &Value| vector(value).filter(|point| point.is_finite());
    match (kind, ty) {
        (Radius | Range | Reach | Height | Angle, Type::F32 | Type::F64 | Type::Int(_)) => value
            .as_f32()
            .filter(|number| number.is_finite())
            .map(Data::Number),
        (Point | Center | Box | Direction, Type::Vector(..)) => point(value).map(Data::Vector),
        (Box, Type::Named(_)) => Some(Data::Rect(
            point(value.field("min")?)?,
            point(value.field("max")?)?,
        )),
        (Path | Polygon, Type::List(item)) if matches!(**item, Type::Vector(_, 2 | 3)) => value
            .items()?
            .iter()
            .map(point)
            .collect::<Option<_>>()
            .map(Data::Points),
        _ => None,
    }
}

/// How many axes the vectors in a type have, and whether its numbers are integers.
fn numbers(schema: &Schema, ty: &Type) -> (usize, bool) {
    match (ty, schema.def(ty).map(|def| &def.shape)) {
        (Type::Vector(axis, count), _) => (*count, matches!(**axis, Type::Int(_))),
        (Type::List(item), _) => numbers(schema, item),
        (_, Some(Shape::Struct(fields))) => fields
            .iter()
            .find(|field| field.name == "min")
            .map_or((2, false), |min| numbers(schema, &min.ty)),
        _ => (3, matches!(ty, Type::Int(_))),
    }
}
