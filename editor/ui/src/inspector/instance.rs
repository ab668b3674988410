//! The header of a prefab instance, or of an entity inside one.

use dunlin_core::{
    Session,
    commands::{PrefabReplace, PrefabUnpack},
};
use dunlin_data::{
    AssetKind, AssetPath, Diagnostic, EntityId, Value,
    schema::{AssetRef, Type},
};
use egui::Ui;

use super::{overrides::Overview, references, target::Entities, value::Reference};
use crate::{
    Context,
    theme::{Tone, icons, palette, space},
    widgets::{Button, Mark, PropertyRow, notice},
};

pub(super) struct Instance {
    /// The stored instances that the selected entities are, or are inside.
    roots: Vec<EntityId>,
    /// Whether any of the selected entities is inside its instance.
    inside: bool,
    /// The first one's.
    prefab: AssetPath,
    mixed: bool,
    /// Whether the instance is the only root of its scene, which makes that a variant.
    variant: bool,
    fault: Option<Diagnostic>,
    overview: Option<Overview>,
}

impl Instance {
    /// `None` unless every one of the entities comes from a prefab.
    pub fn read(session: &mut Session, entities: &Entities) -> Option<Self> {
        let view = session.view(&entities.document).ok()?;
        let mut roots: Vec<EntityId> = entities.ids.iter().map(|id| id.split().0).collect();
        roots.dedup();
        let prefabs: Vec<&AssetPath> = roots
            .iter()
            .map(|id| view.scene().get(id)?.prefab.as_ref())
            .collect::<Option<_>>()?;
        let prefab = (*prefabs.first()?).clone();
        let mut instance = Self {
            inside: entities.ids.iter().any(EntityId::is_inner),
            mixed: prefabs.iter().any(|other| **other != prefab),
            variant: matches!(&roots[..], [root] if view.parent(root).is_none() && view.scene().children(None).len() == 1),
            fault: session
                .asset_fault(&prefab)
                .or_else(|| view.prefab_fault(&prefab)),
            overview: None,
            prefab,
            roots,
        };
        if let [root] = &instance.roots[..] {
            instance.overview = Overview::read(session, &entities.document, root, &instance.prefab);
        }
        Some(instance)
    }

    pub fn show(&self, ui: &mut Ui, cx: &mut Context, entities: &Entities) {
        let document = &entities.document;
        self.prefab_row(ui, cx, document);
        PropertyRow::new("").id_salt("instance").show(ui, |ui| {
            if self.inside && ui.add(Button::new("Select instance").small()).clicked() {
                cx.documents.select().set(self.roots.iter().cloned());
            }
            let unpack = Button::new("Unpack")
                .small()
                .tooltip("Turn it into entities of this scene, which no longer follow the prefab");
            if !self.inside
                && ui
                    .add(
                        unpack.disabled_because(
                            self.fault.as_ref().map(|fault| fault.message.as_str()),
                        ),
                    )
                    .clicked()
            {
                let unpacked = cx.run(PrefabUnpack {
                    document: document.clone(),
                    entities: self.roots.clone(),
                });
                cx.show_warnings(&unpacked.map(|it| it.warnings).unwrap_or_default());
            }
        });
        ui.add_space(space::XS);
        if let Some(fault) = &self.fault {
            notice(
                ui,
                Tone::of(fault),
                &crate::words::sentence(&fault.message),
                |_| (),
            );
            ui.add_space(space::XS);
        }
        if let Some(overview) = &self.overview {
            overview.show(ui, cx);
        }
    }

    fn prefab_row(&self, ui: &mut Ui, cx: &mut Context, document: &AssetPath) {
        let (label, tooltip) = match (self.inside, self.variant) {
            (true, _) => (
                "Part of",
                "It comes from this prefab. Select the instance to replace or unpack it.",
            ),
            (false, true) => (
                "Base",
                "The prefab that this variant changes. Choose another to rebase it.",
            ),
            (false, false) => (
                "Prefab",
                "Choose another to replace it. The overrides are kept.",
            ),
        };
        let open = Mark::Note {
            icon: icons::ARROW_SQUARE_OUT,
            color: palette(ui).prefab,
            text: "Open the prefab",
        };
        let row = PropertyRow::new(label)
            .tooltip(tooltip)
            .mark(if self.mixed { Mark::None } else { open });
        let row = row.show(ui, |ui| {
            if self.inside {
                ui.disable();
            }
            let (ty, value) = (
                Type::Asset(AssetKind::Scene),
                Value::from(self.prefab.as_str()),
            );
            let label = &format!("{label} file");
            let reference = Reference {
                label,
                ty: &ty,
                value: &value,
                mixed: self.mixed,
            };
            references::asset(ui, cx, &reference, AssetKind::Scene, false)
        });
        if let Some(new) = row.inner.as_ref().and_then(AssetRef::from_value) {
            cx.run(PrefabReplace {
                document: document.clone(),
                entities: self.roots.clone(),
                prefab: new.path,
            });
        }
        if row.mark_clicked {
            cx.open(&self.prefab);
        }
    }
}
