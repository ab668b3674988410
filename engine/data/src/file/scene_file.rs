//! Scene files, which are read and written an entity at a time.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    outline::{Item, Outline},
    read_ahead::ReadAhead,
    rearrange::Changes,
    records::with_path,
    source::{self, Source},
    splice::Splice,
    stored::{Stored, key_text, mismatch, under},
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
    /// The entities' ids in order, each with its place in `entities`.
    ids: Vec<(EntityId, usize)>,
}

/// What one pass over the text gathers.
#[derive(Default)]
struct Gathered {
    fields: Vec<(smol_str::SmolStr, Value)>,
    keys: BTreeSet<smol_str::SmolStr>,
    outline: Option<Outline>,
    entities: Vec<(EntityId, Arc<Entity>)>,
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

        let mut ids: Vec<_> = (found.entities.iter().map(|(id, _)| id.clone()).zip(0..)).collect();
        ids.sort();
        if let Some([(id, first), (_, second)]) = ids.array_windows().find(|[a, b]| a.0 == b.0)
            && let Some(outline) = &found.outline
        {
            let [first, second] =
                [first, second].map(|at| source.position(outline.items[*at].start));
            let (id, line) = (quoted(id.as_str()), first.line);
            let message = format!("duplicate entity id {id}: it is also used on line {line}");
            return Err(Diagnostic::error("duplicate_id", message).at(second));
        }
        let scene = Scene::new(header.clone(), found.entities);
        let baseline = Baseline {
            source,
            start,
            root,
            header,
            entities: found.outline,
            ids,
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
            let mut ahead = ReadAhead::new(source, reader);
            let entity = |reader: &mut Reader<'_>, id: Option<&Value>, at| {
                self.entity(source, reader, &mut ahead, id.unwrap_or(&Value::NONE), at)
            };
            self.outline = Outline::read(reader, entity)?;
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

    fn entity(
        &mut self,
        source: &Source,
        reader: &mut Reader<'_>,
        ahead: &mut ReadAhead,
        key: &Value,
        at: usize,
    ) -> Read<()> {
        let id = EntityId::read(key).map_err(|problem| problem.at(source.position(at)))?;
        if id.is_inner() {
            let id = quoted(id.as_str());
            let cause =
                format!("{id} is not a valid entity id: an id is 1 to 64 of A-Z a-z 0-9 _ -");
            return Err(reader.fail_at(at, "invalid_name", &cause));
        }
        if let Some(entity) = ahead.take(reader) {
            self.entities.push((id, entity));
            return Ok(());
        }
        let start = reader.at;
        let entity = Arc::read(&reader.value()?).map_err(|problem| {
            let position = source.placed(start, problem.clone()).position;
            let problem = under(Step::Key(key_text(key)), problem);
            let mut problem = with_path(under(Step::Field("entities".into()), problem));
            problem.position = position;
            problem.on(Place::default())
        })?;
        self.entities.push((id, entity));
        Ok(())
    }
}

impl Baseline {
    fn search(&self, id: &EntityId) -> Result<usize, usize> {
        self.ids.binary_search_by(|(other, _)| other.cmp(id))
    }

    fn item(&self, id: &EntityId) -> Option<&Item> {
        let (_, at) = self.ids[self.search(id).ok()?];
        self.entities.as_ref()?.items.get(at)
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
            match (self.search(id), scene.get(id)) {
                (Ok(found), Some(entity)) => {
                    let item = &outline.items[self.ids[found].1];
                    if let Some(Ok(old)) = splice.read(item).as_ref().map(Entity::read)
                        && old != **entity
                    {
                        splice.item(item, &old.to_value(), &entity.to_value());
                    }
                }
                (Ok(found), None) => drop(removed.insert(self.ids[found].1)),
                (Err(next), Some(entity)) => {
                    let gap = next
                        .checked_sub(1)
                        .map_or(0, |before| self.ids[before].1 + 1);
                    new.push((gap, id, entity.to_value()));
                }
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
