//! The files of the present folder, as tiles or as a list. Only those in sight are drawn.

use dunlin_data::AssetKind;
use egui::{
    DragAndDrop, Event, Frame, Key, Modifiers, PointerButton, Rect, Response, ScrollArea, Sense,
    Ui, Vec2, WidgetInfo, WidgetType, vec2,
};

use super::{
    audition,
    browser::{Browser, Item},
    files, folders,
};
use crate::{
    Context,
    context::{DraggedAssets, DraggedEntities},
    kinds,
    panels::{ids, scrolling},
    theme::{font, icons, palette, size, space},
    widgets::{ListRow, empty_state, paint},
};

const TILE: Vec2 = vec2(88.0, 92.0);
const PICTURE: f32 = 64.0;

pub(super) struct Shown {
    pub background: Response,
    pub menu_asked: bool,
}

pub(super) fn show(ui: &mut Ui, cx: &mut Context) -> Shown {
    let area = ui.available_rect_before_wrap();
    let background = ui.interact(area, ui.id().with("background"), Sense::CLICK);
    let mut menu_asked = background.secondary_clicked();
    let as_list = cx.preferences.assets_as_list;
    let columns = if as_list {
        1
    } else {
        (((area.width() - space::L) / TILE.x) as usize).max(1)
    };
    if cx.has_keys(ids::ASSETS) {
        keys(ui, cx, columns);
    }
    let browser = cx.stash.entry::<Browser>();
    if background.clicked() || menu_asked {
        browser.selected.clear();
    }
    let items = browser.items.clone();
    let wanted = browser.selected.last().filter(|_| browser.reveal);
    let wanted = wanted
        .and_then(|path| browser.index_of(path))
        .map(|index| index / columns);
    browser.reveal = false;
    let place = (browser.folder.clone(), browser.query.clone());

    if items.is_empty() && browser.is_searching() {
        empty_state(
            ui,
            icons::MAGNIFYING_GLASS,
            "No file matches",
            "Try other words, or all kinds of file.",
        );
    } else if items.is_empty() {
        let hint = "Drop images, models, sounds or fonts here from the desktop.";
        empty_state(ui, icons::DOWNLOAD_SIMPLE, "This folder is empty", hint);
    } else {
        let height = if as_list { size::ROW } else { TILE.y };
        Frame::new()
            .inner_margin(vec2(space::XS, 0.0))
            .show(ui, |ui| {
                let rows = ScrollArea::vertical()
                    .id_salt(place)
                    .auto_shrink(false)
                    .animated(false);
                rows.show_rows(ui, height, items.len().div_ceil(columns), |ui, range| {
                    scrolling::keep_in_sight(ui, &range, wanted, height);
                    for line in items.chunks(columns).take(range.end).skip(range.start) {
                        let corner = ui.cursor().min;
                        for (column, item) in line.iter().enumerate() {
                            let rect = Rect::from_min_size(
                                corner + vec2(column as f32 * TILE.x, 0.0),
                                TILE,
                            );
                            let response = if as_list {
                                row(ui, cx, item)
                            } else {
                                tile(ui, cx, item, rect)
                            };
                            menu_asked |= response.secondary_clicked();
                            pointer(ui, cx, item, response);
                        }
                        if !as_list {
                            ui.allocate_space(TILE);
                        }
                    }
                });
            });
    }
    if ui.rect_contains_pointer(area) {
        take_entities(ui, cx, area);
        if !DragAndDrop::has_any_payload(ui.ctx()) && !items.is_empty() {
            cx.hint("Drag", "Place in the scene, or move to a folder");
            cx.hint("Double-click", "Open");
        }
    }
    Shown {
        background,
        menu_asked,
    }
}

fn look(ui: &Ui, cx: &Context, item: &Item) -> (&'static str, egui::Color32) {
    let palette = palette(ui);
    let (icon, color) = kinds::of_asset(item.path.kind(), palette);
    match item.is_folder {
        true => (icons::FOLDER, palette.accent_text),
        false if audition::is_playing(cx, &item.path) => (icons::STOP_CIRCLE, palette.accent_text),
        false => (icon, color.unwrap_or(palette.text_weak)),
    }
}

fn row(ui: &mut Ui, cx: &mut Context, item: &Item) -> Response {
    let ((icon, color), browser) = (look(ui, cx, item), cx.stash.entry::<Browser>());
    let folder = item.path.parent().filter(|_| browser.is_searching());
    let row = ListRow::new(&item.path, item.path.file_name())
        .icon(icon)
        .icon_color(color)
        .thumbnail(cx.thumbnails.get(&item.path).filter(|_| !item.is_folder))
        .detail(folder.as_ref().map_or("", |folder| folder.as_str()))
        .selected(browser.selected.contains(&item.path));
    row.draggable().show(ui).response
}

