//! What Bevy's glTF loader trusts a model to get right: its hierarchy, its buffers and its meshes.

use std::{borrow::Cow, collections::BTreeMap};

use base64::{Engine, prelude::BASE64_STANDARD};
use dunlin_data::{
    pack::converted::{Refusal, TextureKind},
    wording::{quoted, shortened},
};
use gltf::{
    Accessor, Document, Gltf, Primitive,
    buffer::View,
    json::{
        Root,
        mesh::{Mode, Semantic},
        validation::Checked,
    },
};
use percent_encoding::percent_decode_str;

use super::{Decoded, Decoding, cache::guarded, damaged, model_textures, picture, plain_model};

/// Bevy's loader calls itself for each level, on a thread with a small stack.
const DEEPEST_NODE: usize = 256;
/// Bevy's limit, for joints and for morph targets.
const MOST_JOINTS: usize = 256;

/// The content of the files that [`inputs`] names, by URI.
pub(super) type SideFiles = BTreeMap<String, Vec<u8>>;

pub(super) fn lacking(feature: &str, remedy: &str) -> Refusal {
    Refusal::UnsupportedGltf(format!(
        "needs {feature}, which Bevy does not support; {remedy}"
    ))
}

/// Parses a model as Bevy will get it. Its bytes come along, if they are not those given.
pub(super) fn parse(bytes: &[u8]) -> Decoding<(Gltf, Cow<'_, [u8]>)> {
    // The parser subtracts the header's size from this length without looking.
    if let [b'g', b'l', b'T', b'F', _, _, _, _, 0..12, 0, 0, 0, ..] = bytes {
        return Err(damaged("its header gives it no length"));
    }
    let read = |bytes: &[u8]| {
        Gltf::from_slice_without_validation(bytes)
            .map_err(|error| damaged(shortened(&error.to_string())))
    };
    let bytes = match bytes {
        [0xef | 0xfe | 0xff, ..] => Cow::Owned(plain_model(bytes.to_vec())),
        _ => Cow::Borrowed(bytes),
    };
    let gltf = read(&bytes)?;
    match guarded(|| model_textures::without_webp_extension(gltf.as_json(), &bytes))? {
        Some(bytes) => Ok((read(&bytes)?, Cow::Owned(bytes))),
        None => Ok((gltf, bytes)),
    }
}

/// The URI and the relative path of each side file that the verdict on a model depends on: its buffers,
/// and those of its images that may not be flat. The others are judged by themselves.
pub(super) fn inputs(bytes: &[u8]) -> Vec<(String, String)> {
    let Ok((gltf, _)) = parse(bytes) else {
        return Vec::new();
    };
    let root = gltf.as_json();
    let buffers = root.buffers.iter().filter_map(|it| it.uri.as_ref());
    let uris = buffers
        .chain(ktx_uris(root))
        .filter(|uri| !uri.starts_with("data:"));
    let named = |uri: &String| {
        (
            uri.clone(),
            percent_decode_str(uri).decode_utf8_lossy().into_owned(),
        )
    };
    uris.map(named).collect()
}

fn ktx_uris(root: &Root) -> impl Iterator<Item = &String> {
    let uris = root.images.iter().filter_map(|it| it.uri.as_ref());
    uris.filter(|uri| !uri.starts_with("data:") && uri.to_ascii_lowercase().ends_with(".ktx2"))
}

pub(super) fn decode(original: &[u8], sides: &SideFiles) -> Decoding {
    let (gltf, bytes) = parse(original)?;
    let root = gltf.as_json();
    let document = validated(root)?;
    hierarchy(&document)?;
    let buffers = document
        .buffers()
        .map(|it| buffer(&it, gltf.blob.as_deref(), sides));
    let buffers = buffers.collect::<Decoding<Vec<_>>>()?;
    if document
        .views()
        .any(|view| view.offset().saturating_add(view.length()) > view.buffer().length())
    {
        return Err(damaged("a buffer view reaches past the end of its buffer"));
    }
    if !document
        .accessors()
        .all(|accessor| is_within_views(&accessor))
    {
        return Err(damaged(
            "an accessor reaches past the end of its buffer view",
        ));
    }
    for primitive in document.meshes().flat_map(|mesh| mesh.primitives()) {
        mesh(&primitive, &buffers)?;
    }
    for uri in ktx_uris(root) {
        let texture = sides
            .get(uri)
            .and_then(|side| picture::decode("ktx2", side).ok());
        if let Some(TextureKind::Cube | TextureKind::Other(_)) = texture.map(|it| it.texture) {
            return Err(lacking(
                &format!("{} as a texture", quoted(uri)),
                "use one flat picture",
            ));
        }
    }
    let converted = match (
        model_textures::converted(&document, &buffers, &bytes)?,
        bytes,
    ) {
        (Some(bytes), _) | (None, Cow::Owned(bytes)) => Some(bytes),
        (None, Cow::Borrowed(_)) => None,
    };
    Ok(converted.map_or_else(Decoded::default, Decoded::converted))
}

