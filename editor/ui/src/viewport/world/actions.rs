//! Making worlds and rooms, and going between them.

use dunlin_core::{
    Result,
    commands::{DocumentCreate, DocumentSave, RoomCreate, RoomTransfer},
};
use dunlin_data::{AssetKind, AssetPath};
use glam::Vec2;

use super::plan::{Area, Plane};
use crate::{
    Context,
    actions::{Action, ask_for_file_name, ask_for_scene_name, needs},
    dialogs,
    theme::{Tone, icons},
};

/// The side of a new room on the ground, in metres.
const GROUND_SIDE: f32 = 32.0;

pub(super) fn register(cx: &mut Context) {
    let world = |cx: &Context| {
        let is_world = cx.documents.active().is_some_and(AssetPath::is_world);
        needs::that(is_world, "Open a world first")
    };
    let room =
        |cx: &Context| needs::that(cx.world_around().is_some(), "Open a room of a world first");
    let in_menu = |action: Action, group| action.menu("Create/World", group);
    let actions = [
        Action::new("world.new", "New world…", new_world)
            .icon(icons::MAP_TRIFOLD)
            .menu("File", "open"),
        in_menu(
            Action::new("world.new_room", "New room…", new_room),
            "rooms",
        )
        .icon(icons::PLUS)
        .needs(world),
        in_menu(
            Action::new("world.add_room", "Room from a scene…", |cx| {
                add(cx, false)
            }),
            "rooms",
        )
        .icon(icons::FOLDER_OPEN)
        .needs(world),
        in_menu(
            Action::new("world.add_always", "Always-loaded scene…", |cx| {
                add(cx, true)
            }),
            "rooms",
        )
        .icon(icons::PUSH_PIN)
        .needs(world),
        Action::new("world.open", "Show this room's world", open_world)
            .icon(icons::MAP_TRIFOLD)
            .menu("View", "world")
            .needs(room),
        Action::new("world.transfer", "Move to room…", transfer)
            .icon(icons::SIGN_OUT)
            .menu("Edit", "world")
            .needs(move |cx| room(cx).and_then(|()| needs::selection(cx))),
    ];
    for action in actions {
        cx.actions.add(action);
    }
}

fn new_world(cx: &mut Context) {
    let words = ("New world", "Create");
    let prompt = ask_for_file_name(cx, words, ("world", ".world.ron"), |cx, document| {
        cx.session.run(DocumentCreate {
            document: document.clone(),
        })?;
        cx.open(&document);
        cx.run(DocumentSave { document });
        Ok(())
    });
    cx.dialog(prompt);
}

/// Where a room goes when the user has drawn no place for it: after the last one.
fn next_area(cx: &Context) -> Area {
    let rooms = cx.rooms().iter().filter(|room| !room.always_loaded);
    let last = rooms
        .map(Area::of)
        .max_by(|a, b| a.max.x.total_cmp(&b.max.x));
    if let Some(last) = last {
        let step = last.size().with_y(0.0);
        return Area::between(last.plane, last.min + step, last.max + step);
    }
    let window = &cx.session.project().settings().window;
    let screen = Vec2::new(window.width as f32, window.height as f32);
    match cx.is_3d() {
        true => Area::between(Plane::Ground, Vec2::ZERO, Vec2::splat(GROUND_SIDE)),
        false => Area::between(Plane::Upright, Vec2::ZERO, screen),
    }
}

fn new_room(cx: &mut Context) {
    ask_for_room(cx, next_area(cx));
}

pub(super) fn ask_for_room(cx: &mut Context, area: Area) {
    let create = move |cx: &mut Context, scene| create(cx, scene, Some(area));
    let prompt = ask_for_scene_name(cx, ("New room", "Create"), "room", create);
    cx.dialog(prompt);
}

fn add(cx: &mut Context, always_loaded: bool) {
    let title = "Add a scene to the world";
    dialogs::pick_asset(cx, title, &[AssetKind::Scene], move |cx, scene| {
        let area = (!always_loaded).then(|| next_area(cx));
        let made = create(cx, scene, area);
        cx.report(made);
    });
}

/// Adds a room to the active world. One with no area is always loaded.
fn create(cx: &mut Context, scene: AssetPath, area: Option<Area>) -> Result {
    let Some(document) = cx.documents.active().cloned() else {
        return Ok(());
    };
    let made = cx.session.run(RoomCreate {
        document,
        scene,
        position: area.map(|area| area.min.into()),
        size: area.map(|area| area.size().into()),
        on_ground: area.and_then(|area| (area.plane == Plane::Ground).then_some(true)),
        always_loaded: area.is_none().then_some(true),
    })?;
    cx.documents.select().set([made.id]);
    Ok(())
}

fn open_world(cx: &mut Context) {
    let atlas = cx.atlas();
    let found = atlas.and_then(|atlas| atlas.world.clone().zip(atlas.here.clone()));
    if let Some((world, room)) = found
        && cx.open(&world)
    {
        cx.documents.select().set([room.id]);
    }
}

fn transfer(cx: &mut Context) {
    let (Some(world), Some(document)) =
        (cx.world_around().cloned(), cx.documents.active().cloned())
    else {
        return;
    };
    let entities = cx.documents.selection().to_vec();
    let rooms = cx.atlas().into_iter().flat_map(|atlas| &atlas.rooms);
    let choices = (rooms.filter_map(|room| room.scene.as_ref()))
        .filter(|scene| **scene != document)
        .map(|scene| dialogs::asset_choice(scene.clone(), scene))
        .collect();
    dialogs::pick(
        cx,
        "Move to the room",
        choices,
        |scene| Some(scene),
        move |cx, to: AssetPath| {
            let moved = cx.run(RoomTransfer {
                world,
                document,
                entities,
                to: to.clone(),
            });
            if let Some(moved) = moved {
                cx.toast(Tone::Success, format!("Moved to {}", to.stem()));
                cx.show_warnings(&moved.warnings);
            }
        },
    );
}
