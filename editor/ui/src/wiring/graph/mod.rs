//! The panel that shows a scene's connections as a graph. A node is one component of one entity.

mod canvas;
mod model;
mod parts;

use dunlin_data::{AssetPath, Place};
use egui::{Pos2, Rect, Ui, emath::TSTransform};
use egui_snarl::ui::SnarlWidget;

use self::{
    canvas::{Canvas, Wish},
    model::{Model, Places},
};
use super::{Generation, readings::Readings};
use crate::{
    Context, dialogs,
    panels::{Panel, Side, ids},
    theme::{icons, palette, space},
    widgets::{Button, IconButton, empty_state, toolbar},
    words::count,
};

/// What the document's state remembers the places of the nodes under.
const PLACES: &str = "connections.places";

/// The least scale at which the text of a node is easily read.
const LEGIBLE: f32 = 0.7;

pub(super) struct GraphPanel;

/// What the panel keeps for each document.
#[derive(Default)]
struct Graph {
    model: Model,
    /// The changes and the revision of the selection that the model has taken in.
    read_for: Option<(Generation, u64)>,
    places: Places,
    framed: bool,
    /// Whether the next framing shows every node, however small that makes them.
    whole: bool,
    /// The node of a part that has just been added, and where it was asked for.
    added: Option<(String, Option<Pos2>)>,
    readings: Readings,
}

impl Panel for GraphPanel {
    fn id(&self) -> &str {
        ids::CONNECTIONS
    }

    fn title(&self) -> &str {
        "Connections"
    }

