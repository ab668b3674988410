//! The channel to an open editor.

use std::{sync::mpsc, thread};

use dunlin_core::remote::{Connection, Listener};
use serde_json::json;

use super::{Site, entities, open, run};

const CREATE: &str = r#"{"command": "entity.create", "args": {"document": "main.scene.ron", "name": "Lamp", "id": "lamp"}}"#;

#[test]
fn a_script_edits_the_open_session_but_not_in_the_middle_of_a_drag() {
    let site = Site::new();
    let (home, root) = (site.path("home"), site.path("project"));
    assert!(Connection::find(&home, &root).is_none());
    let mut session = open(&site, &[]);
    let (wake, woken) = mpsc::channel();
    let listener = Listener::open(&home, &root, move || wake.send(()).unwrap()).unwrap();
    assert!(Listener::open(&home, &root, || ()).is_err());

    let mut connection = Connection::find(&home, &root.join("assets/..")).unwrap();
    let script = thread::spawn(move || {
        let mut output = Vec::new();
        let succeeded = connection.relay(format!("{CREATE}\n{CREATE}\n").as_bytes(), &mut output);
        (
            succeeded.unwrap(),
            String::from_utf8(output).unwrap(),
            connection,
        )
    });
    session.begin_gesture("Drag");
    woken.recv().unwrap();
    assert_eq!(listener.serve(&mut session), 0);
    session.cancel_gesture();
    let mut served = listener.serve(&mut session);
    while served < 2 {
        woken.recv().unwrap();
        served += listener.serve(&mut session);
    }
    let (succeeded, output, mut connection) = script.join().unwrap();
    assert!(!succeeded);
    assert!(
        output.starts_with("{\"ok\":true,\"result\":{\"id\":\"lamp\"}}\n{\"ok\":false"),
        "{output}"
    );
    run(&mut session, "document.undo", json!({})).unwrap();
    assert_eq!(entities(&mut session).len(), 0);

    drop(listener);
    assert!(Connection::find(&home, &root).is_none());
    let mut output = Vec::new();
    connection.relay(CREATE.as_bytes(), &mut output).unwrap();
    assert!(String::from_utf8(output).unwrap().contains("editor_closed"));
}

#[cfg(unix)]
#[test]
fn only_the_user_can_reach_the_socket() {
    use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf};

    let site = Site::new();
    let _listener = Listener::open(&site.path("home"), &site.path("project"), || ()).unwrap();
    let file = fs::read_dir(site.path("home/open"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    let socket = PathBuf::from(fs::read_to_string(file.path()).unwrap());
    let mode = fs::metadata(socket.parent().unwrap())
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o700);
}
