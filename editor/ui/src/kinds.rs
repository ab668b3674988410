//! The icons that tell kinds of entities, components and assets apart.

use dunlin_data::{
    AssetKind,
    resolve::Node,
    schema::{Component, Schema, Source},
};
use egui::Color32;

use crate::theme::{Palette, icons};

/// The components that decide an entity's icon, the most telling first.
const TELLING: &[(&str, &str)] = &[
    ("Camera3d", icons::VIDEO_CAMERA),
    ("Camera2d", icons::CAMERA),
    ("DirectionalLight", icons::SUN),
    ("SpotLight", icons::FLASHLIGHT),
    ("PointLight", icons::LIGHTBULB),
    ("CharacterController2d", icons::PERSON_SIMPLE_RUN),
    ("CharacterController3d", icons::PERSON_SIMPLE_RUN),
    ("Model", icons::CUBE_TRANSPARENT),
    ("Shape3d", icons::CUBE),
    ("Sprite", icons::IMAGE),
    ("Text2d", icons::TEXT_T),
    ("Shape2d", icons::SHAPES),
    ("TileLayer", icons::GRID_NINE),
    ("TileSet", icons::SQUARES_FOUR),
    ("WorldShape", icons::POLYGON),
    ("WorldShapeClone", icons::POLYGON),
    ("Room", icons::MAP_TRIFOLD),
    ("SpawnPoint", icons::FLAG),
    ("Collider2d", icons::BOUNDING_BOX),
    ("Collider3d", icons::BOUNDING_BOX),
    ("SoundSource", icons::SPEAKER_HIGH),
    ("Sky", icons::CLOUD_SUN),
    ("Button", icons::CURSOR_CLICK),
    ("Text", icons::TEXT_AA),
    ("ImageNode", icons::IMAGE_SQUARE),
    ("Node", icons::LAYOUT),
    ("Music", icons::MUSIC_NOTES),
];

/// A built-in component's own short name, even if one of the game's has taken that in files and commands.
pub(crate) fn builtin_name(component: &Component) -> Option<&str> {
    let (_, name) = component.identity().split_once('.')?;
    (component.source() == Source::Builtin).then_some(name)
}

/// The built-in component with this short name, whatever the game calls its own.
pub(crate) fn builtin<'a>(schema: &'a Schema, name: &str) -> Option<&'a Component> {
    let is_it = |component: &&Component| builtin_name(component) == Some(name);
    let usual = schema.component(name).filter(is_it);
    usual.or_else(|| schema.components().iter().find(is_it))
}

/// The icon of an entity.
pub fn of_entity(node: &Node<'_>) -> &'static str {
    if node.prefab().is_some() {
        return icons::PACKAGE;
    }
    let slots = node.components();
    let has = |name: &str| {
        slots
            .iter()
            .any(|slot| builtin_name(slot.component()) == Some(name))
    };
    let telling = TELLING.iter().find(|(name, _)| has(name));
    let plain = usize::from(has("Transform")) + usize::from(has("Visibility")) == slots.len();
    match telling {
        Some((_, icon)) => icon,
        None if plain => icons::CIRCLE_DASHED,
        None => (slots.iter().map(|slot| slot.component()))
            .find(|component| component.category.as_deref() == Some("Logic"))
            .map_or(icons::DIAMOND, of_component),
    }
}

/// The icon of a component type.
pub fn of_component(component: &Component) -> &'static str {
    let name = builtin_name(component).unwrap_or_default();
    let telling = TELLING.iter().find(|(telling, _)| *telling == name);
    match (component.source(), name, telling) {
        (Source::Property, ..) => icons::SWATCHES,
        (Source::Game, ..) => icons::PUZZLE_PIECE,
        (_, _, Some((_, icon))) => icon,
        (_, "Transform", _) => icons::ARROWS_OUT_CARDINAL,
        (_, "Visibility", _) => icons::EYE,
        (_, "Anchor", _) => icons::CROSSHAIR_SIMPLE,
        (_, "PbrMaterial", _) => icons::SPHERE,
        (_, "Timer", _) => icons::TIMER,
        (_, "Counter", _) => icons::HASH,
        (_, "Mover", _) => icons::PATH,
        _ => match component.category.as_deref() {
            Some("Camera") => icons::VIDEO_CAMERA,
            Some("Light") => icons::LIGHTBULB,
            Some("Text") => icons::TEXT_T,
            Some("Sound") => icons::SPEAKER_HIGH,
            Some("Effects") => icons::SPARKLE,
            Some("Shapes") => icons::POLYGON,
            Some("Physics") => icons::BOUNDING_BOX,
            Some("Animation") => icons::FILM_STRIP,
            Some("UI") => icons::LAYOUT,
            Some("Flow") => icons::SIGNPOST,
            Some("Memory") => icons::FLOPPY_DISK,
            Some("Input") => icons::GAME_CONTROLLER,
            Some("Logic") => icons::CIRCUITRY,
            _ => icons::GEAR_SIX,
        },
    }
}

/// The icon of an asset, and its colour if it has one of its own.
pub fn of_asset(kind: AssetKind, palette: &Palette) -> (&'static str, Option<Color32>) {
    match kind {
        AssetKind::Scene => (icons::FILM_SLATE, Some(palette.prefab)),
        AssetKind::Property => (icons::SWATCHES, Some(palette.property)),
        AssetKind::Image => (icons::IMAGE, None),
        AssetKind::Model => (icons::CUBE_TRANSPARENT, None),
        AssetKind::Sound => (icons::SPEAKER_HIGH, None),
        AssetKind::Font => (icons::TEXT_AA, None),
        _ => (icons::FILE, None),
    }
}
