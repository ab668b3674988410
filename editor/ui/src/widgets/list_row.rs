//! The row of every list and tree.

use egui::{
    Color32, Id, Rect, Response, Sense, Stroke, TextureId, Ui, Vec2, WidgetInfo, WidgetType, pos2,
    vec2,
};

use super::{
    Edit, IconButton,
    fields::typing::{Typed, Typing},
    paint,
};
use crate::theme::{font, palette, size, space};

/// A small button or mark at the right end of a [`ListRow`].
#[derive(Clone, Copy)]
pub struct RowIcon<'a> {
    icon: &'a str,
    label: &'a str,
    color: Option<Color32>,
    only_on_hover: bool,
}

impl<'a> RowIcon<'a> {
    /// An icon whose tooltip and accessible name is `label`.
    pub fn new(icon: &'a str, label: &'a str) -> Self {
        Self {
            icon,
            label,
            color: None,
            only_on_hover: false,
        }
    }

    /// Colours the icon.
    pub fn color(mut self, color: Color32) -> Self {
        self.color = Some(color);
        self
    }

    /// Hides it while the pointer is not over the row.
    pub fn only_on_hover(mut self, only: bool) -> Self {
        self.only_on_hover = only;
        self
    }
}

/// Where something that is dropped on a row goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropPlace {
    /// Above the row, as its sibling.
    Before,
    /// Into the row, as its child.
    Inside,
    /// Below the row, as its sibling.
    After,
}

/// One row of a list or tree: as wide as the `Ui` and [`size::ROW`] high.
///
/// Set the `Ui`'s `item_spacing.y` to 0, and draw long lists with `ScrollArea::show_rows`. Rows never
/// take the keyboard, so the panel can use the arrow keys.
#[must_use = "call show"]
pub struct ListRow<'a> {
    id: Id,
    label: &'a str,
    depth: Option<usize>,
    open: Option<bool>,
    icon: Option<&'a str>,
    icon_color: Option<Color32>,
    thumbnail: Option<TextureId>,
    color: Option<Color32>,
    detail: &'a str,
    selected: bool,
    dimmed: bool,
    renaming: bool,
    sense: Sense,
    trailing: Vec<RowIcon<'a>>,
}

/// What happened to a [`ListRow`].
#[non_exhaustive]
pub struct RowResponse {
    /// Clicks, drags and the context menu of the row itself.
    pub response: Response,
    /// Whether the fold arrow was clicked.
    pub toggled: bool,
    /// Which trailing icon was clicked, counted in the order they were added.
    pub trailing: Option<usize>,
    /// How renaming ended, in the frame that it does: with a new name, or cancelled.
    pub rename: Option<Edit<String>>,
    content_left: f32,
}

impl<'a> ListRow<'a> {
    /// A row that reads `label`. `id` tells it from the others, and must not change as it scrolls.
    pub fn new(id: impl std::hash::Hash + std::fmt::Debug, label: &'a str) -> Self {
        Self {
            id: Id::new(id),
            label,
            depth: None,
            open: None,
            icon: None,
            icon_color: None,
            thumbnail: None,
            color: None,
            detail: "",
            selected: false,
            dimmed: false,
            renaming: false,
            sense: Sense::CLICK,
            trailing: Vec::new(),
        }
    }

    /// Makes it a row of a tree, `depth` levels in, with room for a fold arrow.
    pub fn depth(mut self, depth: usize) -> Self {
        self.depth = Some(depth);
        self
    }

    /// Gives it a fold arrow that is open or closed, or with `None` no arrow.
    pub fn fold(mut self, open: impl Into<Option<bool>>) -> Self {
        self.open = open.into();
        self
    }

    /// Puts an icon before the label.
    pub fn icon(mut self, icon: impl Into<Option<&'a str>>) -> Self {
        self.icon = icon.into();
        self
    }

    /// Colours the icon.
    pub fn icon_color(mut self, color: impl Into<Option<Color32>>) -> Self {
        self.icon_color = color.into();
        self
    }

