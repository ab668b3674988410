//! Adding the entities in clipboard text to a scene: which ids they get, and what becomes of their
//! connections and references to the entities that stayed behind.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use dunlin_data::{
    AssetPath, Diagnostic, EntityId, Scene, SceneFile,
    resolve::{Target, View},
    schema::Type,
    wording::quoted,
};
use serde::{Deserialize, Serialize};

use super::Fragment;
use crate::{
    Result, Session,
    commands::{ConnectionAdd, Endpoint, ListedConnection, Pasted},
};

/// Starts the comment at the end of clipboard text.
const MARK: &str = "// Copied from ";

/// Where copied entities came from. It travels in a comment, so the text stays a plain scene.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct CopySource {
    document: AssetPath,
    /// Tells one run of the editor on one project from any other.
    session: EntityId,
    /// The connections from the copied entities to the rest of the scene, which a cut removes.
    outgoing: Vec<ListedConnection>,
    /// The names of the entities outside that they are connected to or refer to.
    names: BTreeMap<EntityId, String>,
}

/// Which ids pasted entities keep, where those are free.
pub(crate) enum PastedIds<'a> {
    /// All if they were cut from the same scene. Otherwise none, or two branches that pasted the same
    /// text would have one id for two entities.
    KeepIfCut,
    /// All but these.
    KeepExcept(&'a BTreeSet<EntityId>),
}

impl CopySource {
    pub fn of(session: &Session, view: View<'_>, copy: &Fragment) -> Self {
        let mut outgoing = Vec::new();
        let fed = copy
            .entities
            .iter()
            .flat_map(|(id, _)| view.scene().fed_by(id));
        let fed = BTreeSet::from_iter(fed.filter(|id| copy.ids.get(id).is_none()));
        for (id, entity) in fed
            .iter()
            .filter_map(|id| Some((*id, view.scene().get(id)?)))
        {
            let ids = entity
                .layers()
                .map(|(inner, _)| inner.map_or(id.clone(), |it| id.join(it)));
            let wires = ids
                .filter_map(|id| view.node(&id))
                .flat_map(|node| node.wires());
            let copied = |id: &EntityId| copy.ids.get(id).as_ref() == Some(id);
            let wires = wires.filter(|wire| copied(&wire.from.entity));
            outgoing.extend(wires.map(|wire| ListedConnection::from(&wire)));
        }
        let outside = RefCell::new(Vec::from_iter(
            outgoing.iter().map(|it| it.to.entity.clone()),
        ));
        copy.clone().redirect(view.library(), &|id| {
            outside.borrow_mut().push(id.clone());
            None
        });
        let outside = outside.into_inner().into_iter();
        let names = outside
            .filter(|id| copy.ids.get(id).is_none())
            .filter_map(|id| {
                let name = view.node(&id)?.name().to_owned();
                Some((id, name))
            });
        Self {
            document: view.path().clone(),
            session: session_mark(session),
            names: names.collect(),
            outgoing,
        }
    }

    /// The last line of the clipboard's text.
    pub fn comment(&self) -> String {
        format!(
            "{MARK}{}\n",
            serde_json::to_string(self).unwrap_or_default()
        )
    }

    fn read(text: &str) -> Option<Self> {
        serde_json::from_str(text.trim_end().lines().next_back()?.strip_prefix(MARK)?).ok()
    }

    fn is_from(&self, session: &Session, document: &AssetPath) -> bool {
        let moved = session.move_log().present_path(&self.document);
        moved.as_ref().unwrap_or(&self.document) == document
    }

    /// Whether the entities of `pasted` were taken out of the scene that they now go back to.
    fn is_cut_from(&self, session: &Session, view: View<'_>, pasted: &Scene) -> bool {
        let is_pasted = |id: &EntityId| pasted.get(&id.split().0).is_some();
        let is_missed = || {
            let mut references = view.library().references(view.path()).into_iter();
            references.any(|it| matches!(&it.target, Target::Entity(id) if is_pasted(id)))
        };
        self.is_from(session, view.path())
            && pasted
                .entities()
                .all(|(id, _)| view.scene().get(id).is_none())
            && (self.session == session_mark(session) || is_missed())
    }
}

fn session_mark(session: &Session) -> EntityId {
    static RUN: LazyLock<EntityId> = LazyLock::new(EntityId::random);
    EntityId::derived(&[RUN.as_str(), &session.project().root().to_string_lossy()])
}

/// Says in words what a paste leaves out.
struct Losses<'a> {
    source: Option<&'a CopySource>,
    pasted: &'a Scene,
    document: &'a AssetPath,
}