pub(super) fn validated(root: &Root) -> Decoding<Document> {
    let primitives = || root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let modes = [
        (Mode::LineLoop, "LINE_LOOP (line loops)"),
        (Mode::TriangleFan, "TRIANGLE_FAN (triangle fans)"),
    ];
    let used = modes
        .iter()
        .filter(|(mode, _)| primitives().any(|primitive| primitive.mode == Checked::Valid(*mode)));
    let used: Vec<_> = used.map(|(_, name)| *name).collect();
    if !used.is_empty() {
        return Err(lacking(
            &format!("the primitive mode {}", used.join(" and ")),
            "export it as lines and triangles",
        ));
    }
    // The validator follows this index before it checks it.
    let mut positions = primitives().filter_map(|primitive| {
        primitive
            .attributes
            .get(&Checked::Valid(Semantic::Positions))
    });
    if positions.any(|index| root.get(*index).is_none()) {
        return Err(damaged(
            "a mesh takes its positions from an accessor that is not there",
        ));
    }
    Document::from_json(root.clone()).map_err(|error| damaged(shortened(&error.to_string())))
}

pub(super) fn hierarchy(document: &Document) -> Decoding<()> {
    let mut parents = vec![None; document.nodes().len()];
    for node in document.nodes() {
        for child in node.children() {
            if parents[child.index()].replace(node.index()).is_some() {
                return Err(damaged(format!(
                    "its node {} has two parents",
                    child.index()
                )));
            }
        }
    }
    for node in 0..parents.len() {
        let mut above = std::iter::successors(parents[node], |parent| parents[*parent]);
        if above.nth(DEEPEST_NODE).is_some() {
            return Err(damaged(format!(
                "its nodes form a cycle, or are more than {DEEPEST_NODE} levels deep"
            )));
        }
    }
    if document
        .skins()
        .any(|skin| skin.joints().count() > MOST_JOINTS)
    {
        let feature = format!("a skin of more than {MOST_JOINTS} joints");
        return Err(lacking(&feature, "export only the bones that deform it"));
    }
    Ok(())
}

/// The media type and the content of a `data:` URI.
pub(super) fn data_uri(uri: &str) -> Option<Decoding<(String, Vec<u8>)>> {
    let uri = percent_decode_str(uri.strip_prefix("data:")?).decode_utf8_lossy();
    let read = || {
        let (kind, data) = uri.split_once(',')?;
        Some(match kind.strip_suffix(";base64") {
            Some(kind) => (kind.to_owned(), BASE64_STANDARD.decode(data).ok()?),
            None => (kind.to_owned(), data.as_bytes().to_vec()),
        })
    };
    Some(read().ok_or_else(|| damaged("the data in one of its URIs cannot be read")))
}

pub(super) fn buffer<'a>(
    buffer: &gltf::Buffer,
    blob: Option<&'a [u8]>,
    sides: &'a SideFiles,
) -> Decoding<Cow<'a, [u8]>> {
    let (holder, bytes) = match buffer.source() {
        gltf::buffer::Source::Bin => (
            "its binary chunk".to_owned(),
            blob.unwrap_or_default().into(),
        ),
        gltf::buffer::Source::Uri(uri) => match data_uri(uri).transpose()? {
            Some((kind, _))
                if !["application/octet-stream", "application/gltf-buffer"].contains(&&*kind) =>
            {
                let feature = format!("a buffer of the type {}", quoted(&kind));
                return Err(lacking(&feature, "export it as a .glb file"));
            }
            Some((_, bytes)) => ("a buffer in it".to_owned(), Cow::Owned(bytes)),
            None => {
                let missing = || damaged(format!("its buffer {} cannot be read", quoted(uri)));
                (shortened(uri), sides.get(uri).ok_or_else(missing)?.into())
            }
        },
    };
    let (length, wanted) = (bytes.len(), buffer.length());
    match length < wanted {
        true => Err(damaged(format!(
            "{holder} has {length} bytes, and {wanted} are needed"
        ))),
        false => Ok(bytes),
    }
}

fn is_within_views(accessor: &Accessor) -> bool {
    let fits = |view: View, offset: usize, count: usize, size: usize| {
        let before_last = count
            .saturating_sub(1)
            .saturating_mul(view.stride().unwrap_or(size));
        count == 0 || offset.saturating_add(before_last).saturating_add(size) <= view.length()
    };
    let (count, size) = (accessor.count(), accessor.size());
    // Without a view its values are zeros, for which the loader still needs the memory.
    let dense = accessor.view().map_or(count <= 1 << 26, |view| {
        fits(view, accessor.offset(), count, size)
    });
    dense
        && accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            fits(
                indices.view(),
                indices.offset(),
                sparse.count(),
                indices.index_type().size(),
            ) && fits(values.view(), values.offset(), sparse.count(), size)
        })
}

fn mesh(primitive: &Primitive, buffers: &[Cow<'_, [u8]>]) -> Decoding<()> {
    let vertices = primitive
        .get(&Semantic::Positions)
        .map_or(0, |it| it.count());
    if primitive
        .attributes()
        .any(|(_, values)| values.count() != vertices)
    {
        return Err(damaged("the attributes of a mesh differ in length"));
    }
    if primitive.morph_targets().len() > MOST_JOINTS {
        let feature = format!("a mesh with more than {MOST_JOINTS} morph targets");
        return Err(lacking(&feature, "export fewer shape keys"));
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|it| &**it));
    let mut indices = reader
        .read_indices()
        .into_iter()
        .flat_map(|it| it.into_u32());
    match indices.any(|index| index as usize >= vertices) {
        true => Err(damaged("a mesh uses a vertex that it does not have")),
        false => Ok(()),
    }
}
