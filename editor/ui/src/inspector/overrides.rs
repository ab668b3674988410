//! Every way in which one instance differs from its prefab.

use dunlin_core::{
    Result, Session,
    commands::{
        ComponentAdd, ComponentRemove, ConnectionRemove, Endpoint, EntityDelete, EntityEnable,
        EntityRename, FieldApply, FieldRevert, Override, PrefabOverrides, PrefabRevert,
        PropertyUnassign, TilesApply,
    },
    tiles,
};
use dunlin_data::{
    AssetPath, Diagnostic, EntityId, Place,
    resolve::{End, View},
};
use egui::{ScrollArea, Ui};

use super::{component::is_transform, words};
use crate::{
    Context,
    theme::{icons, palette, size, space},
    widgets::{IconButton, ListRow, RowIcon, SectionHeader, caption},
};

pub(super) struct Overview {
    document: AssetPath,
    root: EntityId,
    prefab: AssetPath,
    lines: Vec<Line>,
}

struct Line {
    what: Override,
    text: String,
    /// The name of the entity.
    owner: String,
    /// Whether it is about a component that cannot be read.
    unreadable: bool,
    /// Whether it is about what each instance has for itself: the name or the transform.
    is_placement: bool,
    /// The tile layer, if it is about cells that the instance paints.
    painted: Option<EntityId>,
}

impl Line {
    fn new(view: View<'_>, what: Override) -> Self {
        let painted = view
            .parent(&what.entity)
            .filter(|_| what.kind == "added_child" && tiles::is_chunk(view, &what.entity));
        let node = view.node(painted.as_ref().unwrap_or(&what.entity));
        let owner = node
            .as_ref()
            .map(|node| node.name())
            .filter(|name| !name.is_empty());
        let component = what.component.as_deref().map(words).unwrap_or_default();
        let text = match (
            what.kind,
            what.field.as_ref().filter(|field| !field.is_empty()),
        ) {
            ("name", _) => "Renamed".to_owned(),
            ("enabled", _) if node.as_ref().is_some_and(|node| node.enabled()) => {
                "Switched on".to_owned()
            }
            ("enabled", _) => "Switched off".to_owned(),
            ("property", _) => format!("{component} takes a property"),
            ("added_component", _) => format!("Added {component}"),
            ("removed_component", _) => format!("Removed {component}"),
            ("added_child", _) if painted.is_some() => "Painted tiles".to_owned(),
            ("added_child", _) => "Added entity".to_owned(),
            ("connection", Some(field)) => format!("Connected {component} · {field}"),
            (_, Some(field)) => format!("{component} · {field}"),
            (_, None) => component,
        };
        let schema = view.library().schema();
        let known = what.component.as_ref().map(|name| schema.component(name));
        Self {
            unreadable: matches!(known, Some(None)),
            is_placement: !what.entity.is_inner()
                && (what.kind == "name" || known.flatten().is_some_and(is_transform)),
            text,
            painted,
            owner: owner.map_or_else(|| what.entity.to_string(), str::to_owned),
            what,
        }
    }

    fn can_apply(&self) -> bool {
        !self.what.orphan
            && !self.unreadable
            && (self.painted.is_some()
                || !matches!(self.what.kind, "added_child" | "property" | "connection"))
    }
}

impl Overview {
    pub fn read(
        session: &mut Session,
        document: &AssetPath,
        root: &EntityId,
        prefab: &AssetPath,
    ) -> Option<Self> {
        let listed = session
            .run(PrefabOverrides {
                document: document.clone(),
                entity: root.clone(),
            })
            .ok()?;
        let view = session.view(document).ok()?;
        let lines = listed
            .overrides
            .into_iter()
            .map(|what| Line::new(view, what));
        let mut lines = Vec::from_iter(lines);
        // The chunks of one layer are one line.
        lines.dedup_by(|a, b| a.painted.is_some() && a.painted == b.painted);
        Some(Self {
            document: document.clone(),
            root: root.clone(),
            prefab: prefab.clone(),
            lines,
        })
    }