fn tile(ui: &Ui, cx: &mut Context, item: &Item, rect: Rect) -> Response {
    let (palette, (icon, color), path) = (palette(ui), look(ui, cx, item), &item.path);
    let selected = cx.stash.entry::<Browser>().selected.contains(path);
    let rect = rect.shrink(1.0);
    let response = ui.interact(rect, ui.id().with(path), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| {
        WidgetInfo::selected(
            WidgetType::SelectableLabel,
            true,
            selected,
            path.file_name(),
        )
    });
    if selected || response.hovered() {
        paint::fill(
            ui,
            rect,
            if selected {
                palette.selected
            } else {
                palette.hovered
            },
        );
    }
    let picture = Rect::from_center_size(
        rect.center_top() + vec2(0.0, space::XS + PICTURE / 2.0),
        Vec2::splat(PICTURE),
    );
    match cx.thumbnails.get(path).filter(|_| !item.is_folder) {
        Some(texture) => {
            paint::fill(ui, picture, palette.field);
            paint::thumbnail(ui, picture.shrink(2.0), texture);
            // A picture does not tell a scene from a model or an image.
            if path.kind() != AssetKind::Image {
                let badge = Rect::from_min_max(picture.max - Vec2::splat(18.0), picture.max);
                paint::fill(ui, badge, palette.surface.gamma_multiply(0.85));
                paint::icon(ui, badge.center(), icon, 12.0, color);
            }
        }
        None => paint::icon(ui, picture.center(), icon, 40.0, color),
    }
    let plain = item.is_folder || path.kind() == AssetKind::Other;
    let name = if plain { path.file_name() } else { path.stem() };
    let ink = if selected {
        palette.text_strong
    } else {
        palette.text
    };
    let words = paint::line(
        ui,
        &shortened(ui, name, rect.width() - space::S),
        font::small(),
        ink,
        rect.width(),
    );
    let at = egui::pos2(
        rect.center().x - words.size().x / 2.0,
        picture.bottom() + space::XS,
    );
    ui.painter().galley(at.round(), words, ink);
    let about = match cx.thumbnails.pixels(path) {
        Some([width, height]) => format!("{path}\n{width} × {height} pixels"),
        None if path.kind() == AssetKind::Sound => format!("{path}\nDouble-click to listen"),
        None => path.to_string(),
    };
    response.on_hover_text(about)
}

/// Cuts the middle out of a long name, since files of one set differ at the end.
fn shortened(ui: &Ui, name: &str, room: f32) -> String {
    let width = paint::width(ui, name, font::small());
    if width <= room {
        return name.to_owned();
    }
    let letters: Vec<char> = name.chars().collect();
    let cut = |kept: usize| {
        let (head, tail) = (
            &letters[..kept / 3],
            &letters[letters.len() - (kept - kept / 3)..],
        );
        head.iter().chain(&['…']).chain(tail).collect::<String>()
    };
    let guess = (letters.len() as f32 * room / width) as usize;
    let mut shorter = (0..=guess.min(letters.len())).rev().map(cut);
    shorter
        .find(|text| paint::width(ui, text, font::small()) <= room)
        .unwrap_or_default()
}

fn pointer(ui: &Ui, cx: &mut Context, item: &Item, response: Response) {
    let (browser, held) = (
        cx.stash.entry::<Browser>(),
        ui.input(|input| input.modifiers),
    );
    let is_selected = browser.selected.contains(&item.path);
    if response.drag_started_by(PointerButton::Primary) {
        if !is_selected {
            browser.select(&item.path, Modifiers::NONE);
        }
        DragAndDrop::set_payload(
            ui.ctx(),
            DraggedAssets(browser.selected.iter().cloned().collect()),
        );
    }
    if response.double_clicked() && is_selected && held.is_none() {
        files::open(cx, &item.path);
    } else if response.clicked() {
        browser.select(&item.path, held);
    } else if response.secondary_clicked() && !is_selected {
        browser.select(&item.path, Modifiers::NONE);
    }
    if item.is_folder {
        folders::take_drop(ui, cx, &response, Some(&item.path));
    }
}

/// Entities that are dropped here become a prefab.
fn take_entities(ui: &Ui, cx: &mut Context, area: Rect) {
    let Some(dragged) = DragAndDrop::payload::<DraggedEntities>(ui.ctx()) else {
        return;
    };
    paint::drop_target(ui, area.shrink(1.0));
    cx.hint("Drop", "Make a prefab");
    if ui.input(|input| input.pointer.primary_released()) {
        cx.documents.select().set(dragged.entities.iter().cloned());
        cx.act("prefab.create");
    }
}

fn keys(ui: &Ui, cx: &mut Context, columns: usize) {
    for event in ui.input(|input| input.events.clone()) {
        let Event::Key {
            key,
            pressed: true,
            modifiers,
            ..
        } = event
        else {
            continue;
        };
        let browser = cx.stash.entry::<Browser>();
        let selected = browser.selected.last().cloned();
        let step = match key {
            Key::ArrowRight => 1,
            Key::ArrowLeft => -1,
            Key::ArrowDown => columns as isize,
            Key::ArrowUp => -(columns as isize),
            Key::Enter => return selected.iter().for_each(|path| files::open(cx, path)),
            Key::Backspace => return browser.reveal(Vec::from_iter(browser.folder.clone())),
            _ => continue,
        };
        let now = selected.and_then(|path| browser.index_of(&path));
        let to = now.map_or(0, |now| now.saturating_add_signed(step));
        if let Some(item) = browser.items.get(to).or(browser.items.last()).cloned() {
            browser.select(
                &item.path,
                if modifiers.shift {
                    Modifiers::SHIFT
                } else {
                    Modifiers::NONE
                },
            );
            browser.reveal = true;
        }
    }
}
