//! How the two panels look.

use dunlin_core::Session;
use dunlin_ui::{
    Context, context::Subject, inspector::InspectorPanel, panels::Panel,
    properties::PropertiesPanel,
};
use egui_kittest::Harness;

use super::{HEAVY, MAIN, project};
use crate::user::{User, harness};

/// One panel by itself, with the entity `a` selected or else `subject`.
fn alone(
    mut panel: impl Panel + 'static,
    height: f32,
    entities: &str,
    subject: Subject,
) -> Harness<'static, Option<Context>> {
    let folder = project(entities, &[]);
    harness([336.0, height], None, move |ui, cx| {
        let cx = cx.get_or_insert_with(|| {
            let mut cx = Context::new(Session::open(folder.path()).expect("a project"), ui.ctx());
            cx.open(&MAIN.parse().expect("a path"));
            cx.documents.select().set("a".parse());
            cx.documents.inspect(subject.clone());
            cx
        });
        panel.ui(ui, cx);
    })
}

#[test]
fn every_kind_of_field() {
    let kit = r#""a": (name: "Chest", components: {"Link": (target: "a", icon: "gone.png"), "Kit": (armed: true,
        notes: "Opens at dusk.", fuse: Some(2.5), lock: Timed(seconds: 4.0, loud: true),
        route: [(0.0, 1.5), (8.0, -2.0)], prices: {"axe": 4})})"#;
    alone(InspectorPanel::default(), 780.0, kit, Subject::Entities)
        .snapshot_themes("inspector_fields");
}

#[test]
fn an_instance_with_overrides_and_unreadable_data() {
    let instance = format!(
        r#""a": (prefab: "guard.scene.ron", properties: {{"Enemy": "{HEAVY}"}}, components: {{
        "Transform": (translation: (x: 3.0)), "Enemy": (aim: 0.8), "Door": (mode: Locked(2))}}), "b": ()"#
    );
    let mut window = alone(
        InspectorPanel::default(),
        780.0,
        &instance,
        Subject::Entities,
    );
    window.click("Overrides");
    window.snapshot_themes("inspector_instance");
}

#[test]
fn a_manual_property() {
    let rich = Subject::Property(dunlin_data::Guid::of_name("rich_loot"));
    alone(InspectorPanel::default(), 230.0, "", rich).snapshot_themes("inspector_property");
}

#[test]
fn the_tree() {
    let rich = Subject::Property(dunlin_data::Guid::of_name("rich_loot"));
    // The filter leaves out the engine's own types, so that a new one does not change the picture.
    let mut window = alone(PropertiesPanel::default(), 230.0, "", rich);
    window.enter("Filter properties", "loot");
    window.snapshot_themes("properties");
}