    pub fn show(&self, ui: &mut Ui, cx: &mut Context) {
        let count = self.lines.len().to_string();
        let color = (!self.lines.is_empty()).then_some(palette(ui).overridden);
        let header = SectionHeader::new("Overrides")
            .icon(icons::GIT_DIFF)
            .icon_color(color)
            .detail(&count);
        if !header
            .default_open(false)
            .show_with(ui, |ui| self.buttons(ui, cx))
            .open
        {
            return;
        }
        ui.add_space(space::XS);
        if self.lines.is_empty() {
            caption(ui, "It is the same as its prefab");
        }
        let area = ScrollArea::vertical()
            .id_salt("overrides")
            .max_height(10.5 * size::ROW);
        area.min_scrolled_height(10.5 * size::ROW).show_rows(
            ui,
            size::ROW,
            self.lines.len(),
            |ui, rows| {
                for (index, line) in self
                    .lines
                    .iter()
                    .enumerate()
                    .take(rows.end)
                    .skip(rows.start)
                {
                    self.row(ui, cx, index, line);
                }
            },
        );
    }

    fn buttons(&self, ui: &mut Ui, cx: &mut Context) {
        let changes = || self.lines.iter().filter(|line| !line.is_placement);
        let none = "nothing but its name and place is overridden";
        let revert = IconButton::new(icons::ARROW_COUNTER_CLOCKWISE, "Revert all overrides");
        if ui
            .add(revert.disabled_because(changes().next().is_none().then_some(none)))
            .clicked()
        {
            cx.run(PrefabRevert {
                document: self.document.clone(),
                entities: vec![self.root.clone()],
                only: None,
            });
        }
        let mut movable = changes().filter(|line| line.can_apply()).peekable();
        let apply = IconButton::new(icons::ARROW_LINE_UP, "Apply all overrides to the prefab");
        if ui
            .add(apply.disabled_because(movable.peek().is_none().then_some(none)))
            .clicked()
        {
            let apply_all =
                |session: &mut Session| movable.try_for_each(|line| self.apply(session, line));
            let result = cx.session.transaction("Apply to prefab", apply_all);
            cx.report(result);
        }
    }

    fn row(&self, ui: &mut Ui, cx: &mut Context, index: usize, line: &Line) {
        let what = &line.what;
        let verb = if what.kind == "added_child" && line.painted.is_none() {
            "Delete"
        } else {
            "Revert"
        };
        let (revert, apply) = (
            format!("{verb}: {}", line.text),
            format!("Apply: {}", line.text),
        );
        let owner = if what.orphan {
            format!("{}, no longer in the prefab", line.owner)
        } else {
            line.owner.clone()
        };
        let mut row = ListRow::new(index, &line.text)
            .detail(&owner)
            .color(what.orphan.then_some(palette(ui).warning))
            .trailing(RowIcon::new(icons::ARROW_COUNTER_CLOCKWISE, &revert));
        if line.can_apply() {
            row = row.trailing(RowIcon::new(icons::ARROW_LINE_UP, &apply));
        }
        let row = row.show(ui);
        if let Some(button) = row.trailing {
            let result = match button {
                0 => self.revert(&mut cx.session, line),
                _ => cx
                    .session
                    .transaction("Apply to prefab", |session| self.apply(session, line)),
            };
            cx.report(result);
        } else if row.response.clicked() {
            let (component, field) = (
                what.component.clone(),
                what.field.clone().unwrap_or_default(),
            );
            cx.reveal(
                &self.document,
                &Place {
                    entity: Some(line.painted.as_ref().unwrap_or(&what.entity).clone()),
                    key: None,
                    component,
                    field,
                },
            );
        }
    }

