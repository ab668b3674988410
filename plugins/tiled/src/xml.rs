//! Readying a file for the `tiled` crate, which trusts the sizes that it is given and lacks one encoding.
//!
//! Every map comes out as an infinite one, since the crate checks only a chunk's cells against its size.
//! Cells that are written as `<tile>` elements come out as CSV, and a file property leads from `assets/`,
//! since the crate does not tell which file a property was written in.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

use dunlin_sdk::{Error, Result};
use quick_xml::{
    Reader, Writer,
    events::{BytesEnd, BytesStart, BytesText, Event},
};

const MOST_DEPTH: usize = 96;
const MOST_TILES: f64 = 1e6;
/// As far from the origin as a layer's cell can be.
const REACH: f64 = 1e6;

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(
        "bad_map",
        format!("is not a file that Tiled wrote as XML: {cause}"),
    )
}

fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(
        element
            .try_get_attribute(name)
            .ok()??
            .unescape_value()
            .ok()?
            .into_owned(),
    )
}

fn at_most(element: &BytesStart<'_>, names: &[&str], most: f64) -> Result<()> {
    for name in names {
        let number = attribute(element, name).and_then(|text| text.parse::<f64>().ok());
        if let Some(number) = number.filter(|number| number.abs() > most) {
            return Err(Error::new(
                "too_large",
                format!("has a {name} of {number}, and the limit is {most}"),
            ));
        }
    }
    Ok(())
}

/// A copy of an element with one attribute set.
fn with(element: &BytesStart<'_>, name: &str, value: &str) -> BytesStart<'static> {
    let mut copy = BytesStart::new(String::from_utf8_lossy(element.name().as_ref()).into_owned());
    for other in element
        .attributes()
        .flatten()
        .filter(|other| other.key.as_ref() != name.as_bytes())
    {
        if let Ok(text) = other.unescape_value() {
            copy.push_attribute((&*String::from_utf8_lossy(other.key.as_ref()), &*text));
        }
    }
    copy.push_attribute((name, value));
    copy
}

#[derive(Default)]
struct Rewriter {
    events: Vec<Event<'static>>,
    /// The folder of the file, under `assets/`.
    folder: PathBuf,
    /// The names of the elements that are open.
    path: Vec<Vec<u8>>,
    infinite: bool,
    /// The chunk that covers the whole of the present layer.
    whole_layer: Option<BytesStart<'static>>,
    /// The cells that were written as elements since the last chunk ended.
    cells: Vec<String>,
    /// The present layer's name, and how many cells it or its present chunk has room for.
    layer: String,
    room: f64,
    /// The layers that have more cells than that, which the crate passes over.
    overfull: Vec<String>,
}

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark.
fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return str::from_utf8(bytes).ok().map(Cow::from),
    };
    let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16(&units).ok().map(Cow::from)
}

/// The readied text, and the names of the layers that have more cells than their size holds.
pub fn prepare(name: &str, bytes: &[u8]) -> Result<(Vec<u8>, Vec<String>)> {
    let text = decode(bytes).ok_or_else(|| damaged("it is neither UTF-8 nor UTF-16 text"))?;
    let text = text.trim_start_matches('\u{feff}');
    if text.trim_start().starts_with('{') {
        return Err(Error::new(
            "unsupported_map",
            "is in Tiled's JSON format; save it as XML (.tmx, .tsx or .tx)",
        ));
    }
    let (mut reader, mut writer, mut rewriter) = (
        Reader::from_str(text),
        Writer::new(Vec::new()),
        Rewriter {
            folder: Path::new(name).with_file_name(""),
            ..Rewriter::default()
        },
    );
    reader.expand_empty_elements(true);
    loop {
        let event = reader.read_event().map_err(|error| {
            let before = text.bytes().take(reader.buffer_position());
            damaged(format!(
                "on line {}, {error}",
                1 + before.filter(|byte| *byte == b'\n').count()
            ))
        });
        match event? {
            Event::Eof if rewriter.path.is_empty() => {
                return Ok((writer.into_inner(), rewriter.overfull));
            }
            Event::Eof => return Err(damaged("it ends too soon")),
            Event::Start(element) => rewriter.start(element.into_owned())?,
            Event::End(element) => rewriter.end(element.into_owned()),
            Event::Text(text)
                if !rewriter.in_prose() && text.iter().all(u8::is_ascii_whitespace) => {}
            Event::Text(text) if rewriter.in_data() => {
                rewriter.count(text.split(|byte| *byte == b',').count());
                rewriter.events.push(Event::Text(text.into_owned()));
            }
            // A declaration may name the encoding that the file had.
            Event::Comment(_) | Event::Decl(_) => {}
            other => rewriter.events.push(other.into_owned()),
        }
        // A start tag waits, in case its element turns out to be empty.
        if !matches!(rewriter.events.last(), Some(Event::Start(_))) {
            for event in rewriter.events.drain(..) {
                writer.write_event(event).map_err(damaged)?;
            }
        }
    }
}

