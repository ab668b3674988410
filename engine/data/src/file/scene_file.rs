//! Scene files, which are read and written an entity at a time.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    entities::{self, Entities},
    outline::{Item, Outline},
    rearrange::Changes,
    source::{self, Source},
    splice::Splice,
    stored::{Stored, mismatch},
};
use crate::{
    Diagnostic, Entity, EntityId, Header, Place, Position, Scene, Step, Value,
    text::{
        self, check_format,
        print::Key,
        reader::{Read, Reader, Shape},
    },
    wording::quoted,
};

/// The text of a `.scene.ron` file, and where each entity lies in it.
///
/// The default is a file that has not been written yet.
#[derive(Clone, Debug, Default)]
pub struct SceneFile(Option<Arc<Baseline>>);

#[derive(Debug)]
struct Baseline {
    source: Source,
    start: usize,
    root: Outline,
    header: Header,
    entities: Option<Outline>,
    /// The places in `entities`, in the order of their ids.
    by_id: Vec<usize>,
}

/// What one pass over the text gathers.
#[derive(Default)]
struct Gathered {
    fields: Vec<(smol_str::SmolStr, Value)>,
    keys: BTreeSet<smol_str::SmolStr>,
    outline: Option<Outline>,
    entities: Entities,
}

impl SceneFile {
    /// Reads a file. An error has a position, and no file name yet.
    pub fn read(bytes: Vec<u8>) -> Result<(Scene, Self), Diagnostic> {
        let mut source = Source::new(bytes)?;
        let mut found = Gathered::default();
        let (start, root) = Reader::whole(&source.text, |reader| {
            let start = reader.at;
            let root = Outline::read(reader, |reader, key, at| {
                found.field(&source, reader, key, at)
            })?;
            match root {
                Some(root) if root.shape == Shape::Struct => Ok((start, root)),
                Some(root) if root.shape == Shape::Tuple && root.items.is_empty() => {
                    Ok((start, root))
                }
                _ => {
                    let cause = "a scene is written Scene(format: 1, entities: {...})";
                    Err(reader.fail_at(start, "type_mismatch", cause))
                }
            }
        })?;
        source.learn_indent(&root);
        let name = root.name.clone().unwrap_or("Scene".into());
        let header = Header::of_file(&Value::named(name, Value::structure(found.fields)))
            .map_err(|problem| source.placed(start, problem))?;

        let items = found.outline.as_ref().map(|outline| &outline.items[..]);
        let by_id = by_id(&source, items.unwrap_or_default())?;
        let scene = Scene::new(header.clone(), found.entities);
        let baseline = Baseline {
            source,
            start,
            root,
            header,
            entities: found.outline,
            by_id,
        };
        Ok((scene, Self(Some(Arc::new(baseline)))))
    }

    /// The bytes of a file that holds `scene`, where `touched` has the id of every entity that has
    /// been added, changed or removed since [`read`](Self::read). All other text is kept.
    pub fn write(&self, scene: &Scene, touched: &BTreeSet<EntityId>) -> Vec<u8> {
        let Some(file) = &self.0 else {
            return (text::pretty(&scene.to_value()) + "\n").into_bytes();
        };
        let mut splice = Splice::new(&file.source);
        let header = match &file.entities {
            Some(outline) => {
                file.splice_entities(&mut splice, outline, scene, touched);
                scene.header.file(None)
            }
            None if scene.entities().len() == 0 => scene.header.file(None),
            None => scene.to_value(),
        };
        splice.within(&file.root, &file.header.file(None), &header, Some(""));
        splice.finish()
    }

