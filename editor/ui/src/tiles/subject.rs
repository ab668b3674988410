//! The selected layer and its tile set, which the tool and the panel work on.

use std::rc::Rc;

use dunlin_core::{
    commands::{EntityCreate, FieldSet, PropertySet},
    spatial::Pose,
    tiles::{Layer, SET, Sheet, TileSet},
};
use dunlin_data::{AssetKind, AssetPath, EntityId, FieldPath, PropertyKind, resolve::Origin};
use egui::{Rect, TextureHandle, pos2};
use glam::{Vec2, Vec3};
use serde_json::{Value as Json, json};

use super::{Kit, PANEL};
use crate::{
    Context, dialogs,
    panels::guess_cut,
    picture::{self, Loaded},
};

const JOB: &str = "tile_set";

pub(super) struct Subject {
    pub document: AssetPath,
    /// `None` if what is selected is only a tile set.
    pub layer: Option<EntityId>,
    /// The entity that has the tile set.
    pub holder: EntityId,
    pub set: TileSet,
    pub cell_size: Vec2,
}

/// The tile set's image, cut into tiles.
#[derive(Clone)]
pub(super) struct Art {
    pub texture: TextureHandle,
    pub sheet: Sheet,
}

#[derive(Default)]
struct Current {
    subject: Option<Rc<Subject>>,
    /// What was selected when the subject was read.
    selected: Option<(AssetPath, EntityId)>,
    /// The tile set that the kit's brush was chosen from.
    last_holder: Option<EntityId>,
    /// The image that was asked for last, and what came of that.
    image: Option<AssetPath>,
    picture: Option<Loaded>,
    /// Whether the file has changed since. The old picture stays until the new one is read.
    outdated: bool,
}

pub(super) fn get(cx: &Context) -> Option<Rc<Subject>> {
    cx.stash.get::<Current>()?.subject.clone()
}

/// Reads the subject again if the selection or the project has changed.
pub(super) fn update(cx: &mut Context) {
    let selected = cx
        .documents
        .active()
        .cloned()
        .zip(cx.documents.selection().primary().cloned());
    let current = cx.stash.entry::<Current>();
    let moved = current.selected != selected;
    if !moved && cx.changes.is_empty() {
        return;
    }
    if current
        .image
        .as_ref()
        .is_some_and(|image| cx.changes.assets.contains(image))
    {
        current.outdated = true;
    }
    let subject = selected.as_ref().and_then(|(_, id)| read(cx, id));
    if let Some(subject) = &subject {
        let last = cx
            .stash
            .entry::<Current>()
            .last_holder
            .replace(subject.holder.clone());
        let kit = cx.stash.entry::<Kit>();
        if last.is_some_and(|last| last != subject.holder) {
            *kit = Kit {
                mode: kit.mode,
                ..Kit::default()
            };
        }
        kit.terrain.take_if(|name| {
            subject
                .set
                .terrains
                .iter()
                .all(|terrain| terrain.name != *name)
        });
        if moved && subject.set.image.is_none() {
            cx.show_panel(PANEL);
        }
    }
    let current = cx.stash.entry::<Current>();
    (current.selected, current.subject) = (selected, subject.map(Rc::new));
}

fn read(cx: &Context, id: &EntityId) -> Option<Subject> {
    let view = cx.view()?;
    let layer = Layer::of(view, id).ok();
    let holder = layer
        .as_ref()
        .map_or_else(|| id.clone(), Layer::tile_set_holder);
    let set = TileSet::of(view, &holder).ok()?;
    let cell_size = layer
        .as_ref()
        .map_or(set.tile_size, |layer| layer.cell_size(set.tile_size));
    Some(Subject {
        document: view.path().clone(),
        layer: layer.map(|_| id.clone()),
        holder,
        set,
        cell_size: cell_size.as_vec2(),
    })
}

impl Subject {
    /// The image or why it cannot be read, once that is known.
    pub fn art(&self, cx: &mut Context) -> Option<Result<Art, String>> {
        let image = self.set.image.as_ref()?;
        let current = cx.stash.entry::<Current>();
        let is_new = current.image.as_ref() != Some(image);
        if is_new {
            (current.image, current.picture) = (Some(image.clone()), None);
        }
        if is_new || (current.outdated && !cx.jobs.is_running(JOB)) {
            current.outdated = false;
            load(cx, image);
        }
        let picture = cx.stash.entry::<Current>().picture.clone()?;
        Some(picture.map(|(texture, pixels)| Art {
            texture,
            sheet: self.set.sheet(pixels.into()),
        }))
    }

