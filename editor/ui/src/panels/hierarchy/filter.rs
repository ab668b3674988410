//! Which entities the text in the filter box stands for.

use dunlin_data::{EntityId, resolve::View};

/// Each word must be in the entity's name or in that of one of its components. After `t:`, only
/// components count.
#[derive(Default)]
pub(super) struct Filter {
    query: String,
    words: Vec<String>,
}

impl Filter {
    pub fn new(query: &str) -> Self {
        Self {
            query: query.to_owned(),
            words: query.split_whitespace().map(str::to_lowercase).collect(),
        }
    }

    pub fn is_for(&self, query: &str) -> bool {
        self.query == query
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn matches(&self, view: View<'_>, id: &EntityId) -> bool {
        if self.is_empty() {
            return true;
        }
        let Some(node) = view.node(id) else {
            return false;
        };
        let name = node.name().to_lowercase();
        let has = |name: &str, word: &str| name.to_lowercase().contains(word);
        self.words.iter().all(|word| match word.strip_prefix("t:") {
            Some(word) => {
                let slots = node.components();
                slots.iter().any(|slot| has(slot.component().name(), word))
            }
            // Components that are only required are left out, or "vis" would match everything.
            None => {
                let layers = node.frames().iter().map(|frame| frame.layer);
                let mut stored = layers.flat_map(|layer| layer.components.iter());
                name.contains(word)
                    || id.as_str().eq_ignore_ascii_case(word)
                    || stored.any(|(name, _)| name != "Transform" && has(name, word))
            }
        })
    }
}
