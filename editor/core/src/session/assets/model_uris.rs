//! Where a glTF file names its side files, so that the names can be changed and nothing else.

use std::{
    fs::{self, File},
    io::{self, Read},
    ops::Range,
    path::Path,
};

use dunlin_data::AssetPath;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::map_paths::relative;
use crate::media::plain_model;

/// A binary glTF starts with its magic, version and length, and its JSON's length and type.
const BINARY_HEADER: usize = 20;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// The side files of one model.
pub(super) struct ModelUris {
    /// Where the JSON lies in the file.
    json: Range<usize>,
    /// Each relative path, with the place in the file of the string that holds it.
    uris: Vec<(String, Range<usize>)>,
}

#[derive(Deserialize)]
struct Gltf<'a> {
    #[serde(default, borrow)]
    buffers: Vec<Source<'a>>,
    #[serde(default, borrow)]
    images: Vec<Source<'a>>,
}

#[derive(Deserialize)]
struct Source<'a> {
    #[serde(borrow)]
    uri: Option<&'a RawValue>,
}

impl ModelUris {
    /// `None` for a file that is not glTF, which `dunlin check` reports.
    pub(super) fn read(path: &Path) -> Option<Self> {
        let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
        file.by_ref()
            .take(BINARY_HEADER as u64)
            .read_to_end(&mut bytes)
            .ok()?;
        let (start, length) = match bytes[..] {
            [
                b'g',
                b'l',
                b'T',
                b'F',
                ..,
                a,
                b,
                c,
                d,
                b'J',
                b'S',
                b'O',
                b'N',
            ] => (BINARY_HEADER, u32::from_le_bytes([a, b, c, d]).into()),
            _ => (0, u64::MAX),
        };
        file.take(length).read_to_end(&mut bytes).ok()?;
        let bytes = plain_model(bytes);
        let json = str::from_utf8(bytes.get(start..)?).ok()?;
        let gltf: Gltf<'_> = serde_json::from_str(json).ok()?;
        let uri = |source: &Source<'_>| {
            let token = source.uri?.get();
            let uri = serde_json::from_str::<String>(token)
                .ok()
                .filter(|uri| !uri.contains(':'))?;
            let at = token.as_ptr().addr() - bytes.as_ptr().addr();
            let path = percent_decode_str(&uri).decode_utf8().ok()?;
            Some((path.into_owned(), at..at + token.len()))
        };
        let mut uris: Vec<_> = gltf
            .buffers
            .iter()
            .chain(&gltf.images)
            .filter_map(uri)
            .collect();
        uris.sort_by_key(|(_, place)| place.start);
        let json = start..bytes.len();
        Some(Self { json, uris })
    }

    /// The paths of the side files, from the model's folder.
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.uris.iter().map(|(path, _)| path.as_str())
    }

    /// The content that the file at `source` needs in order to lie at `model`, where `side_file` says
    /// where each of its paths then leads. `None` if it is right as it is.
    pub(super) fn rewritten(
        &self,
        source: &Path,
        model: &AssetPath,
        side_file: impl Fn(&str) -> Option<AssetPath>,
    ) -> io::Result<Option<Vec<u8>>> {
        let stale = self.uris.iter().filter_map(|(path, place)| {
            let side = side_file(path).filter(|side| model.sibling(path).as_ref() != Ok(side))?;
            Some((relative(model, side.as_str()), place))
        });
        let stale: Vec<_> = stale.collect();
        if stale.is_empty() {
            return Ok(None);
        }
        let old = plain_model(fs::read(source)?);
        if old.len() < self.json.end {
            return Err(io::Error::other("it changed while it was being read"));
        }
        let (mut new, mut copied) = (Vec::with_capacity(old.len()), 0);
        for (path, place) in stale {
            new.extend(&old[copied..place.start]);
            new.extend(format!("\"{}\"", utf8_percent_encode(&path, ESCAPED)).bytes());
            copied = place.end;
        }
        new.extend(&old[copied..self.json.end]);
        if self.json.start == BINARY_HEADER {
            new.resize(new.len().next_multiple_of(4), b' ');
            let lengths = [
                new.len() + old.len() - self.json.end,
                new.len() - BINARY_HEADER,
            ];
            for (at, length) in [8, 12].into_iter().zip(lengths) {
                let length = u32::try_from(length).map_err(io::Error::other)?;
                new[at..at + 4].copy_from_slice(&length.to_le_bytes());
            }
        }
        new.extend(&old[self.json.end..]);
        Ok(Some(new))
    }
}
