//! Drawing the graph's nodes in the editor's look, and noting what the user asks of them.

use std::collections::BTreeMap;

use egui::{
    Align, Color32, CornerRadius, Frame, Layout, Margin, Painter, Pos2, Rect, RichText, Stroke,
    Style, Ui, WidgetInfo, WidgetType, emath::TSTransform, vec2,
};
use egui_snarl::{
    InPin, NodeId, OutPin, Snarl,
    ui::{AnyPins, BackgroundPattern, PinInfo, PinPlacement, SnarlPin, SnarlStyle, SnarlViewer},
};

use super::model::{Key, Part, WIDTH};
use crate::{
    context::Selection,
    theme::{Palette, font, icons, size, space},
    widgets::{MenuItem, menu_separator, paint},
    wiring::{Pin, Wired, readings::Readings},
};

const GRID: f32 = 24.0;

/// What the user has asked for.
pub(super) enum Wish {
    Connect(Pin, Pin, bool),
    Disconnect(Pin, Pin),
    /// A wire was dropped on the background.
    Search(Pin, dunlin_data::schema::Role),
    Select(Key),
    Add(Option<Pos2>),
}

pub(super) struct Canvas<'a> {
    pub palette: &'static Palette,
    pub wires: &'a BTreeMap<Pin, Wired>,
    pub selection: &'a Selection,
    pub readings: &'a Readings,
    /// The view to turn to.
    pub look: Option<TSTransform>,
    pub wishes: Vec<Wish>,
}

pub(super) fn style(palette: &Palette) -> SnarlStyle {
    let radius = size::RADIUS_LARGE;
    let margin = Margin::symmetric(space::S as i8, space::XS as i8);
    let frame = Frame::new().inner_margin(margin);
    let top = CornerRadius {
        nw: radius,
        ne: radius,
        ..CornerRadius::ZERO
    };
    SnarlStyle {
        node_frame: Some(frame.fill(palette.surface).corner_radius(radius)),
        header_frame: Some(frame.fill(palette.field).corner_radius(top)),
        header_drag_space: Some(egui::Vec2::ZERO),
        collapsible: Some(false),
        pin_size: Some(10.0),
        pin_placement: Some(PinPlacement::Edge),
        wire_width: Some(2.0),
        wire_frame_size: Some(40.0),
        bg_frame: Some(Frame::new().fill(palette.canvas)),
        min_scale: Some(0.25),
        max_scale: Some(1.0),
        select_stoke: Some(Stroke::new(1.0, palette.accent_text)),
        select_fill: Some(palette.accent.gamma_multiply(0.15)),
        ..SnarlStyle::new()
    }
}

impl Canvas<'_> {
    fn socket(&self, source: Option<&Pin>, wire: Option<&Wired>, wired: bool) -> PinInfo {
        let color = match wire {
            Some(wire) if wire.fault.is_some() => self.palette.error,
            _ if source.is_some_and(|pin| self.readings.is_on(pin)) => self.palette.success,
            _ if wired => self.palette.accent_text,
            _ => self.palette.text_faint,
        };
        let fill = if wired { color } else { self.palette.surface };
        PinInfo::circle()
            .with_fill(fill)
            .with_stroke(Stroke::new(1.5, color))
            .with_wire_color(color)
    }

    fn label(&self, ui: &mut Ui, part: &Part, pin: &Pin, wired: bool) -> egui::Response {
        let color = if wired {
            self.palette.text
        } else {
            self.palette.text_weak
        };
        let response = ui.add(
            egui::Label::new(RichText::new(pin.title()).color(color))
                .selectable(false)
                .extend(),
        );
        let name = || format!("{} of {}", pin.title(), part.name);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name()));
        response
    }

    fn rim(&self, part: &Part) -> Color32 {
        match part {
            _ if part.missing => self.palette.error,
            _ if self.selection.contains(&part.key.0) => self.palette.outline,
            _ => self.palette.border_strong,
        }
    }

    fn cut(&mut self, input: &Pin) {
        let wire = self.wires.get(input);
        self.wishes
            .extend(wire.map(|wire| Wish::Disconnect(wire.from.clone(), wire.to.clone())));
    }
}

