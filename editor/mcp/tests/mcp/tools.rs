//! What the tools are called, and what they give.

use std::{collections::BTreeSet, fs, os::unix::fs::symlink, sync::mpsc, thread};

use dunlin_core::{Session, remote::Listener};
use serde_json::{Value as Json, json};

use crate::{client::Client, site::Site};

const SCENE: &str = "main.scene.ron";

#[tokio::test]
async fn every_command_is_a_described_tool_and_an_extension_has_a_prefix() {
    let site = Site::new();
    site.add("example.probe", &[], &[]);
    let client = Client::start(&site).await;
    let tools = client.0.list_all_tools().await.unwrap();
    let names: BTreeSet<_> = tools.iter().map(|tool| tool.name.as_ref()).collect();
    assert_eq!(names.len(), tools.len());
    for name in [
        "batch",
        "entity_create",
        "plugin_list",
        "plugin_example_probe_build",
        "game_export",
    ] {
        assert!(names.contains(name), "{name}");
    }
    for tool in &tools {
        assert!(
            !tool.name.contains('.')
                && tool
                    .description
                    .as_ref()
                    .is_some_and(|text| !text.is_empty())
        );
        assert_eq!(tool.input_schema["type"], "object", "{}", tool.name);
    }
    assert_eq!(
        client.call("plugin_example_probe_build", json!({})).await,
        Ok(json!({"result": 1}))
    );
    assert_eq!(
        client.call("entity_get", json!({})).await.unwrap_err(),
        "bad_arguments"
    );
    let unknown = client.call("entity_creat", json!({})).await.unwrap_err();
    assert!(
        unknown.contains("did you mean \"entity_create\""),
        "{unknown}"
    );
}

#[tokio::test]
async fn a_large_result_comes_in_pages_that_add_up_to_it() {
    let site = Site::new();
    let entities: String = (0..3000)
        .map(|n| format!("\"e{n:04}\": (name: \"Entity {n}\"),"))
        .collect();
    let long = "é\\\"".repeat(40_000);
    let write = |name: &str, entities: &str| {
        fs::write(
            site.path("project/assets").join(name),
            format!("Scene(format: 1, entities: {{{entities}}})"),
        )
        .unwrap();
    };
    write(SCENE, &entities);
    write("long.scene.ron", &format!("\"a\": (name: \"{long}\")"));
    let client = Client::start(&site).await;
    let pages = async |document: &str| {
        let mut pages = vec![
            client
                .call("document_dump", json!({"document": document}))
                .await
                .unwrap(),
        ];
        while let Some(cursor) = pages.last().unwrap()["next_cursor"].as_str() {
            pages.push(
                client
                    .call("result_page", json!({"cursor": cursor}))
                    .await
                    .unwrap(),
            );
        }
        assert!(pages.len() > 1 && pages.iter().all(|page| page.to_string().len() < 66_000));
        pages
    };

    let by_items = pages(SCENE).await;
    let ids = by_items
        .iter()
        .flat_map(|page| page["entities"].as_array().unwrap())
        .map(|entity| entity["id"].clone());
    assert!(ids.eq((0..3000).map(|n| json!(format!("e{n:04}")))));
    let text: String = pages("long.scene.ron")
        .await
        .iter()
        .map(|page| page["json_text"].as_str().unwrap())
        .collect();
    assert_eq!(
        serde_json::from_str::<Json>(&text).unwrap()["entities"][0]["name"],
        "é\"".repeat(40_000)
    );
    assert_eq!(
        client
            .call("result_page", json!({"cursor": "9.9"}))
            .await
            .unwrap_err(),
        "not_found"
    );
}