    fn icon(&self) -> &'static str {
        icons::FLOW_ARROW
    }

    fn side(&self) -> Side {
        Side::Center
    }

    fn starts_open(&self) -> bool {
        false
    }

    fn update(&mut self, cx: &mut Context) {
        cx.stash.entry::<Generation>().0 += u64::from(!cx.changes.is_empty());
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(document) = cx.view().map(|view| view.path().clone()) else {
            let hint = "Open a scene to see how its entities are wired.";
            return empty_state(ui, self.icon(), "No scene is open", hint);
        };
        let Some(state) = cx.documents.state_of(&document) else {
            return;
        };
        let mut graph = state.stash.take::<Graph>().unwrap_or_else(|| Graph {
            places: state.recall(PLACES).unwrap_or_default(),
            ..Graph::default()
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        let before = graph.places.clone();
        graph.show(ui, cx, &document);
        if let Some(state) = cx.documents.state_of(&document) {
            if graph.places != before {
                state.remember(PLACES, &graph.places);
            }
            state.stash.insert(graph);
        }
    }
}

impl Graph {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context, document: &AssetPath) {
        let mut wishes = Vec::from_iter(toolbar(ui, |ui| self.toolbar(ui)));
        match self.added.take() {
            Some((node, Some(at))) => drop(self.places.insert(node, at.into())),
            Some((_, None)) => self.framed = false,
            None => {}
        }
        self.refresh(cx);
        if self.model.snarl.nodes().next().is_none() {
            let hint = "Add a part above, or select an entity that has inputs or outputs.";
            empty_state(ui, icons::FLOW_ARROW, "Nothing to wire yet", hint);
        } else {
            wishes.extend(self.canvas(ui, cx, document));
        }
        if !wishes.is_empty() {
            // Pulling every wire off an output is one step.
            let one_step = wishes.len() > 1 && cx.session.begin_gesture("Change connections");
            wishes
                .into_iter()
                .for_each(|wish| grant(cx, document, wish));
            if one_step {
                let committed = cx.session.commit_gesture();
                cx.report(committed);
            }
        }
    }

    fn refresh(&mut self, cx: &Context) {
        let selection = cx.documents.selection();
        let now = Some((
            cx.stash.get().copied().unwrap_or_default(),
            selection.revision(),
        ));
        // A wire that is being dragged knows its pin by number.
        let dragging = cx.egui.dragged_id().or(cx.egui.drag_stopped_id()).is_some();
        if let Some(view) = cx.view().filter(|_| self.read_for != now) {
            if dragging {
                return cx.egui.request_repaint();
            }
            (self.model, self.read_for) = (Model::read(view, selection, &self.places), now);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui) -> Option<Wish> {
        let add = ui.add(Button::quiet("Add a part").icon(icons::PLUS));
        if ui
            .add(IconButton::new(icons::TREE_STRUCTURE, "Arrange the nodes"))
            .clicked()
        {
            (self.places, self.read_for, self.framed) = (Places::new(), None, false);
        }
        if ui
            .add(IconButton::new(icons::FRAME_CORNERS, "Frame the nodes"))
            .clicked()
        {
            (self.framed, self.whole) = (false, true);
        }
        if self.model.hidden > 0 {
            let hidden = count(self.model.hidden, "node");
            ui.weak(format!(
                "Showing what is nearest to the selection, and not {hidden}"
            ));
        }
        add.clicked().then_some(Wish::Add(None))
    }

    fn canvas(&mut self, ui: &mut Ui, cx: &mut Context, document: &AssetPath) -> Vec<Wish> {
        let Model { snarl, wires, .. } = &mut self.model;
        let outputs = snarl.nodes().flat_map(|part| &part.outputs);
        self.readings.refresh(cx, document, outputs);
        let area = ui.available_rect_before_wrap();
        let look = (!std::mem::replace(&mut self.framed, true)).then(|| {
            let all = snarl.nodes_pos().map(|(at, part)| part.rect(at));
            let all = all.fold(Rect::NOTHING, Rect::union);
            let whole = framing(all, area);
            if std::mem::take(&mut self.whole) || whole.scaling >= LEGIBLE {
                return whole;
            }
            let selected = (snarl.nodes_pos())
                .find(|(_, part)| cx.documents.selection().contains(&part.key.0))
                .map(|(at, part)| part.rect(at).center());
            close_up(all, selected.unwrap_or(all.min), area)
        });
        if ui
            .ctx()
            .pointer_hover_pos()
            .is_some_and(|at| area.contains(at))
        {
            cx.hint("Drag a socket", "Connect");
            cx.hint("Ctrl+drag", "Move a wire");
            cx.hint("Right-click a wire", "Disconnect");
            cx.hint("Ctrl+wheel", "Zoom");
        }
        let mut canvas = Canvas {
            palette: palette(ui),
            wires,
            selection: cx.documents.selection(),
            readings: &self.readings,
            look,
            wishes: Vec::new(),
        };
        ui.spacing_mut().item_spacing = egui::vec2(space::XS, 2.0);
        ui.spacing_mut().interact_size.y = crate::theme::size::FIELD;
        let widget = SnarlWidget::new()
            .id_salt(document)
            .style(canvas::style(canvas.palette));
        widget.show(snarl, &mut canvas, ui);
        self.places.extend(
            snarl
                .nodes_pos()
                .map(|(at, part)| (model::place_name(&part.key), at.into())),
        );
        let wishes = canvas.wishes;
        // With Ctrl held, the widget itself takes the wires off a socket, for them to be dropped on another.
        let dropped = ui.ctx().drag_stopped_id();
        let torn = dropped.map_or_else(Vec::new, |_| self.model.torn());
        if !torn.is_empty() {
            self.read_for = None;
        }
        let cuts = (torn.into_iter())
            .filter(|_| !ui.input(|input| input.key_pressed(egui::Key::Escape)))
            .map(|wire| Wish::Disconnect(wire.from, wire.to));
        cuts.chain(wishes).collect()
    }
}

fn grant(cx: &mut Context, document: &AssetPath, wish: Wish) {
    match wish {
        Wish::Connect(from, to, delayed) => super::connect(cx, document, &from, &to, delayed),
        Wish::Disconnect(from, to) => super::disconnect(cx, document, &from, &to),
        Wish::Search(pin, role) => {
            let (choices, (search, none)) =
                (super::choices(cx, document, &pin), super::prompts(role));
            if choices.is_empty() {
                return cx.toast(crate::theme::Tone::Info, none);
            }
            let document = document.clone();
            dialogs::pick(
                cx,
                search,
                choices,
                |_| None,
                move |cx, (from, to)| {
                    super::connect(cx, &document, &from, &to, false);
                },
            );
        }
        Wish::Select((entity, component)) => {
            let place = Place {
                entity: Some(entity),
                component: Some(component),
                ..Place::default()
            };
            cx.reveal(document, &place);
        }
        Wish::Add(at) => parts::add(cx, at),
    }
}

/// The view that shows all of `nodes` in `area`, at no more than their own size.
fn framing(nodes: Rect, area: Rect) -> TSTransform {
    let scale = (area.size() / nodes.expand(space::M).size())
        .min_elem()
        .clamp(0.25, 1.0);
    TSTransform::new(
        (area.center().to_vec2() - nodes.center().to_vec2() * scale).round(),
        scale,
    )
}

/// A legible view of part of `nodes`: as near to `focus` as it can be without leaving them.
fn close_up(nodes: Rect, focus: Pos2, area: Rect) -> TSTransform {
    let slack = nodes.expand(space::M).size() - area.size() / LEGIBLE;
    let centers = Rect::from_center_size(nodes.center(), slack.max(egui::Vec2::ZERO));
    TSTransform::new(
        (area.center().to_vec2() - centers.clamp(focus).to_vec2() * LEGIBLE).round(),
        LEGIBLE,
    )
}
