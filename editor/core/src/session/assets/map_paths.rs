//! Where a Tiled map, tile set or template names other files, so that the names can be changed and
//! nothing else.

use std::ops::Range;

use dunlin_data::{AssetPath, Diagnostic, text};
use quick_xml::{
    Reader,
    escape::escape,
    events::{BytesStart, Event},
};

use super::{remap::Remap, within};
use crate::{Result, Session, disk};

/// Whether a file is one that Tiled writes as XML.
pub(super) fn is_map(path: &AssetPath) -> bool {
    let extension = path.file_name().rsplit_once('.').unwrap_or_default().1;
    (["tmx", "tsx", "tx"].iter()).any(|known| extension.eq_ignore_ascii_case(known))
}

/// The files that one map, tile set or template names.
struct MapPaths {
    text: String,
    /// The byte order mark, which tells the encoding.
    mark: &'static [u8],
    /// Each relative path, with its place in the text.
    paths: Vec<(String, Range<usize>)>,
}

/// The attribute of an element that holds a path.
fn path_key(element: &BytesStart<'_>) -> Option<&'static str> {
    let has_type = |wanted: &[u8]| {
        (element.try_get_attribute("type"))
            .is_ok_and(|it| it.is_some_and(|it| *it.value == *wanted))
    };
    match element.name().as_ref() {
        b"tileset" | b"image" => Some("source"),
        b"object" => Some("template"),
        b"export" => Some("target"),
        b"property" | b"item" if has_type(b"file") => Some("value"),
        _ => None,
    }
}

impl MapPaths {
    fn read(bytes: &[u8]) -> Result<Self> {
        let text = text::decode(bytes)?.into_owned();
        let marks: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
        let mark = marks.into_iter().find(|mark| bytes.starts_with(mark));
        let (mut reader, mut paths) = (Reader::from_str(&text), Vec::new());
        let damaged = |error| Diagnostic::error("bad_map", format!("the XML is damaged: {error}"));
        loop {
            let element = match reader.read_event().map_err(damaged)? {
                Event::Start(element) | Event::Empty(element) => element,
                Event::Eof => break,
                _ => continue,
            };
            let Some(key) = path_key(&element) else {
                continue;
            };
            if let Some(attribute) = element.try_get_attribute(key).map_err(damaged)? {
                let path = attribute
                    .unescape_value()
                    .map_err(damaged)?
                    .replace('\\', "/");
                // The reader lends out parts of the text itself.
                let start = attribute.value.as_ptr().addr() - text.as_ptr().addr();
                if !path.is_empty() && !path.starts_with('/') && !path.contains(':') {
                    paths.push((path, start..start + attribute.value.len()));
                }
            }
        }
        let mark = mark.unwrap_or_default();
        Ok(Self { text, mark, paths })
    }

    /// The paths, from the folder of the file.
    fn paths(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(|(path, _)| path.as_str())
    }

    /// The content that the file needs in order to lie at `map`, where `target` says where each of
    /// its paths then leads from `assets/`. `None` if it is right as it is.
    fn rewritten(&self, map: &AssetPath, target: impl Fn(&str) -> String) -> Option<Vec<u8>> {
        let (mut new, mut copied) = (String::new(), 0);
        for (path, place) in &self.paths {
            let target = target(path);
            if target != joined(map, path) {
                new += &self.text[copied..place.start];
                new += &escape(&relative(map, &target));
                copied = place.end;
            }
        }
        new += self.text.get(copied..).filter(|_| copied > 0)?;
        let content: Vec<u8> = match self.mark {
            b"\xff\xfe" => new.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            b"\xfe\xff" => new.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => new.into_bytes(),
        };
        Some([self.mark, &content].concat())
    }
}

/// Where `path` leads from the folder of `file`. It starts with `..` if that is outside `assets/`.
fn joined(file: &AssetPath, path: &str) -> String {
    let mut parts = Vec::from_iter(file.as_str().split('/'));
    parts.pop();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

/// The way from the folder of `file` to `target`, which is a path from `assets/`.
pub(super) fn relative(file: &AssetPath, target: &str) -> String {
    let [mut from, to] = [file.as_str(), target].map(|path| Vec::from_iter(path.split('/')));
    from.pop();
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let way = "../".repeat(from.len() - shared) + &to[shared..].join("/");
    if way.is_empty() { ".".into() } else { way }
}

impl Session {
    /// A map's content with its paths brought up to date, if it or a file that it names moves.
    pub(super) fn rewritten_map(
        &self,
        path: &AssetPath,
        bytes: &[u8],
        remap: &Remap<'_>,
    ) -> Result<Option<Vec<u8>>> {
        let paths = match MapPaths::read(bytes) {
            Ok(paths) => paths,
            Err(problem) if remap.may_be_in(bytes) => return Err(problem),
            Err(_) => return Ok(None),
        };
        // A map that another program moved names its files from where it was.
        let mut moves = remap.moves.iter().filter(|(_, to)| within(path, to));
        let former = moves.find_map(|(from, to)| {
            let former = format!("{from}{}", &path.as_str()[to.as_str().len()..]);
            former.parse::<AssetPath>().ok()
        });
        let moved = |target: String| {
            let new = target.parse().ok().and_then(|old| remap.path(&old));
            new.map_or(target, |new| new.to_string())
        };
        let exists = |target: &String| {
            (target.parse()).is_ok_and(|file: AssetPath| self.assets.files().contains(&file))
        };
        let target = |written: &str| {
            let here = moved(joined(path, written));
            let there = former.as_ref().map(|former| moved(joined(former, written)));
            (there.filter(|there| exists(there) && !exists(&here))).unwrap_or(here)
        };
        Ok(paths.rewritten(&remap.path_or_same(path), target))
    }

    /// Each map, with each file under `assets/` that it names.
    pub(super) fn map_references(&self) -> Vec<(&AssetPath, AssetPath)> {
        let maps = self.assets.files().iter().filter(|path| is_map(path));
        let named = maps.filter_map(|map| {
            let paths = MapPaths::read(&disk::read(&self.project.file(map).ok()?).ok()?).ok()?;
            let files = paths.paths().filter_map(|path| map.sibling(path).ok());
            Some(Vec::from_iter(files.map(|file| (map, file))))
        });
        named.flatten().collect()
    }
}