    /// Where a place is in the text that was read, or else the nearest place around it.
    pub fn locate(&self, place: &Place) -> Option<Position> {
        let file = self.0.as_ref()?;
        let (text, mut steps) = (&file.source.text, source::steps(place));
        let offset = match place.entity.as_ref().map(EntityId::split) {
            None => file.root.find(text, &steps),
            Some((stored, inner)) => {
                if let Some(inner) = inner {
                    let way = [
                        Step::Field("overrides".into()),
                        Step::Key(inner.as_str().into()),
                    ];
                    steps.splice(..0, way);
                }
                match file.item(&stored) {
                    Some(item) => Some(item.find(text, &steps)),
                    None => file.root.find(text, &[Step::Field("entities".into())]),
                }
            }
        };
        Some(file.source.position(offset.unwrap_or(file.start)))
    }
}

impl Gathered {
    fn field(
        &mut self,
        source: &Source,
        reader: &mut Reader<'_>,
        key: Option<&Value>,
        at: usize,
    ) -> Read<()> {
        let Some(Value::Ident(key)) = key else {
            return reader.value().map(drop);
        };
        if !self.keys.insert(key.clone()) {
            return Err(reader.duplicate(at, "field", &quoted(key)));
        }
        if key == "entities" && reader.peek() == Some(b'{') {
            (self.outline, self.entities) = entities::read(source, reader)?;
            return Ok(());
        }
        let value = reader.value()?;
        let checked = match key.as_str() {
            // This comes before the entities, whose syntax a newer format may have changed.
            "format" => check_format(&value),
            "entities" => Err(mismatch("entities: {\"id\": (...)}", &value)),
            _ => Ok(()),
        };
        checked.map_err(|problem| problem.at(source.position(at)))?;
        self.fields.push((key.clone(), value));
        Ok(())
    }
}

/// The places of the entities in the order of their ids, unless two have the same one.
fn by_id(source: &Source, items: &[Item]) -> Result<Vec<usize>, Diagnostic> {
    let id = |at: &usize| items[*at].text_key();
    let mut places = Vec::from_iter(0..items.len());
    places.sort_by_key(id);
    let Some(pair) = places.array_windows().find(|[a, b]| id(a) == id(b)) else {
        return Ok(places);
    };
    let [first, second] = pair.map(|at| source.position(items[at].start));
    let (id, line) = (quoted(id(&pair[0])), first.line);
    let message = format!("duplicate entity id {id}: it is also used on line {line}");
    Err(Diagnostic::error("duplicate_id", message).at(second))
}

impl Baseline {
    /// The place of an entity among the file's, or else the gap where it belongs.
    fn search(&self, items: &[Item], id: &EntityId) -> Result<usize, usize> {
        match (self.by_id).binary_search_by_key(&id.as_str(), |at| items[*at].text_key()) {
            Ok(found) => Ok(self.by_id[found]),
            Err(next) => Err(self.by_id[..next].last().map_or(0, |before| before + 1)),
        }
    }

    fn item(&self, id: &EntityId) -> Option<&Item> {
        let items = &self.entities.as_ref()?.items;
        items.get(self.search(items, id).ok()?)
    }

    fn splice_entities(
        &self,
        splice: &mut Splice<'_>,
        outline: &Outline,
        scene: &Scene,
        touched: &BTreeSet<EntityId>,
    ) {
        let (mut removed, mut new) = (BTreeSet::new(), Vec::new());
        for id in touched {
            match (self.search(&outline.items, id), scene.get(id)) {
                (Ok(found), Some(entity)) => {
                    let item = &outline.items[found];
                    if let Some(Ok(old)) = splice.read(item).as_ref().map(Entity::read)
                        && old != **entity
                    {
                        splice.item(item, &old.to_value(), &entity.to_value());
                    }
                }
                (Ok(found), None) => drop(removed.insert(found)),
                (Err(gap), Some(entity)) => new.push((gap, id, entity.to_value())),
                (Err(_), None) => {}
            }
        }
        let added = new
            .iter()
            .map(|(gap, id, value)| (*gap, (Some(Key::Text(id.as_str())), value)));
        let added = added.collect();
        let field = self
            .root
            .items
            .iter()
            .find(|item| item.value + 1 == outline.open);
        let margin = field.and_then(|field| self.source.margin(field.start));
        splice.rearrange(outline, Changes { removed, added }, margin.or(Some("")));
    }
}