    fn revert(&self, session: &mut Session, Line { what, painted, .. }: &Line) -> Result {
        let (document, mut entities) = (self.document.clone(), vec![what.entity.clone()]);
        if let Some(layer) = painted {
            let view = session.view(&document)?;
            entities = view.children(Some(layer));
            entities.retain(|id| !id.is_inner() && tiles::is_chunk(view, id));
        }
        let component = what.component.as_deref().unwrap_or_default().to_owned();
        let known = session.schema().component(&component).is_some();
        match what.kind {
            _ if what.orphan => session
                .run(PrefabRevert {
                    document,
                    entities,
                    only: None,
                })
                .map(drop),
            "field" if known => {
                let field = what.field.clone().unwrap_or_default();
                session
                    .run(FieldRevert {
                        document,
                        entities,
                        component,
                        field,
                    })
                    .map(drop)
            }
            "field" | "added_component" => session
                .run(ComponentRemove {
                    document,
                    entities,
                    component,
                })
                .map(drop),
            "removed_component" if known => session
                .run(ComponentAdd {
                    document,
                    entities,
                    component,
                    value: None,
                })
                .map(drop),
            "property" => session
                .run(PropertyUnassign {
                    document,
                    entities,
                    component,
                })
                .map(drop),
            "connection" => self.disconnect(session, what),
            "added_child" => session.run(EntityDelete { document, entities }).map(drop),
            only => session
                .run(PrefabRevert {
                    document,
                    entities,
                    only: Some(only.to_owned()),
                })
                .map(drop),
        }
    }

    fn disconnect(&self, session: &mut Session, what: &Override) -> Result {
        let end = |end: &End<'_>| Endpoint {
            entity: end.entity.clone(),
            component: end.component.name().to_string(),
            field: end.field.clone(),
        };
        let wires = session.view(&self.document)?.require(&what.entity)?.wires();
        let is_meant = |to: &End<'_>| {
            Some(to.component.name()) == what.component.as_ref()
                && Some(&to.field) == what.field.as_ref()
        };
        let ends = wires
            .iter()
            .find(|wire| is_meant(&wire.to))
            .map(|wire| (end(&wire.from), end(&wire.to)));
        let message =
            "this override cuts a connection of the prefab; connect the field again to undo that";
        let (from, to) = ends.ok_or_else(|| Diagnostic::error("missing_connection", message))?;
        session
            .run(ConnectionRemove {
                document: self.document.clone(),
                from,
                to,
            })
            .map(drop)
    }

    fn apply(&self, session: &mut Session, Line { what, painted, .. }: &Line) -> Result {
        if let Some(entity) = painted.clone() {
            let document = self.document.clone();
            return session.run(TilesApply { document, entity }).map(drop);
        }
        let component = what.component.as_deref().unwrap_or_default().to_owned();
        if matches!(what.kind, "field" | "added_component") {
            let apply = FieldApply {
                document: self.document.clone(),
                entities: vec![what.entity.clone()],
                component,
                field: what.field.clone().unwrap_or_default(),
                prefab: None,
            };
            return session.run(apply).map(drop);
        }
        let node = session.view(&self.document)?.require(&what.entity)?;
        let (name, enabled) = (node.name().to_owned(), node.enabled());
        let Some(entity) = node.frames().get(1).map(|frame| frame.id.clone()) else {
            return Ok(());
        };
        let document = self.prefab.clone();
        match what.kind {
            "name" => session
                .run(EntityRename {
                    document,
                    entity,
                    name,
                })
                .map(drop)?,
            "enabled" => session
                .run(EntityEnable {
                    document,
                    entities: vec![entity],
                    enabled,
                })
                .map(drop)?,
            _ => session
                .run(ComponentRemove {
                    document,
                    entities: vec![entity],
                    component,
                })
                .map(drop)?,
        }
        // Once the prefab lacks the component too, the instance's removal of it says nothing.
        let only = Some(what.kind.to_owned());
        let others = self
            .lines
            .iter()
            .filter(|line| line.what.kind == what.kind && line.what.entity == what.entity)
            .count()
            > 1;
        if others {
            return Ok(());
        }
        session
            .run(PrefabRevert {
                document: self.document.clone(),
                entities: vec![what.entity.clone()],
                only,
            })
            .map(drop)
    }
}
