//! The bars that divide a panel: section headers and toolbars.

use egui::{Align, Color32, Layout, Response, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};

use super::paint;
use crate::theme::{font, palette, size, space};

/// The title of a group of rows, which folds them away when clicked.
#[must_use = "call show"]
pub struct SectionHeader<'a> {
    title: &'a str,
    icon: Option<&'a str>,
    color: Option<Color32>,
    detail: &'a str,
    default_open: bool,
    opening: bool,
}

/// What happened to a [`SectionHeader`].
#[non_exhaustive]
pub struct SectionResponse<R> {
    /// Whether to draw the section's rows.
    pub open: bool,
    /// The header, for a tooltip or a context menu.
    pub response: Response,
    /// What the buttons at the right returned.
    pub inner: R,
}

impl<'a> SectionHeader<'a> {
    /// A header that reads `title`. Whether it is open is remembered by that title.
    pub fn new(title: &'a str) -> Self {
        Self {
            title,
            icon: None,
            color: None,
            detail: "",
            default_open: true,
            opening: false,
        }
    }

    /// Puts an icon before the title.
    pub fn icon(mut self, icon: &'a str) -> Self {
        self.icon = Some(icon);
        self
    }

    /// Colours the icon.
    pub fn icon_color(mut self, color: impl Into<Option<Color32>>) -> Self {
        self.color = color.into();
        self
    }

    /// Faint text after the title.
    pub fn detail(mut self, detail: &'a str) -> Self {
        self.detail = detail;
        self
    }

    /// Whether it starts open.
    pub fn default_open(mut self, open: bool) -> Self {
        self.default_open = open;
        self
    }

    /// Opens it in this frame, if `now`.
    pub fn opening(mut self, now: bool) -> Self {
        self.opening = now;
        self
    }

    /// Draws the header, and returns whether the section is open.
    pub fn show(self, ui: &mut Ui) -> bool {
        self.show_with(ui, |_| ()).open
    }

    /// Draws the header with `buttons`, which are added from the right.
    pub fn show_with<R>(
        self,
        ui: &mut Ui,
        buttons: impl FnOnce(&mut Ui) -> R,
    ) -> SectionResponse<R> {
        let palette = palette(ui);
        let id = ui.id().with(("section", self.title));
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), size::HEADER));
        let response = ui.interact(rect, id, Sense::CLICK);
        let mut open = ui
            .data(|data| data.get_temp(id))
            .unwrap_or(self.default_open);
        if response.clicked() || self.opening {
            open = !open || self.opening;
            ui.data_mut(|data| data.insert_temp(id, open));
        }
        let kind = WidgetType::CollapsingHeader;
        response.widget_info(|| WidgetInfo::selected(kind, true, open, self.title));
        let fill = if response.hovered() {
            palette.field
        } else {
            palette.header
        };
        paint::fill(ui, rect, fill);

        let mut rest = rect.shrink2(vec2(2.0, 0.0));
        let layout = Layout::right_to_left(Align::Center);
        let mut right = ui.new_child(
            UiBuilder::new()
                .id(id.with("buttons"))
                .max_rect(rest)
                .layout(layout),
        );
        right.spacing_mut().item_spacing.x = 0.0;
        let inner = buttons(&mut right);
        rest.max.x = right.min_rect().left() - space::XS;

        let arrow = paint::take_left(&mut rest, size::FIELD).center();
        paint::fold_arrow(ui, arrow, open, response.hovered());
        if let Some(icon) = self.icon {
            let center = paint::take_left(&mut rest, size::FIELD).center() - vec2(3.0, 0.0);
            paint::icon(
                ui,
                center,
                icon,
                size::ICON,
                self.color.unwrap_or(palette.text_weak),
            );
        }
        let title = paint::text(
            ui,
            rest,
            self.title,
            font::strong(ui.ctx()),
            palette.text_strong,
        );
        paint::take_left(&mut rest, title.size().x + space::S);
        if rest.width() > space::XL {
            paint::text(ui, rest, self.detail, font::small(), palette.text_faint);
        }
        SectionResponse {
            open,
            response,
            inner,
        }
    }
}

/// A strip of controls across a panel, laid out from the left and centred in [`size::TOOLBAR`].
pub fn toolbar<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), size::TOOLBAR));
    let builder = UiBuilder::new()
        .id_salt(id)
        .max_rect(rect.shrink2(vec2(space::XS.min(rect.width() / 2.0), 0.0)))
        .layout(Layout::left_to_right(Align::Center));
    let mut strip = ui.new_child(builder);
    strip.spacing_mut().item_spacing.x = space::XS;
    content(&mut strip)
}
