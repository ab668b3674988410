//! Characters in a text that its font does not have.

use dunlin_data::{
    AssetKind, AssetPath, Diagnostic, EntityId, FieldPath, Place, Value,
    resolve::{Node, View},
    schema::AssetRef,
    wording::quoted,
};

use super::Typeface;
use crate::{Session, edit::key_in, shapes::value};

const FONT: &str = "bevy.TextFont";
const TEMPLATE: &str = "dunlin.TextValue";
/// The components that hold text.
const TEXTS: [&str; 3] = ["bevy.Text", "bevy.Text2d", TEMPLATE];
/// How many characters a message names.
const MOST_NAMED: usize = 8;

/// A text that only the session can check, since that takes the project's files.
struct Text {
    font: Font,
    /// Those that need a glyph, each once.
    characters: Vec<char>,
    /// The component and the entity, for the message.
    name: String,
    place: Place,
}

enum Font {
    Default,
    File(AssetPath),
    Family(String),
}

/// Whether a stored entity has anything for [`Session::check_characters`].
pub(crate) fn may_have_any(view: View<'_>, id: &EntityId) -> bool {
    !texts(view, id).is_empty()
}

/// The texts whose words or font one stored entity sets, less those that the default font can draw.
fn texts(view: View<'_>, id: &EntityId) -> Vec<Text> {
    let scene = view.scene();
    let is_textual = |name: &str| {
        let key = scene.header.types.get(name).map_or(name, |it| &it.key);
        (TEXTS.iter().chain([&FONT])).any(|known| known.ends_with(key))
    };
    let layers = scene.get(id).into_iter().flat_map(|it| it.layers());
    let nodes = layers
        .filter(|(_, layer)| layer.component_names().any(|name| is_textual(name)))
        .filter_map(|(inner, _)| view.node(&inner.map_or_else(|| id.clone(), |it| id.join(it))));
    nodes
        .flat_map(|node| TEXTS.map(|key| text(&node, key)))
        .flatten()
        .collect()
}

fn text(node: &Node<'_>, key: &str) -> Option<Text> {
    let (view, own) = (node.view(), value(node, key)?);
    let (field, words) = if key == TEMPLATE {
        let template = own.field("template")?.as_str()?;
        let numbers =
            (template.replace("{value}", "0123456789")).replace("{number}", "0123456789.");
        (FieldPath::default().field("template"), numbers)
    } else {
        (FieldPath::default(), only(&own)?.as_str()?.to_owned())
    };
    let font = font_of(node).unwrap_or(Font::Default);
    let mut characters: Vec<char> = words.chars().filter(|it| is_visible(*it)).collect();
    if matches!(font, Font::Default) {
        characters.retain(|character| !Typeface::fallback().has(*character));
    }
    characters.sort_unstable();
    characters.dedup();
    (!characters.is_empty()).then_some(())?;

    let schema = view.library().schema();
    let stored = |key| key_in(view, node.frames()[0].layer, schema.component(key)?);
    let (component, field) = match stored(key) {
        Some(component) => (component, field),
        None => (stored(FONT)?, FieldPath::default().field("font")),
    };
    Some(Text {
        font,
        characters,
        name: format!("{} of \"{}\"", schema.component(key)?.name(), node.id()),
        place: Place {
            entity: Some(node.id().clone()),
            key: Some("components".into()),
            component: Some(component),
            field,
        },
    })
}

/// What a newtype or a variant holds.
fn only(value: &Value) -> Option<&Value> {
    value.items()?.first()
}

fn font_of(node: &Node<'_>) -> Option<Font> {
    let own = value(node, FONT)?;
    let (variant, held) = own.field("font")?.variant()?;
    match (variant.as_str(), only(held?)?) {
        ("Handle", file) => Some(Font::File(AssetRef::from_value(file)?.path)),
        ("Family", name) => Some(Font::Family(name.as_str()?.to_owned())),
        _ => None,
    }
}

/// Spaces, and the marks that only steer the layout, are drawn without a glyph.
fn is_visible(character: char) -> bool {
    let steers = matches!(
        character,
        '\u{ad}'
            | '\u{34f}'
            | '\u{61c}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}'
            | '\u{e0000}'..='\u{e0fff}'
    );
    !(steers || character.is_whitespace() || character.is_control())
}

impl Session {
    /// A warning for each text of one stored entity whose font lacks any of its characters.
    pub(crate) fn check_characters(&self, view: View<'_>, id: &EntityId) -> Vec<Diagnostic> {
        let texts = texts(view, id).into_iter();
        Vec::from_iter(texts.filter_map(|text| self.check_text(view.path(), text)))
    }

    fn check_text(&self, scene: &AssetPath, text: Text) -> Option<Diagnostic> {
        let file = match &text.font {
            Font::Default => None,
            Font::File(path) => Some(path),
            Font::Family(name) => self.assets().of_kind(AssetKind::Font).find(|path| {
                let found = self.inspect(path);
                (found.typeface.as_ref()).is_some_and(|it| it.is_of_family(name))
            }),
        };
        let (found, fallback) = (file.map(|path| self.inspect(path)), Typeface::fallback());
        // A font that cannot be read has a problem of its own.
        let typeface = match &found {
            Some(found) => found.typeface.as_ref()?,
            None => fallback,
        };
        let missing = Vec::from_iter(text.characters.iter().filter(|it| !typeface.has(**it)));
        (!missing.is_empty()).then_some(())?;

        let name = |it: &&char| format!("{} (U+{:04X})", quoted(&it.to_string()), u32::from(**it));
        let mut names = Vec::from_iter(missing.iter().take(MOST_NAMED).map(name)).join(", ");
        if missing.len() > MOST_NAMED {
            names += &format!(" and {} more", missing.len() - MOST_NAMED);
        }
        let font = file.map_or("the default font".into(), |it| format!("the font {it}"));
        let result = match missing.iter().all(|it| fallback.has(**it)) {
            true => "the fallback font is used",
            false => "a box or a gap is drawn",
        };
        let message = format!(
            "{} has {names}, which {font} lacks, so {result}; set a font that has every character in TextFont",
            text.name
        );
        let warning = Diagnostic::warning("missing_character", message);
        Some(warning.in_asset(scene).on(text.place))
    }
}