impl SnarlViewer<Part> for Canvas<'_> {
    fn title(&mut self, part: &Part) -> String {
        part.name.clone()
    }

    fn node_frame(
        &mut self,
        default: Frame,
        node: NodeId,
        _: &[InPin],
        _: &[OutPin],
        snarl: &Snarl<Part>,
    ) -> Frame {
        default.stroke((1.0, self.rim(&snarl[node])))
    }

    /// The header is drawn over the node's rim, so it has the same.
    fn header_frame(
        &mut self,
        default: Frame,
        node: NodeId,
        _: &[InPin],
        _: &[OutPin],
        snarl: &Snarl<Part>,
    ) -> Frame {
        default.stroke((1.0, self.rim(&snarl[node])))
    }

    fn show_header(
        &mut self,
        node: NodeId,
        _: &[InPin],
        _: &[OutPin],
        ui: &mut Ui,
        snarl: &mut Snarl<Part>,
    ) {
        let (part, palette) = (&snarl[node], self.palette);
        let (mut rect, response) =
            ui.allocate_exact_size(vec2(WIDTH - space::XL, size::FIELD), egui::Sense::CLICK);
        let name = || format!("{} of {}", part.title, part.name);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name()));
        let color = if part.missing {
            palette.error
        } else {
            palette.text_weak
        };
        let center = paint::take_left(&mut rect, size::FIELD).center() - vec2(3.0, 0.0);
        paint::icon(ui, center, part.icon, size::ICON, color);
        let name = paint::text(
            ui,
            rect,
            &part.name,
            font::strong(ui.ctx()),
            palette.text_strong,
        );
        paint::take_left(&mut rect, name.size().x + space::S);
        if part.name != part.title && rect.width() > space::XL {
            paint::text(ui, rect, &part.title, font::small(), palette.text_faint);
        }
        if part.missing {
            return;
        }
        if response.clicked() {
            self.wishes.push(Wish::Select(part.key.clone()));
        }
        response.context_menu(|ui| self.show_node_menu(node, &[], &[], ui, snarl));
    }

    fn inputs(&mut self, part: &Part) -> usize {
        part.inputs.len()
    }

    fn outputs(&mut self, part: &Part) -> usize {
        part.outputs.len()
    }

    fn show_input(
        &mut self,
        pin: &InPin,
        ui: &mut Ui,
        snarl: &mut Snarl<Part>,
    ) -> impl SnarlPin + 'static {
        let part = &snarl[pin.id.node];
        let own = &part.inputs[pin.id.input];
        let wire = self.wires.get(own);
        let label = self.label(ui, part, own, wire.is_some());
        if let Some(fault) = wire.and_then(|wire| wire.fault.as_ref()) {
            label.on_hover_text(fault);
        }
        if wire.is_some_and(|wire| wire.delayed) {
            let clock = RichText::new(icons::CLOCK).color(self.palette.accent_text);
            ui.add(egui::Label::new(clock).selectable(false))
                .on_hover_text("Delayed by a frame");
        }
        self.socket(wire.map(|wire| &wire.from), wire, wire.is_some())
    }

    fn show_output(
        &mut self,
        pin: &OutPin,
        ui: &mut Ui,
        snarl: &mut Snarl<Part>,
    ) -> impl SnarlPin + 'static {
        let part = &snarl[pin.id.node];
        let (own, wired) = (&part.outputs[pin.id.output], !pin.remotes.is_empty());
        self.label(ui, part, own, wired);
        if let Some(value) = self.readings.text(own) {
            let color = if self.readings.is_on(own) {
                self.palette.success
            } else {
                self.palette.accent_text
            };
            let value = RichText::new(value).font(font::small()).color(color);
            ui.allocate_ui_with_layout(
                vec2(28.0, space::L),
                Layout::right_to_left(Align::Center),
                |ui| ui.add(egui::Label::new(value).selectable(false).extend()),
            );
        }
        let mut wires = self.wires.values().filter(|_| part.missing);
        self.socket(Some(own), wires.find(|wire| wire.from == *own), wired)
    }

    fn connect(&mut self, from: &OutPin, to: &InPin, snarl: &mut Snarl<Part>) {
        let from = snarl[from.id.node].outputs[from.id.output].clone();
        let to = snarl[to.id.node].inputs[to.id.input].clone();
        self.wishes.push(Wish::Connect(from, to, false));
    }

    fn disconnect(&mut self, _: &OutPin, to: &InPin, snarl: &mut Snarl<Part>) {
        self.drop_inputs(to, snarl);
    }

    fn drop_inputs(&mut self, pin: &InPin, snarl: &mut Snarl<Part>) {
        self.cut(&snarl[pin.id.node].inputs[pin.id.input]);
    }

    fn drop_outputs(&mut self, pin: &OutPin, snarl: &mut Snarl<Part>) {
        for input in &pin.remotes {
            self.cut(&snarl[input.node].inputs[input.input]);
        }
    }

    /// The search is a dialog of the editor's, so the graph shows no menu of its own.
    fn has_dropped_wire_menu(&mut self, pins: AnyPins, snarl: &mut Snarl<Part>) -> bool {
        use dunlin_data::schema::Role;
        self.wishes.extend(match pins {
            AnyPins::In(&[pin]) => Some(Wish::Search(
                snarl[pin.node].inputs[pin.input].clone(),
                Role::Input,
            )),
            AnyPins::Out(&[pin]) => Some(Wish::Search(
                snarl[pin.node].outputs[pin.output].clone(),
                Role::Output,
            )),
            _ => None,
        });
        false
    }

    fn has_graph_menu(&mut self, _: Pos2, _: &mut Snarl<Part>) -> bool {
        true
    }

    fn show_graph_menu(&mut self, at: Pos2, ui: &mut Ui, _: &mut Snarl<Part>) {
        let item = MenuItem::new("Add a part here…").icon(icons::PLUS);
        if ui.add(item).clicked() {
            self.wishes.push(Wish::Add(Some(at)));
        }
    }

    fn has_node_menu(&mut self, part: &Part) -> bool {
        !part.missing
    }

    fn show_node_menu(
        &mut self,
        node: NodeId,
        _: &[InPin],
        _: &[OutPin],
        ui: &mut Ui,
        snarl: &mut Snarl<Part>,
    ) {
        let part = &snarl[node];
        if ui
            .add(MenuItem::new("Show in the inspector").icon(icons::SLIDERS_HORIZONTAL))
            .clicked()
        {
            self.wishes.push(Wish::Select(part.key.clone()));
        }
        for wire in part.inputs.iter().filter_map(|input| self.wires.get(input)) {
            menu_separator(ui);
            let (from, to, title) = (wire.from.clone(), wire.to.clone(), wire.to.title());
            if ui
                .add(MenuItem::new(&format!("Delay {title} by a frame")).checked(wire.delayed))
                .clicked()
            {
                self.wishes.push(Wish::Connect(from, to, !wire.delayed));
            } else if ui
                .add(MenuItem::new(&format!("Disconnect {title}")).icon(icons::X))
                .clicked()
            {
                self.wishes.push(Wish::Disconnect(from, to));
            }
        }
    }

    fn draw_background(
        &mut self,
        _: Option<&BackgroundPattern>,
        viewport: &Rect,
        _: &SnarlStyle,
        _: &Style,
        painter: &Painter,
        _: &Snarl<Part>,
    ) {
        let (stroke, step) = (Stroke::new(1.0, self.palette.hovered), 2.0 * GRID);
        let lines = |range: egui::Rangef| {
            let count = (range.span() / step).min(400.0) as u16;
            (1..=count + 1).map(move |line| ((range.min / step).floor() + f32::from(line)) * step)
        };
        for x in lines(viewport.x_range()) {
            painter.vline(x, viewport.y_range(), stroke);
        }
        for y in lines(viewport.y_range()) {
            painter.hline(viewport.x_range(), y, stroke);
        }
    }

    fn current_transform(&mut self, to_global: &mut TSTransform, _: &mut Snarl<Part>) {
        *to_global = self.look.unwrap_or(*to_global);
    }
}