impl Losses<'_> {
    fn name(&self, id: &EntityId) -> String {
        let own = self.pasted.get(id).and_then(|it| it.layer.name.as_deref());
        let name = own.or_else(|| Some(self.source?.names.get(id)?.as_str()));
        match name.filter(|name| !name.is_empty() && *name != id.as_str()) {
            Some(name) => format!("{} ({id})", quoted(name)),
            None => quoted(id.as_str()),
        }
    }

    fn wire(&self, from: (&str, &EntityId), to: (&str, &EntityId), cause: &str) -> String {
        let [from, to] = [from, to].map(|(field, id)| format!("{field} of {}", self.name(id)));
        format!("the connection from {from} to {to} was removed: {cause}")
    }

    fn absent(&self, id: &EntityId) -> String {
        format!("{} is not in {}", self.name(id), self.document)
    }

    /// One warning for each connection and reference in `fragment` to an entity that is `gone`.
    fn of(
        &self,
        session: &Session,
        fragment: &Fragment,
        gone: impl Fn(&EntityId) -> bool,
    ) -> Vec<String> {
        let (library, mut found) = (session.library(), Vec::new());
        for (id, entity) in &fragment.entities {
            for (inner, layer) in entity.layers() {
                let id = inner.map_or_else(|| id.clone(), |inner| id.join(inner));
                for (input, made) in layer.connections.iter() {
                    found.extend(made.as_ref().filter(|it| gone(&it.entity)).map(|made| {
                        let from = (&*made.output.to_string(), &made.entity);
                        self.wire(from, (&input.to_string(), &id), &self.absent(&made.entity))
                    }));
                }
                for (name, patch) in layer.components.iter() {
                    let known = library.usable_type(&fragment.header, name);
                    let known = known.filter(|(component, _)| component.refers());
                    let references =
                        known.map(|(it, _)| library.schema().references(it.ty(), patch));
                    found.extend(references.into_iter().flatten().filter_map(
                        |(field, ty, target)| {
                            let target = target
                                .as_str()
                                .filter(|_| ty == Type::Entity)?
                                .parse()
                                .ok()?;
                            let (field, owner) = (field.within(name), self.name(&id));
                            gone(&target).then(|| {
                                format!("{field} of {owner} was cleared: {}", self.absent(&target))
                            })
                        },
                    ));
                }
            }
        }
        found
    }

    fn outgoing(&self, wire: &ListedConnection, cause: &str) -> String {
        let field = |end: &Endpoint| end.field.within(&end.component);
        let (from, to) = (&wire.from, &wire.to);
        self.wire(
            (&field(from), &from.entity),
            (&field(to), &to.entity),
            cause,
        )
    }
}

impl Session {
    /// Adds the entities in clipboard text to a scene, where they were in the world.
    pub(crate) fn paste(
        &mut self,
        document: &AssetPath,
        text: String,
        parent: Option<&EntityId>,
        ids: PastedIds<'_>,
    ) -> Result<Pasted> {
        let parent = self.target(document, parent)?;
        let limits = self.guard_limits(document)?;
        let source = CopySource::read(&text);
        let (scene, _) = SceneFile::read(text.into_bytes()).map_err(|problem| {
            let message = format!("the text to paste is not a scene: {problem}");
            Diagnostic::error(problem.code, message)
        })?;
        let (view, library) = (self.view(document)?, self.library());
        let mut pasted = Fragment::of_scene(&scene);
        pasted.migrate(library);
        self.follow_moved_files(&mut pasted);

        let losses = Losses {
            source: source.as_ref(),
            pasted: &scene,
            document,
        };
        let gone =
            |id: &EntityId| scene.get(&id.split().0).is_none() && view.canonical(id).is_none();
        let mut warnings = losses.of(self, &pasted, gone);
        pasted.redirect(library, &|id| gone(id).then_some(None));

        let is_cut = source
            .as_ref()
            .is_some_and(|it| it.is_cut_from(self, view, &scene));
        pasted.rename(library, |id| {
            let keep = match ids {
                PastedIds::KeepIfCut => is_cut,
                PastedIds::KeepExcept(taken) => !taken.contains(id),
            };
            if keep && view.scene().get(id).is_none() {
                id.clone()
            } else {
                EntityId::random()
            }
        });
        let roots = pasted.roots();
        let all = Vec::from_iter(pasted.entities.iter().map(|(id, _)| id.clone()));
        self.insert(document, pasted)?;
        let is_same_scene = source.as_ref().is_none_or(|it| it.is_from(self, document));
        self.rejoin_clones(document, &all, is_same_scene)?;
        for id in &roots {
            warnings.extend(self.reparent(document, id, parent.as_ref(), None, true)?);
        }
        limits.check(self)?;

        let origin = source
            .as_ref()
            .filter(|it| it.session == session_mark(self));
        let origin = origin.and_then(|it| self.library().view(&it.document));
        let outgoing = source.iter().flat_map(|source| &source.outgoing);
        // After a plain copy the originals still have these connections.
        let removed = |wire: &&ListedConnection| {
            is_cut || origin.is_some_and(|it| it.canonical(&wire.from.entity).is_none())
        };
        for wire in Vec::from_iter(outgoing.filter(removed)) {
            if !is_cut {
                warnings.push(losses.outgoing(wire, "its two ends are now in different scenes"));
                continue;
            }
            let again = self.run(ConnectionAdd {
                document: document.clone(),
                from: wire.from.clone(),
                to: wire.to.clone(),
                delayed: Some(wire.delayed),
                replace: None,
            });
            warnings.extend(again.err().map(|it| losses.outgoing(wire, &it.message)));
        }
        warnings
            .iter()
            .for_each(|warning| tracing::warn!("{warning}"));
        Ok(Pasted {
            ids: roots,
            warnings,
        })
    }

    /// Gives the files that have moved since a fragment was copied their present paths.
    fn follow_moved_files(&self, fragment: &mut Fragment) {
        let moves = self.move_log();
        for (_, entity) in &mut fragment.entities {
            let moved = entity.prefab.as_ref().and_then(|it| moves.present_path(it));
            entity.prefab = moved.or(entity.prefab.take());
            for (name, patch) in entity.layers_mut().flat_map(|it| it.components.iter_mut()) {
                if let Some((component, _)) = self.library().usable_type(&fragment.header, name) {
                    *patch = moves.with_present_paths(component.ty(), patch);
                }
            }
        }
    }
}
