//! The rows of the tree, worked out again only when the properties, the filter or a fold changes.

use std::{collections::HashSet, rc::Rc, sync::Arc};

use dunlin_data::{Guid, PropertyNode, PropertyTree, resolve::Library};

use crate::widgets::Fuzzy;

pub(super) enum Line {
    /// Stands over the component types that nothing inherits from.
    Heading,
    Property {
        /// Its place in [`PropertyTree::all`], which tells apart two files with one GUID.
        index: usize,
        depth: usize,
        open: Option<bool>,
        /// False if it is shown only because something under it matches the filter.
        matches: bool,
        problem: Option<String>,
    },
}

impl Line {
    pub fn node<'a>(&self, properties: &'a PropertyTree) -> Option<&'a PropertyNode> {
        match self {
            Self::Heading => None,
            Self::Property { index, .. } => properties.all().get(*index),
        }
    }
}

#[derive(Default)]
pub(super) struct Tree {
    pub query: String,
    folded: HashSet<Guid>,
    /// The rows, with the properties and the query that they were made for.
    made: Option<(Arc<PropertyTree>, String, Rc<[Line]>)>,
}

impl Tree {
    /// Folds or unfolds a property, and returns whether that changed it.
    pub fn fold(&mut self, guid: Guid, folded: bool) -> bool {
        let changed = if folded {
            self.folded.insert(guid)
        } else {
            self.folded.remove(&guid)
        };
        self.made.take_if(|_| changed);
        changed
    }

    pub fn unfold_to(&mut self, properties: &PropertyTree, guid: Guid) {
        for above in properties
            .get(guid)
            .into_iter()
            .flat_map(|node| properties.ancestry(node).skip(1))
        {
            self.fold(above.guid, false);
        }
    }

    pub fn position(lines: &[Line], properties: &PropertyTree, guid: Guid) -> Option<usize> {
        lines
            .iter()
            .position(|line| line.node(properties).is_some_and(|node| node.guid == guid))
    }

    pub fn lines(&mut self, library: &Library) -> Rc<[Line]> {
        match &self.made {
            Some((tree, query, lines))
                if Arc::ptr_eq(tree, library.properties()) && *query == self.query =>
            {
                lines.clone()
            }
            _ => {
                let lines: Rc<[Line]> = self.make(library).into();
                self.made = Some((
                    library.properties().clone(),
                    self.query.clone(),
                    lines.clone(),
                ));
                lines
            }
        }
    }

    fn make(&self, library: &Library) -> Vec<Line> {
        let properties = library.properties();
        let all = properties.all();
        let (mut fuzzy, filtering) = (Fuzzy::new(&self.query), !self.query.trim().is_empty());
        let matches: Vec<bool> = all
            .iter()
            .map(|node| fuzzy.score(&node.name).is_some())
            .collect();
        let found = all.iter().zip(&matches).filter(|(_, matches)| **matches);
        let shown: HashSet<Guid> = found
            .flat_map(|(node, _)| properties.ancestry(node))
            .map(|node| node.guid)
            .collect();

        let mut order: Vec<usize> = (0..all.len())
            .filter(|index| shown.contains(&all[*index].guid))
            .collect();
        let is_idle = |node: &PropertyNode| {
            node.record.is_none() && properties.children(node.guid).next().is_none()
        };
        order.sort_by_cached_key(|index| {
            let node = &all[*index];
            (
                is_idle(node),
                node.file.is_none() && properties.children(node.guid).next().is_none(),
                node.name.to_lowercase(),
            )
        });
        let mut under = std::collections::HashMap::<Option<Guid>, Vec<usize>>::new();
        for index in order.into_iter().rev() {
            under.entry(all[index].parent).or_default().push(index);
        }

        let (mut lines, mut headed) = (Vec::new(), false);
        let mut stack: Vec<_> = under
            .remove(&None)
            .into_iter()
            .flatten()
            .map(|index| (index, 0))
            .collect();
        while let Some((index, depth)) = stack.pop() {
            let node = &all[index];
            if is_idle(node) && !std::mem::replace(&mut headed, true) && !lines.is_empty() {
                lines.push(Line::Heading);
            }
            let children = under.remove(&Some(node.guid));
            let open = children
                .as_ref()
                .map(|_| filtering || !self.folded.contains(&node.guid));
            let problem = node
                .file
                .as_ref()
                .and_then(|file| library.check(file).into_iter().next());
            lines.push(Line::Property {
                index,
                depth,
                open,
                matches: matches[index],
                problem: problem.map(|problem| problem.message),
            });
            stack.extend(
                children
                    .filter(|_| open == Some(true))
                    .into_iter()
                    .flatten()
                    .map(|child| (child, depth + 1)),
            );
        }
        lines
    }
}