    /// Shows a picture in place of the icon.
    pub fn thumbnail(mut self, texture: Option<TextureId>) -> Self {
        self.thumbnail = texture;
        self
    }

    /// Colours the label.
    pub fn color(mut self, color: impl Into<Option<Color32>>) -> Self {
        self.color = color.into();
        self
    }

    /// Faint text at the right, in the room that the label leaves.
    pub fn detail(mut self, detail: &'a str) -> Self {
        self.detail = detail;
        self
    }

    /// Whether it is selected.
    pub fn selected(mut self, selected: bool) -> Self {
        self.selected = selected;
        self
    }

    /// Fades it, for what is hidden or switched off.
    pub fn dimmed(mut self, dimmed: bool) -> Self {
        self.dimmed = dimmed;
        self
    }

    /// Shows a text field in place of the label. Keep this on until [`RowResponse::rename`] is set.
    pub fn renaming(mut self, renaming: bool) -> Self {
        self.renaming = renaming;
        self
    }

    /// Lets it be dragged.
    pub fn draggable(mut self) -> Self {
        self.sense = Sense::CLICK | Sense::DRAG;
        self
    }

    /// Adds an icon at the right end. The first one added is the rightmost.
    pub fn trailing(mut self, icon: RowIcon<'a>) -> Self {
        self.trailing.push(icon);
        self
    }

    /// Draws the row.
    pub fn show(self, ui: &mut Ui) -> RowResponse {
        let palette = palette(ui);
        let id = ui.id().with(self.id);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), size::ROW));
        let response = ui.interact(rect, id, self.sense);
        if !self.renaming {
            let kind = WidgetType::SelectableLabel;
            response.widget_info(|| {
                WidgetInfo::selected(kind, ui.is_enabled(), self.selected, self.label)
            });
        }
        let hovered = response.contains_pointer() && ui.ctx().dragged_id().is_none();
        if self.selected || hovered {
            let fill = if self.selected {
                palette.selected
            } else {
                palette.hovered
            };
            paint::fill(ui, rect.shrink2(vec2(0.0, 0.5)), fill);
        }

        let mut rest = rect.shrink2(vec2(space::XS, 0.0));
        let toggled = self.fold_arrow(ui, id, &mut rest);
        let content_left = rest.left();
        let faded = |color: Color32| color.gamma_multiply(if self.dimmed { 0.5 } else { 1.0 });
        if self.icon.is_some() || self.thumbnail.is_some() {
            let center = paint::take_left(&mut rest, size::FIELD).center();
            if let Some(texture) = self.thumbnail {
                paint::thumbnail(
                    ui,
                    Rect::from_center_size(center, Vec2::splat(18.0)),
                    texture,
                );
            } else if let Some(icon) = self.icon {
                let plain = if self.selected {
                    palette.text_strong
                } else {
                    palette.text_weak
                };
                paint::icon(
                    ui,
                    center,
                    icon,
                    size::ICON,
                    faded(self.icon_color.unwrap_or(plain)),
                );
            }
        }

        let (mut trailing, mut rename, mut response) = (None, None, response);
        if self.renaming {
            rename = self.rename(ui, id, rest.shrink2(vec2(0.0, 2.0)));
        } else {
            trailing = self.trailing_icons(ui, id, hovered, &mut rest);
            let plain = if self.selected {
                palette.text_strong
            } else {
                palette.text
            };
            let words = rest.shrink2(vec2(space::XS, 0.0));
            if self.words(ui, words, faded(self.color.unwrap_or(plain))) {
                response = response.on_hover_text(self.label);
            }
        }
        RowResponse {
            response,
            toggled,
            trailing,
            rename,
            content_left,
        }
    }

    fn fold_arrow(&self, ui: &Ui, id: Id, rest: &mut Rect) -> bool {
        let Some(depth) = self.depth.or(self.open.map(|_| 0)) else {
            return false;
        };
        // However deep the tree, the name stays in sight.
        let indent = (depth as f32 * size::INDENT).min(rest.width() * 0.6);
        paint::take_left(rest, indent);
        let slot = paint::take_left(rest, space::L);
        self.open
            .is_some_and(|open| fold_button(ui, id, slot, open, self.label).clicked())
    }

    fn trailing_icons(&self, ui: &Ui, id: Id, hovered: bool, rest: &mut Rect) -> Option<usize> {
        let mut clicked = None;
        let shown = |icon: &RowIcon<'_>| hovered || !icon.only_on_hover;
        let slots = self
            .trailing
            .iter()
            .rposition(shown)
            .map_or(0, |last| last + 1);
        for (index, icon) in self.trailing.iter().enumerate().take(slots) {
            let slot = paint::take_right(rest, size::FIELD).shrink2(vec2(0.0, 2.0));
            if !shown(icon) {
                continue;
            }
            let mut button = IconButton::new(icon.icon, icon.label).small();
            if let Some(color) = icon.color {
                button = button.color(color);
            }
            if button
                .decorate(ui, ui.interact(slot, id.with(index), Sense::CLICK))
                .clicked()
            {
                clicked = Some(index);
            }
        }
        clicked
    }

    /// Returns whether the label was cut short.
    fn words(&self, ui: &Ui, rect: Rect, color: Color32) -> bool {
        let label = paint::text(ui, rect, self.label, font::body(), color);
        let room = rect.width() - label.size().x - space::M;
        if !self.detail.is_empty() && room > space::XL {
            let palette = palette(ui);
            let color = if self.selected {
                palette.text_weak
            } else {
                palette.text_faint
            };
            let detail = paint::line(ui, self.detail, font::small(), color, room);
            let at = rect.right_center() - vec2(detail.size().x, detail.size().y / 2.0);
            ui.painter().galley(at, detail, color);
        }
        label.elided
    }

    fn rename(&self, ui: &mut Ui, id: Id, rect: Rect) -> Option<Edit<String>> {
        let typing = Typing::new(id.with("rename"), "New name");
        if !typing.is_active(ui) {
            typing.start(ui);
        }
        match typing.show(ui, rect, || self.label.to_owned()).1 {
            Typed::Open => None,
            Typed::Entered(name) if name != self.label && !name.trim().is_empty() => {
                Some(Edit::Committed(name))
            }
            _ => Some(Edit::Cancelled),
        }
    }
}

