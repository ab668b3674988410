//! Where the panels are: a tree of tiles whose leaves are panel ids.

use std::collections::BTreeSet;

use egui_tiles::{Container, Linear, LinearDir, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};

use crate::panels::{Side, ids};

/// The content of `layout.ron`. It may name panels that are not there, which keep their place.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Layout {
    pub tree: Tree<String>,
    /// The panels that the user has closed. They stay in the tree, to come back where they were.
    pub closed: BTreeSet<String>,
}

impl Default for Layout {
    fn default() -> Self {
        let mut tiles = Tiles::default();
        let mut tabs = |panels: &[&str]| {
            let panes = panels.iter().map(|id| tiles.insert_pane((*id).to_owned()));
            let panes = panes.collect();
            tiles.insert_tab_tile(panes)
        };
        let left = tabs(&[ids::HIERARCHY]);
        let center = tabs(&[ids::VIEWPORT]);
        let bottom = tabs(&[ids::ASSETS, ids::PROPERTIES, ids::PROBLEMS, ids::CONSOLE]);
        let right = tabs(&[ids::INSPECTOR, ids::HISTORY]);
        let mut split = |direction, parts, fraction| {
            tiles.insert_container(Linear::new_binary(direction, parts, fraction))
        };
        let upper = split(LinearDir::Horizontal, [left, center], 0.26);
        let main = split(LinearDir::Vertical, [upper, bottom], 0.69);
        let root = split(LinearDir::Horizontal, [main, right], 0.745);
        Self {
            tree: Tree::new("dock", root, tiles),
            closed: BTreeSet::new(),
        }
    }
}

impl Layout {
    pub fn find(&self, id: &str) -> Option<TileId> {
        self.tree.tiles.find_pane(&id.to_owned())
    }

    /// Whether the viewport can be reached from the root, as it can in any file that the editor wrote.
    pub fn is_sound(&self) -> bool {
        let (mut waiting, mut seen) = (Vec::from_iter(self.tree.root()), BTreeSet::new());
        let mut found = false;
        while let Some(id) = waiting.pop() {
            match self.tree.tiles.get(id).filter(|_| seen.insert(id.0)) {
                Some(Tile::Pane(panel)) => found |= panel == ids::VIEWPORT,
                Some(Tile::Container(container)) => waiting.extend(container.children()),
                None => return false,
            }
        }
        found
    }

    /// Gives a panel a place if it has none.
    pub fn place(&mut self, id: &str, side: Side, open: bool) {
        if self.find(id).is_some() {
            return;
        }
        let neighbour = match side {
            Side::Left => ids::HIERARCHY,
            Side::Center => ids::VIEWPORT,
            Side::Right => ids::INSPECTOR,
            Side::Bottom => ids::ASSETS,
        };
        let neighbour = self.find(neighbour).or_else(|| self.find(ids::VIEWPORT));
        let group = neighbour.and_then(|tile| self.tree.tiles.parent_of(tile));
        let pane = self.tree.tiles.insert_pane(id.to_owned());
        if let Some(Tile::Container(group)) = group.and_then(|it| self.tree.tiles.get_mut(it)) {
            group.add_child(pane);
        }
        if !open {
            self.closed.insert(id.to_owned());
        }
    }

    /// Shows the panels that are open and `present`, and the containers that hold any of those.
    pub fn show_only(&mut self, present: &dyn Fn(&str) -> bool) {
        if let Some(root) = self.tree.root() {
            self.show_under(root, present);
        }
    }

    fn show_under(&mut self, id: TileId, present: &dyn Fn(&str) -> bool) -> bool {
        let shown = match self.tree.tiles.get(id) {
            Some(Tile::Pane(panel)) => present(panel) && !self.closed.contains(panel),
            Some(Tile::Container(container)) => {
                let children = Container::children_vec(container).into_iter();
                children.fold(false, |any, child| self.show_under(child, present) | any)
            }
            None => false,
        };
        self.tree.set_visible(id, shown);
        shown
    }
}
