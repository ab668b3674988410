//! Keeping the numbers of a sheet's cells when its image grows.
//!
//! Cells count along the rows, so a wider image would give them other numbers. Once a number depends
//! on the width, `columns` is set to what the image has then.

use dunlin_data::{
    AssetPath, EntityId, FieldPath, PropertyKind, Value,
    resolve::{Node, Origin, View},
    schema::AssetRef,
};
use dunlin_tiles::Sheet;
use glam::UVec2;

use super::{CHUNK, SET};
use crate::{Result, Session, commands::PropertySet, media, shapes::value};

const SPRITE: &str = "bevy.Sprite";
const ANIMATION: &str = "dunlin.SpriteAnimation";
const COLUMNS: &str = "columns";

/// What a `TileSet` or a `SpriteAnimation` says about its sheet.
#[derive(PartialEq)]
struct Numbering {
    key: &'static str,
    image: AssetPath,
    /// The size of a cell, the margin and the spacing.
    cut: (UVec2, u32, u32),
    columns: u32,
    /// The fields that name cells by their numbers.
    uses: Vec<Value>,
}

impl Numbering {
    fn of(node: &Node<'_>, key: &str) -> Option<Self> {
        let (key, pictured, size, uses) = match key {
            SET => (SET, SET, "tile_size", &["tiles", "terrains"][..]),
            SPRITE | ANIMATION => (ANIMATION, SPRITE, "cell_size", &["clips"][..]),
            _ => return None,
        };
        let sheet = value(node, key)?;
        let number = |name| Some(sheet.field(name)?.as_f64()? as u32);
        let size = sheet.field(size)?.as_floats()?.map(|side| side as u32);
        Some(Self {
            key,
            image: AssetRef::from_value(value(node, pictured)?.field("image")?)?.path,
            cut: (size.into(), number("margin")?, number("spacing")?),
            columns: number(COLUMNS)?,
            uses: Vec::from_iter(uses.iter().filter_map(|name| sheet.field(name)).cloned()),
        })
    }

    /// How many cells the image has now, across and down.
    fn counts(&self, session: &Session) -> Option<UVec2> {
        let file = session.project().file(&self.image).ok()?;
        let pixels = UVec2::from(media::picture_size(&file)?);
        let (size, margin, spacing) = self.cut;
        // An animation has its margin on every side.
        let far_margin = UVec2::splat(if self.key == SET { 0 } else { margin });
        Some(Sheet::new(pixels.saturating_sub(far_margin), size, margin, spacing, 0).counts())
    }

    /// What `columns` must be for the numbers in use to last. The first row needs nothing.
    fn needed_columns(&self, session: &Session, is_painted: bool) -> Option<u32> {
        let counts = self.counts(session).filter(|it| it.x > 0 && it.y > 1)?;
        let entries = |held: &Value| match held {
            Value::Map(entries) => entries.iter().map(|(_, entry)| entry.clone()).collect(),
            other => other.items().unwrap_or_default().to_vec(),
        };
        let mut uses = self.uses.iter().flat_map(entries);
        let past_first_row = |clip: Value| {
            let cells = clip.field("cells").and_then(Value::items);
            (cells.unwrap_or_default().iter()).any(|it| it.as_f64() >= Some(counts.x.into()))
        };
        let in_use = match self.key {
            SET => is_painted || uses.next().is_some(),
            _ => uses.any(past_first_row),
        };
        in_use.then_some(counts.x)
    }
}

impl Session {
    fn numbering(&self, document: &AssetPath, id: &EntityId, key: &str) -> Option<Numbering> {
        let is_sheet = matches!(key, SET | SPRITE | ANIMATION);
        Numbering::of(
            &self.view(document).ok().filter(|_| is_sheet)?.node(id)?,
            key,
        )
    }

    /// Sets the `columns` of an entity's tile set, which is being painted from, or of its animation.
    pub(crate) fn fix_columns(&mut self, document: &AssetPath, id: &EntityId, key: &str) -> Result {
        let sheet = self.numbering(document, id, key);
        let Some(sheet) = sheet.filter(|sheet| sheet.columns == 0) else {
            return Ok(());
        };
        match sheet.needed_columns(self, true) {
            Some(columns) => self.store_columns(document, id, sheet.key, columns),
            None => Ok(()),
        }
    }

    /// The sheets that a scene stores with no `columns`, though they need some: each entity, with the
    /// key of its component.
    pub(crate) fn sheets_without_columns(&self, view: View<'_>) -> Vec<(EntityId, &'static str)> {
        let mut found = Vec::new();
        for (id, entity) in view.scene().entities() {
            for name in entity
                .layer
                .components
                .keys()
                .chain(entity.layer.properties.keys())
            {
                let stored = self.library().usable_type(&view.scene().header, name);
                let sheet =
                    stored.and_then(|(it, _)| self.numbering(view.path(), id, it.identity()));
                let sheet =
                    sheet.filter(|it| it.columns == 0 && it.needed_columns(self, true).is_some());
                found.extend(sheet.map(|sheet| (id.clone(), sheet.key)));
            }
        }
        found.sort();
        found.dedup();
        found
    }

    /// Runs an edit of one component. If that bears on a sheet, the numbers of its cells last.
    pub(crate) fn keeping_cell_numbers(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        key: &str,
        edit: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let old = self.numbering(document, id, key);
        edit(self)?;
        let new = self.numbering(document, id, key);
        let Some(new) = new.filter(|new| old.as_ref() != Some(new)) else {
            return Ok(());
        };
        let view = self.view(document)?;
        let is_chunk = |id: &EntityId| view.node(id).and_then(|it| value(&it, CHUNK)).is_some();
        let is_painted = new.key == SET && view.children(Some(id)).iter().any(is_chunk);
        let columns = match old.filter(|old| old.columns == new.columns) {
            Some(old) if old.cut != new.cut && new.columns > 0 => {
                // Columns that only said what fits go on doing so.
                let fitted = old.counts(self).is_some_and(|it| it.x == old.columns);
                new.counts(self).filter(|_| fitted).map(|counts| counts.x)
            }
            _ if new.columns > 0 => None,
            Some(old) if old.image != new.image && old.cut == new.cut => (old
                .needed_columns(self, is_painted))
            .or_else(|| new.needed_columns(self, is_painted)),
            _ => new.needed_columns(self, is_painted),
        };
        match columns.filter(|columns| *columns != new.columns) {
            Some(columns) => self.store_columns(document, id, new.key, columns),
            None => Ok(()),
        }
    }

    /// A tile set that a user property gives is changed there, for every scene that shares it.
    fn store_columns(
        &mut self,
        document: &AssetPath,
        id: &EntityId,
        key: &str,
        columns: u32,
    ) -> Result {
        let node = self.view(document)?.require(id)?;
        let slot = self.slot(&node, self.schema().require(key)?)?;
        let path = |name: &str| FieldPath::default().field(name);
        let is_local =
            |name: &&str| matches!(slot.origin(&path(name)), Origin::Here | Origin::Prefab(_));
        let cut = ["image", "tile_size", "margin", "spacing", COLUMNS];
        let shared = (slot.property())
            .filter(|it| it.kind == PropertyKind::User && key == SET && !cut.iter().any(is_local));
        match shared.map(|property| property.guid.to_string()) {
            Some(property) => {
                let (field, value) = (path(COLUMNS), columns.into());
                self.run(PropertySet {
                    property,
                    field,
                    value,
                })
                .map(drop)
            }
            None => self.store_field(document, id, key, COLUMNS, Value::Int(columns.into())),
        }
    }
}