/// The fold arrow of the row `id`, which is called `label`.
pub(super) fn fold_button(ui: &Ui, id: Id, slot: Rect, open: bool, label: &str) -> Response {
    let arrow = ui.interact(slot, id.with("fold"), Sense::CLICK);
    arrow.widget_info(|| {
        let verb = if open { "Collapse" } else { "Expand" };
        WidgetInfo::labeled(WidgetType::Button, true, format!("{verb} {label}"))
    });
    paint::fold_arrow(ui, slot.center(), open, arrow.hovered());
    arrow
}

impl RowResponse {
    /// Where a drop would go, by how high the pointer is in the row. `None` if it is elsewhere.
    pub fn drop_place(&self) -> Option<DropPlace> {
        let pointer = self.response.ctx.pointer_latest_pos()?;
        let down = (pointer.y - self.response.rect.top()) / size::ROW;
        self.response.contains_pointer().then_some(match down {
            ..0.25 => DropPlace::Before,
            0.75.. => DropPlace::After,
            _ => DropPlace::Inside,
        })
    }

    /// Shows where a drop would go.
    pub fn paint_drop(&self, ui: &Ui, place: DropPlace) {
        let rect = self.response.rect;
        let y = match place {
            DropPlace::Inside => return paint::drop_target(ui, rect),
            DropPlace::Before => rect.top(),
            DropPlace::After => rect.bottom(),
        };
        let color = palette(ui).accent_text;
        ui.painter()
            .hline(self.content_left..=rect.right(), y, Stroke::new(2.0, color));
        ui.painter()
            .circle_filled(pos2(self.content_left, y), 3.0, color);
    }
}
