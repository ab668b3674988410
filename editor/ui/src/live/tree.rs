//! The running game's entities as a tree.

use std::collections::{BTreeSet, HashMap, HashSet};

use dunlin_data::link::{Reply, Request, Row, Target};
use egui::{Frame, ScrollArea, Ui};

use super::Poll;
use crate::{
    Context, kinds,
    panels::scrolling,
    theme::{icons, size, space},
    widgets::{ListRow, SearchField, empty_state, toolbar},
};

#[derive(Default)]
pub(super) struct Tree {
    poll: Poll,
    rows: HashMap<u64, Row>,
    children: HashMap<Option<u64>, BTreeSet<(u32, u64)>>,
    /// The rows that are not as they start: the top ones open, and the others folded.
    toggled: HashSet<u64>,
    query: String,
    /// The visible rows with their depths, unless they have to be worked out again.
    listed: Option<Vec<(u64, usize)>>,
    /// The selection that has been found and scrolled to, and its key.
    revealed: Option<(Target, u64)>,
}

fn label(row: &Row) -> &str {
    match (row.name.as_str(), &row.source) {
        ("", Some((_, id))) => id.as_str(),
        ("", None) => "Entity",
        (name, _) => name,
    }
}

impl Tree {
    fn take_in(&mut self, rows: Vec<Row>, gone: Vec<u64>) {
        for key in gone.iter().chain(rows.iter().map(|row| &row.key)) {
            self.listed = None;
            let Some(old) = self.rows.remove(key) else {
                continue;
            };
            let siblings = self.children.entry(old.parent).or_default();
            siblings.remove(&(old.order, old.key));
            if siblings.is_empty() {
                self.children.remove(&old.parent);
            }
        }
        for key in &gone {
            self.toggled.remove(key);
        }
        for row in rows {
            let siblings = self.children.entry(row.parent).or_default();
            siblings.insert((row.order, row.key));
            self.rows.insert(row.key, row);
        }
    }

    fn is_open(&self, row: &Row) -> bool {
        row.parent.is_none() != self.toggled.contains(&row.key)
    }

    fn toggle(&mut self, key: u64) {
        if !self.toggled.remove(&key) {
            self.toggled.insert(key);
        }
        self.listed = None;
    }

    fn list(&self) -> Vec<(u64, usize)> {
        let query = self.query.trim().to_lowercase();
        let under = |parent, depth| {
            let children = self.children.get(&parent).into_iter().flatten();
            children.rev().map(move |(_, key)| (*key, depth))
        };
        let (mut listed, mut open) = (Vec::new(), Vec::from_iter(under(None, 0)));
        while let Some((key, depth)) = open.pop() {
            let Some(row) = self.rows.get(&key) else {
                continue;
            };
            if query.is_empty() {
                listed.push((key, depth));
            } else if label(row).to_lowercase().contains(&query) {
                listed.push((key, 0));
            }
            if !query.is_empty() || self.is_open(row) {
                open.extend(under(Some(key), depth + 1));
            }
        }
        listed
    }

    /// Unfolds down to a new selection, and returns its key.
    fn reveal(&mut self, target: &Target) -> Option<u64> {
        let key = match target {
            Target::Key(key) => *key,
            Target::Id(scene, id) => {
                let is_it = |(from, own): &(_, _)| own == id && Some(from) == scene.as_ref();
                let rows = self.rows.values();
                rows.filter(|row| row.source.as_ref().is_some_and(is_it))
                    .map(|row| row.key)
                    .max()?
            }
        };
        let parent = |key: &u64| self.rows.get(key)?.parent;
        let above = std::iter::successors(parent(&key), parent);
        let folded = |key: &u64| self.rows.get(key).is_some_and(|row| !self.is_open(row));
        for key in above.filter(folded).collect::<Vec<_>>() {
            self.toggle(key);
        }
        self.revealed = Some((target.clone(), key));
        Some(key)
    }

    /// Returns the row that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context,
        selected: Option<&Target>,
    ) -> Option<Row> {
        let answer = self.poll.run(cx, || Request::Outline { changes: true });
        if let Some(Ok(Reply::Outline { rows, gone })) = answer {
            self.take_in(rows, gone);
        }
        let search = SearchField::new("Filter by name", &mut self.query);
        if toolbar(ui, |ui| ui.add(search)).changed() {
            self.listed = None;
        }
        self.revealed
            .take_if(|(target, _)| Some(&*target) != selected);
        let found = selected
            .filter(|_| self.revealed.is_none())
            .and_then(|it| self.reveal(it));
        let listed = self.listed.take().unwrap_or_else(|| self.list());
        let scroll_to = found.and_then(|key| listed.iter().position(|row| row.0 == key));
        let (mut clicked, mut toggled) = (None, None);
        if listed.is_empty() && self.query.is_empty() {
            empty_state(
                ui,
                icons::BROADCAST,
                "No entities",
                "The game has not listed any yet.",
            );
        } else if listed.is_empty() {
            empty_state(
                ui,
                icons::FUNNEL,
                "No entity matches",
                "Try part of a name.",
            );
        } else {
            let margin = egui::Margin::symmetric(space::XS as i8, 0);
            Frame::new().inner_margin(margin).show(ui, |ui| {
                let area = ScrollArea::vertical()
                    .id_salt("live")
                    .auto_shrink(false)
                    .animated(false);
                area.show_rows(ui, size::ROW, listed.len(), |ui, range| {
                    scrolling::keep_in_sight(ui, &range, scroll_to, size::ROW);
                    for (key, depth) in &listed[range] {
                        let Some(row) = self.rows.get(key) else {
                            continue;
                        };
                        let shown = self.row(ui, cx, row, *depth);
                        toggled = toggled.or(shown.toggled.then_some(*key));
                        if shown.response.clicked() {
                            clicked = Some(row.clone());
                        }
                    }
                });
            });
        }
        self.listed = Some(listed);
        toggled.into_iter().for_each(|key| self.toggle(key));
        clicked
    }

    fn row(
        &self,
        ui: &mut Ui,
        cx: &Context,
        row: &Row,
        depth: usize,
    ) -> crate::widgets::RowResponse {
        let node =
            (row.source.as_ref()).and_then(|(scene, id)| cx.session.view(scene).ok()?.node(id));
        let icon = match (node, &row.source) {
            (Some(node), _) => kinds::of_entity(&node),
            (None, Some(_)) => icons::CUBE,
            (None, None) => icons::CODE,
        };
        let folds = self.query.is_empty() && self.children.contains_key(&Some(row.key));
        ListRow::new(row.key, label(row))
            .depth(depth)
            .fold(folds.then(|| self.is_open(row)))
            .icon(icon)
            .selected(self.revealed.as_ref().is_some_and(|it| it.1 == row.key))
            .show(ui)
    }
}