impl Rewriter {
    fn in_data(&self) -> bool {
        self.path
            .windows(2)
            .any(|pair| pair[0] == b"layer" && pair[1] == b"data")
    }

    fn measure(&mut self, element: &BytesStart<'_>) {
        let side = |name| attribute(element, name)?.parse::<f64>().ok();
        self.room = side("width").unwrap_or_default() * side("height").unwrap_or_default();
    }

    fn count(&mut self, cells: usize) {
        if cells as f64 > self.room {
            self.overfull.push(self.layer.clone());
        }
    }

    fn in_prose(&self) -> bool {
        self.path
            .last()
            .is_some_and(|name| matches!(&name[..], b"text" | b"property" | b"item"))
    }

    fn start(&mut self, mut element: BytesStart<'static>) -> Result<()> {
        let name = element.name().as_ref().to_vec();
        self.path.push(name.clone());
        if self.path.len() > MOST_DEPTH {
            return Err(Error::new(
                "too_deep",
                format!("is nested more than {MOST_DEPTH} deep"),
            ));
        }
        for link in ["source", "template"] {
            if let Some(path) = attribute(&element, link).filter(|path| path.contains('\\')) {
                element = with(&element, link, &path.replace('\\', "/"));
            }
        }
        match &name[..] {
            b"map" => {
                if let Some(other) =
                    attribute(&element, "orientation").filter(|it| it != "orthogonal")
                {
                    return Err(Error::new(
                        "unsupported_map",
                        format!("is {other}, and only orthogonal maps can be imported"),
                    ));
                }
                self.infinite = attribute(&element, "infinite").is_some_and(|it| it == "1");
                element = with(&element, "infinite", "1");
            }
            b"tileset" => at_most(
                &element,
                &[
                    "tilecount",
                    "columns",
                    "tilewidth",
                    "tileheight",
                    "margin",
                    "spacing",
                ],
                MOST_TILES,
            )?,
            b"property" | b"item" if attribute(&element, "type").is_some_and(|it| it == "file") => {
                if let Some(path) = attribute(&element, "value").filter(|path| !path.is_empty()) {
                    let path = match path.contains(':') {
                        true => path.into(),
                        false => self.folder.join(path.replace('\\', "/")),
                    };
                    element = with(&element, "value", &path.to_string_lossy());
                }
            }
            b"chunk" => {
                at_most(&element, &["x", "y", "width", "height"], REACH)?;
                self.measure(&element);
            }
            b"layer" => {
                at_most(&element, &["width", "height"], REACH)?;
                self.measure(&element);
                self.layer = attribute(&element, "name").unwrap_or_default();
                let [width, height] =
                    ["width", "height"].map(|side| attribute(&element, side).unwrap_or_default());
                let place = [
                    ("x", "0"),
                    ("y", "0"),
                    ("width", &*width),
                    ("height", &*height),
                ];
                self.whole_layer =
                    (!self.infinite).then(|| BytesStart::new("chunk").with_attributes(place));
            }
            b"data" if self.in_data() => {
                if attribute(&element, "encoding").is_none() {
                    element = with(&element, "encoding", "csv");
                }
                self.events.push(Event::Start(element));
                self.events
                    .extend(self.whole_layer.clone().map(Event::Start));
                return Ok(());
            }
            b"tile" if self.in_data() => {
                self.cells
                    .push(attribute(&element, "gid").unwrap_or_else(|| "0".to_owned()));
                return Ok(());
            }
            _ => {}
        }
        self.events.push(Event::Start(element));
        Ok(())
    }

    fn end(&mut self, element: BytesEnd<'static>) {
        let in_data = self.in_data();
        let name = self.path.pop().unwrap_or_default();
        if in_data && name == b"tile" {
            return;
        }
        if !self.cells.is_empty() {
            self.count(self.cells.len());
            let cells = std::mem::take(&mut self.cells).join(",");
            self.events
                .push(Event::Text(BytesText::new(&cells).into_owned()));
        }
        if in_data && name == b"data" && self.whole_layer.is_some() {
            // A layer with no cells gets no chunk.
            let empty = self.events.pop_if(|last| matches!(last, Event::Start(_)));
            self.events
                .extend(empty.is_none().then(|| Event::End(BytesEnd::new("chunk"))));
        }
        // The crate takes the end tag of a reference to a tile set for the end of the map.
        match self.events.pop() {
            Some(Event::Start(empty)) => self.events.push(Event::Empty(empty)),
            last => self
                .events
                .extend(last.into_iter().chain([Event::End(element)])),
        }
    }
}
