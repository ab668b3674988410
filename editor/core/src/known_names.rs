//! Text fields that name an input action or an animation clip, where a misspelling does nothing in the game.

use dunlin_data::{
    Diagnostic, EntityId, FieldPath, Place, Step, Value,
    resolve::{Node, View},
    schema::AssetRef,
    wording::{did_you_mean, quoted},
};

use crate::{Session, edit::key_in, shapes::value};

const SPRITE: &str = "dunlin.SpriteAnimation";
const MODEL: &str = "dunlin.ModelAnimation";
const PLAY: &str = "dunlin.PlayClip";
const CHARACTER: &str = "dunlin.CharacterAnimation";

/// Each component that has such fields. One called `action` names an action, and the rest name clips.
const FIELDS: [(&str, &[&str]); 6] = [
    ("dunlin.InputAction", &["action"]),
    ("dunlin.Rebind", &["action"]),
    (SPRITE, &["clip"]),
    (MODEL, &["clip", "once"]),
    (PLAY, &["clip"]),
    (CHARACTER, &["idle", "run", "jump", "fall"]),
];

/// Whether a stored entity may have something for [`Session::check_names`]. It resolves nothing.
pub(crate) fn uses_any(view: View<'_>, id: &EntityId) -> bool {
    mentions(view, id, &FIELDS.map(|(key, _)| key))
}

/// The entity whose clips the component `key` of `node` chooses among.
fn animated<'a>(node: &Node<'a>, key: &str) -> Option<Node<'a>> {
    let (view, own) = (node.view(), value(node, key)?);
    let target = own.field("target").and_then(|target| match target {
        Value::Option(target) => target.as_deref()?.as_str(),
        bare => bare.as_str(),
    });
    let animates = |node: &Node<'_>| [SPRITE, MODEL].iter().any(|key| value(node, key).is_some());
    match (key, target) {
        (PLAY, Some(target)) => view.node(&target.parse().ok()?),
        (PLAY, None) => {
            let above = view.ancestors(node.id()).filter_map(|id| view.node(&id));
            [node.clone()].into_iter().chain(above).find(animates)
        }
        _ => Some(node.clone()),
    }
}

impl Session {
    /// The clips that the component with this key can name, if they are known: those of its target, or
    /// else of the nearest animation.
    pub fn clips(&self, node: &Node<'_>, key: &str) -> Option<Vec<String>> {
        Some(self.clips_of(&animated(node, key)?, key)?.0)
    }

    /// An entity's clips, and whether a number names one too.
    fn clips_of(&self, node: &Node<'_>, key: &str) -> Option<(Vec<String>, bool)> {
        if let Some(sprite) = value(node, SPRITE).filter(|_| key != MODEL) {
            let Value::Map(clips) = sprite.field("clips")? else {
                return None;
            };
            let names = clips.iter().filter_map(|(name, _)| name.as_str());
            return Some((names.map(String::from).collect(), false));
        }
        let model = value(node, MODEL).and(value(node, "dunlin.Model"))?;
        let found = self.inspect(&AssetRef::from_value(model.field("path")?)?.path);
        // A model that cannot be read has a problem of its own.
        (found.problems.is_empty() || !found.clips.is_empty()).then(|| (found.clips.clone(), true))
    }

    /// The names and characters that lead nowhere, in the components that one stored entity sets something of.
    /// `sources` gets the stored entities that have the clips.
    pub(crate) fn check_names(
        &self,
        view: View<'_>,
        id: &EntityId,
        sources: &mut Vec<EntityId>,
    ) -> Vec<Diagnostic> {
        let layers = view.scene().get(id).into_iter().flat_map(|it| it.layers());
        let nodes = layers.filter_map(|(inner, _)| {
            view.node(&inner.map_or_else(|| id.clone(), |inner| id.join(inner)))
        });
        let mut found = self.check_characters(view, id);
        for node in nodes {
            for (key, fields) in FIELDS {
                found.extend(
                    self.misnamed(&node, key, fields, sources)
                        .into_iter()
                        .flatten(),
                );
            }
        }
        found
    }

    fn misnamed(
        &self,
        node: &Node<'_>,
        key: &str,
        fields: &[&str],
        sources: &mut Vec<EntityId>,
    ) -> Option<Vec<Diagnostic>> {
        let (view, component) = (node.view(), self.schema().component(key)?);
        let stored = key_in(view, node.frames()[0].layer, component)?;
        let (code, noun, (known, numbered)) = if fields == ["action"] {
            let actions = self.project().settings().input.all_actions();
            (
                "unknown_action",
                "an input action in dunlin.ron",
                (actions.into_keys().collect(), false),
            )
        } else {
            let holder = animated(node, key)?;
            sources.push(holder.id().split().0);
            (
                "unknown_clip",
                "one of the animation's clips",
                self.clips_of(&holder, key)?,
            )
        };
        let (own, default) = (value(node, key)?, self.schema().default_of(component));
        let mut named = Vec::new();
        for field in fields {
            let path = FieldPath::default().field(*field);
            // A sprite's character does without a clip that has its usual name.
            let is_needed = |it: &&Value| numbered || Some(*it) != default.field(field);
            match own.field(field).filter(is_needed) {
                Some(Value::List(items)) => {
                    let item = |(at, item)| (path.child(Step::Index(at)), item);
                    named.extend(items.iter().enumerate().map(item));
                }
                single => named.extend(single.map(|name| (path, name))),
            }
        }
        let exists = |name: &str| {
            let by_number = numbered && name.parse().is_ok_and(|at: usize| at < known.len());
            name.is_empty() || by_number || known.iter().any(|known| known == name)
        };
        let warning = |(field, name): (FieldPath, &Value)| {
            let name = name.as_str().filter(|name| !exists(name))?;
            let message = format!(
                "{} of \"{}\" is {}, which is not {noun}{}",
                field.within(component.name()),
                node.id(),
                quoted(name),
                did_you_mean(name, known.iter().map(String::as_str))
            );
            let place = Place {
                entity: Some(node.id().clone()),
                key: Some("components".into()),
                component: Some(stored.clone()),
                field,
            };
            Some(
                Diagnostic::warning(code, message)
                    .in_asset(view.path())
                    .on(place),
            )
        };
        Some(named.into_iter().filter_map(warning).collect())
    }
}

/// Whether a stored entity may set something of a component with one of these keys. It resolves nothing.
pub(crate) fn mentions(view: View<'_>, id: &EntityId, keys: &[&str]) -> bool {
    let scene = view.scene();
    let layers = scene.get(id).into_iter().flat_map(|entity| entity.layers());
    let mut names = layers.flat_map(|(_, layer)| layer.component_names());
    names.any(|name| {
        let key = scene
            .header
            .types
            .get(name)
            .map_or(name, |entry| &entry.key);
        keys.iter().any(|known| known.ends_with(key.as_str()))
    })
}
