//! `dunlin mcp`, through a client library.

use std::{
    fs,
    path::Path,
    process::Command,
    sync::{Arc, Mutex},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use rmcp::{
    ClientHandler, RoleClient, ServiceExt,
    model::{CallToolRequestParams, CallToolResult, ProgressNotificationParam},
    service::{NotificationContext, RunningService},
    transport::TokioChildProcess,
};
use serde_json::{Value as Json, json};

use crate::support::{MAIN, Project, color, component};

/// Keeps the progress that the server reports.
#[derive(Clone, Default)]
struct Steps(Arc<Mutex<Vec<String>>>);

impl ClientHandler for Steps {
    async fn on_progress(
        &self,
        step: ProgressNotificationParam,
        _: NotificationContext<RoleClient>,
    ) {
        self.0.lock().unwrap().extend(step.message);
    }
}

struct Client(RunningService<RoleClient, Steps>);

impl Client {
    async fn start(command: Command) -> Self {
        let server = TokioChildProcess::new(tokio::process::Command::from(command)).unwrap();
        Self(Steps::default().serve(server).await.unwrap())
    }

    async fn call(&self, tool: &'static str, args: Json) -> CallToolResult {
        let request =
            CallToolRequestParams::new(tool).with_arguments(serde_json::from_value(args).unwrap());
        let result = self.0.call_tool(request).await.unwrap();
        assert_ne!(
            result.is_error,
            Some(true),
            "{tool}: {:?}",
            result.structured_content
        );
        result
    }

    async fn json(&self, tool: &'static str, args: Json) -> Json {
        self.call(tool, args).await.structured_content.unwrap()
    }
}

#[tokio::test]
async fn a_client_builds_plays_saves_and_exports_a_scene() {
    let project = Project::new("Ours", &[]);
    let client = Client::start(project.dunlin("mcp", &[])).await;
    let tools = client.0.list_all_tools().await.unwrap();
    assert!(
        tools
            .iter()
            .any(|tool| tool.name == "plugin_example_beacon_create")
    );
    let types = client
        .json("component_list", json!({"component": "PointLight"}))
        .await;
    assert!(types["components"][0]["default"]["range"].is_number());

    let lamp = json!({"document": MAIN, "id": "lamp", "name": "Lamp", "components": {"PointLight": {"range": 12.5}}});
    client.json("entity_create", lamp).await;
    let played = client.json("game_play", json!({"frames": 2})).await;
    assert_eq!(
        played["entities"][0]["id"], "lamp",
        "unsaved edits are played"
    );
    assert_eq!(
        client.json("project_check", json!({})).await["diagnostics"],
        json!([])
    );
    client
        .json("document_save", json!({"document": MAIN}))
        .await;
    let exported = client
        .json(
            "game_export",
            json!({"out": project.beside("out"), "debug": true}),
        )
        .await;
    assert!(Path::new(exported["executable"].as_str().unwrap()).is_file());
    assert!(client.0.service().0.lock().unwrap().len() > 1);
    client.0.cancel().await.unwrap();
    assert_eq!(
        component(&project.saved(), "lamp", "PointLight")["range"],
        12.5
    );
}

#[tokio::test]
async fn a_picture_needs_no_display_and_shows_unsaved_edits_with_or_without_a_camera() {
    let project = Project::with(&[("camera", json!({"Camera2d": {}}))]);
    // A file that was saved as UTF-16 is played as any other.
    let text = fs::read_to_string(project.asset(MAIN)).unwrap();
    let units = [0xfeff].into_iter().chain(text.encode_utf16());
    project.write(MAIN, units.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let client = Client::start(project.dunlin("mcp", &[])).await;
    let middle = async |document: &str, components: Json| {
        let entity = json!({"document": document, "name": "Thing", "components": components});
        client.json("entity_create", entity).await;
        let result = client
            .call("scene_picture", json!({"document": document}))
            .await;
        let png = BASE64_STANDARD.decode(&result.content[0].as_image().unwrap().data);
        let picture = image::load_from_memory(&png.unwrap()).unwrap().to_rgb8();
        picture
            .get_pixel(picture.width() / 2, picture.height() / 2)
            .0
    };
    let square = json!({"Sprite": {"color": color([255, 0, 0]), "custom_size": [100, 100]}});
    assert_eq!(middle(MAIN, square).await, [255, 0, 0]);

    client
        .json("document_create", json!({"document": "box.scene.ron"}))
        .await;
    let far_off = json!({"Shape3d": {}, "PbrMaterial": {"base_color": color([0, 255, 0])}, "Transform": {"translation": [500, 0, 90]}});
    let [red, green, blue] = middle("box.scene.ron", far_off).await;
    assert!(
        green > 100 && green > red.max(blue).saturating_add(40),
        "{red} {green} {blue}"
    );
}