    /// Sets fields of the tile set as one undo step. What a user property gives is changed in that
    /// property, so that every scene that shares the tile set follows.
    pub fn set(
        &self,
        cx: &mut Context,
        title: &str,
        fields: impl IntoIterator<Item = (&'static str, Json)>,
    ) {
        let done = cx.session.transaction(title, |session| {
            for (name, value) in fields {
                let field = FieldPath::default().field(name);
                let slot = session
                    .view(&self.document)?
                    .require(&self.holder)?
                    .component(session.schema().require(SET)?);
                let inherited = slot.filter(|slot| {
                    !matches!(slot.origin(&field), Origin::Here | Origin::Prefab(_))
                });
                let property = inherited
                    .and_then(|slot| slot.property())
                    .filter(|property| property.kind == PropertyKind::User);
                if let Some(property) = property.map(|property| property.guid.to_string()) {
                    session.run(PropertySet {
                        property,
                        field,
                        value,
                    })?;
                } else {
                    let (document, entities) = (self.document.clone(), vec![self.holder.clone()]);
                    session.run(FieldSet {
                        document,
                        entities,
                        component: SET.into(),
                        field,
                        value,
                    })?;
                }
            }
            Ok(())
        });
        cx.report(done);
    }

    /// Asks for an image, and cuts it as such images usually are.
    pub fn choose_image(self: Rc<Self>, cx: &mut Context) {
        dialogs::pick_asset(
            cx,
            "Choose the tile set's image",
            &[AssetKind::Image],
            move |cx, image| {
                let mut fields = vec![("image", json!(image))];
                let pixels = crate::picture::size(&image.to_path(&cx.session.project().assets()));
                // Tiles that are in use keep their cut, and so their pictures.
                let is_unused = self.set.image.is_none() || self.set.columns == 0;
                if let Some((size, gap)) = pixels.filter(|_| is_unused).and_then(guess_cut) {
                    fields.extend([("tile_size", json!(size)), ("spacing", json!(gap))]);
                }
                self.set(cx, "Choose the tile set's image", fields);
                cx.choose_tool(super::TOOL);
            },
        );
    }
}

fn load(cx: &mut Context, image: &AssetPath) {
    let asked = image.clone();
    picture::load(cx, (JOB, "Reading the tile set"), image, move |cx, read| {
        let current = cx.stash.entry::<Current>();
        if current.image == Some(asked) {
            current.picture = Some(read);
        }
    });
}

impl Art {
    /// The part of the texture that shows a tile, if the image has that tile.
    pub fn uv(&self, tile: u32) -> Option<Rect> {
        let corner = self.sheet.corner(self.sheet.place(tile)?);
        let [min, max] = [corner, corner + self.sheet.tile]
            .map(|pixel| pixel.as_vec2() / self.sheet.image.as_vec2());
        Some(Rect::from_min_max(pos2(min.x, min.y), pos2(max.x, max.y)))
    }
}

/// Adds a layer in front of the selected one, and selects it.
pub(super) fn add_layer(cx: &mut Context) {
    let (Some(subject), Some(view)) = (get(cx), cx.view()) else {
        return;
    };
    let beside = subject.layer.as_ref().unwrap_or(&subject.holder);
    let pose = view
        .node(beside)
        .as_ref()
        .and_then(Pose::of)
        .unwrap_or(Pose::IDENTITY);
    let mut transform = json!({"translation": (pose.translation + Vec3::Z).to_array()});
    if (pose.rotation, pose.scale) != (Pose::IDENTITY.rotation, Pose::IDENTITY.scale) {
        (transform["rotation"], transform["scale"]) = (
            json!(pose.rotation.to_array()),
            json!(pose.scale.to_array()),
        );
    }
    let mut layer = json!({"tile_set": subject.holder});
    if subject.cell_size != subject.set.tile_size.as_vec2() {
        layer["cell_size"] = json!(subject.cell_size.as_uvec2().to_array());
    }
    let parent = view
        .parent(beside)
        .or_else(|| crate::create::usual_parent(view));
    if parent.as_ref() == Some(beside) {
        transform = json!({"translation": Vec3::Z.to_array()});
    }
    let name = crate::create::free_name(view, parent.as_ref(), "Tile layer");
    let made = cx.run(EntityCreate {
        document: subject.document.clone(),
        name,
        id: None,
        parent,
        components: Some(
            [
                (dunlin_core::spatial::TRANSFORM.to_owned(), transform),
                ("dunlin.TileLayer".to_owned(), layer),
            ]
            .into_iter()
            .collect(),
        ),
    });
    if let Some(made) = made {
        cx.documents.select().set([made.id]);
    }
}