#[tokio::test]
async fn nothing_outside_the_project_is_read_or_written() {
    let site = Site::new();
    fs::create_dir(site.path("outside")).unwrap();
    let secret = site.path("outside/secret.scene.ron");
    fs::write(&secret, "Scene(format: 1, entities: {})").unwrap();
    symlink(site.path("outside"), site.path("project/assets/folder")).unwrap();
    symlink(&secret, site.path("project/assets/link.scene.ron")).unwrap();
    let client = Client::start(&site).await;
    let absolute = site.path("outside").display().to_string();
    for folder in ["../../outside", &absolute, "folder"] {
        let (old, new) = (
            format!("{folder}/secret.scene.ron"),
            format!("{folder}/new.scene.ron"),
        );
        for (tool, args) in [
            ("document_dump", json!({"document": old})),
            ("document_dump", json!({"document": "link.scene.ron"})),
            ("document_create", json!({"document": new})),
            (
                "prefab_instantiate",
                json!({"document": SCENE, "prefab": old}),
            ),
            (
                "property_create",
                json!({"file": format!("{folder}/new.prop.ron"), "name": "new", "parent": "Transform"}),
            ),
            ("asset_move", json!({"from": old, "to": "taken.scene.ron"})),
            ("asset_move", json!({"from": SCENE, "to": new})),
            ("asset_delete", json!({"assets": [old]})),
            (
                "asset_create_folder",
                json!({"folder": format!("{folder}/new")}),
            ),
            ("game_play", json!({"document": old})),
            ("scene_picture", json!({"document": old})),
        ] {
            let code = client.call(tool, args.clone()).await.unwrap_err();
            assert!(
                ["bad_arguments", "outside_project"].contains(&code.as_str()),
                "{tool} {args}: {code}"
            );
        }
    }
    for folder in ["..\\outside", &absolute, "assets/folder"] {
        let settings = json!({"settings": {"plugin_folders": [folder]}});
        let code = client.call("project_configure", settings).await;
        assert_eq!(code.unwrap_err(), "outside_project", "{folder}");
    }
    let import = client
        .call("asset_import", json!({"files": [secret]}))
        .await;
    assert!(import.unwrap_err().contains("there is no tool"));
    assert_eq!(fs::read_dir(site.path("outside")).unwrap().count(), 1);
}

#[tokio::test]
async fn edits_go_to_an_editor_that_opens_later_and_to_the_files_once_it_closes() {
    let site = Site::new();
    let client = Client::start(&site).await;
    let create = |id: &str| json!({"document": SCENE, "name": "Lamp", "id": id});
    let (home, root) = (site.path("home"), site.path("project"));
    let ((opened, is_open), (wake, woken)) = (mpsc::channel(), mpsc::channel());
    let close = wake.clone();
    let editor = thread::spawn(move || {
        let mut session = Session::open(&root).unwrap();
        let listener = Listener::open(&home, &root, move || wake.send(true).unwrap()).unwrap();
        opened.send(()).unwrap();
        while woken.recv().unwrap() {
            listener.serve(&mut session);
        }
        let undone = session.execute("document.undo", json!({"document": SCENE}));
        undone.is_ok()
    });
    is_open.recv().unwrap();
    client.call("entity_create", create("seen")).await.unwrap();
    assert_eq!(
        client
            .call("game_export", json!({"out": "out"}))
            .await
            .unwrap_err(),
        "unsaved_edits"
    );
    close.send(false).unwrap();
    assert!(editor.join().unwrap(), "the person can undo the edit");

    client.call("entity_create", create("saved")).await.unwrap();
    client.call("project_save", json!({})).await.unwrap();
    let text = fs::read_to_string(site.path("project/assets/main.scene.ron")).unwrap();
    assert!(text.contains("saved") && !text.contains("seen"));
}

#[tokio::test]
async fn a_request_over_16_mib_is_refused_and_the_next_is_answered() {
    let site = Site::new();
    let client = Client::start(&site).await;
    let ask = |length: usize| client.call("entity_get", json!({"padding": "x".repeat(length)}));
    assert_eq!(ask((16 << 20) - 1024).await.unwrap_err(), "bad_arguments");
    let refusal = ask(16 << 20).await.unwrap_err();
    assert!(refusal.contains("the limit is 16 MiB"), "{refusal}");
    assert_eq!(ask(1).await.unwrap_err(), "bad_arguments");
}
