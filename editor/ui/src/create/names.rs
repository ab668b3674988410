//! Names that tell a new entity from its siblings: `Cube`, `Cube 2`, `Cube 3`.

use std::collections::{HashMap, HashSet};

use dunlin_core::{Result, Session, commands::EntityRename};
use dunlin_data::{AssetPath, EntityId, resolve::View};

/// Among more siblings than this, only the last are compared, so that an edit's cost has a limit.
const MOST_COMPARED: usize = 2000;

/// The names under one parent.
#[derive(Default)]
struct Taken {
    names: HashSet<String>,
    highest: HashMap<String, u64>,
}

impl Taken {
    fn under(view: View<'_>, parent: Option<&EntityId>, except: &HashSet<&EntityId>) -> Self {
        let mut taken = Self::default();
        let siblings = view.scene().children(parent).iter().rev();
        let others = siblings.filter(|(_, id)| !except.contains(id));
        for node in others
            .take(MOST_COMPARED)
            .filter_map(|(_, id)| view.node(id))
        {
            taken.add(node.name());
        }
        taken
    }

    fn add(&mut self, name: &str) {
        let (stem, number) = split(name);
        let highest = self.highest.entry(stem.to_owned()).or_default();
        *highest = number.max(*highest);
        self.names.insert(name.to_owned());
    }

    /// Takes `name`, or else the next number after it.
    fn claim(&mut self, name: &str) -> String {
        let (stem, _) = split(name);
        let free = match self.highest.get(stem).filter(|_| self.names.contains(name)) {
            Some(highest) if !name.is_empty() => format!("{stem} {}", highest + 1),
            _ => name.to_owned(),
        };
        self.add(&free);
        free
    }
}

fn split(name: &str) -> (&str, u64) {
    let numbered = name.rsplit_once(' ');
    let numbered =
        numbered.and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?.into())));
    numbered.unwrap_or((name, 1))
}

/// `name`, with a number if a child of `parent` has it already.
pub(crate) fn free(view: View<'_>, parent: Option<&EntityId>, name: &str) -> String {
    Taken::under(view, parent, &HashSet::new()).claim(name)
}

/// Numbers those of the `new` entities that have a sibling's name.
pub(crate) fn tell_apart(session: &mut Session, document: &AssetPath, new: &[EntityId]) -> Result {
    let (view, except) = (session.view(document)?, new.iter().collect());
    let (mut families, mut renames) = (HashMap::new(), Vec::new());
    for node in new.iter().filter_map(|id| view.node(id)) {
        let taken = families
            .entry(view.parent(node.id()))
            .or_insert_with_key(|parent| Taken::under(view, parent.as_ref(), &except));
        let name = taken.claim(node.name());
        if name != node.name() {
            renames.push(EntityRename {
                document: document.clone(),
                entity: node.id().clone(),
                name,
            });
        }
    }
    renames
        .into_iter()
        .try_for_each(|rename| session.run(rename).map(drop))
}
