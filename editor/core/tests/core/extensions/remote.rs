//! The channel to an open editor.

use std::{sync::mpsc, thread};

use dunlin_core::{
    protocol,
    remote::{Connection, Listener},
};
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

#[test]
fn a_line_that_cannot_be_read_is_answered_with_its_cause_and_a_deep_reply_arrives() {
    let site = Site::new();
    site.add("a", &[], &[]);
    let nested = |levels: usize| "[".repeat(levels) + &"]".repeat(levels);
    site.script("command.a.build", nested(127));
    let holding =
        |value: &str| format!(r#"{{"command": "entity.get", "args": {{"entity": {value}}}}}"#);
    let requests = [
        (holding(r#""\ud83d""#), "lone surrogate".to_owned()),
        (holding("1e999"), "number is too large".to_owned()),
        (holding(&nested(200)), "128 levels".to_owned()),
        (r#"{"command": "a.build"}"#.to_owned(), nested(127)),
    ];
    let input = requests
        .each_ref()
        .map(|(line, _)| line.as_str())
        .join("\n");

    let (mut session, mut direct) = (open(&site, &[]), Vec::new());
    protocol::serve(&mut session, input.as_bytes(), &mut direct).unwrap();
    let (home, root) = (site.path("home"), site.path("project"));
    let (wake, woken) = mpsc::channel();
    let listener = Listener::open(&home, &root, move || wake.send(()).unwrap()).unwrap();
    let script = thread::spawn(move || {
        let (mut editor, mut output) = (Connection::find(&home, &root).unwrap(), Vec::new());
        editor.relay(input.as_bytes(), &mut output).unwrap();
        output
    });
    woken.recv().unwrap();
    listener.serve(&mut session);
    for output in [direct, script.join().unwrap()] {
        let replies = String::from_utf8(output).unwrap();
        assert_eq!(replies.lines().count(), requests.len());
        for (reply, (_, wanted)) in replies.lines().zip(&requests) {
            assert!(reply.contains(wanted), "{reply}");
        }
    }
}

#[test]
fn the_edits_of_a_script_are_offered_if_it_leaves_before_its_end() {
    for (room_for_replies, offered) in [(0, 1), (1000, 0)] {
        let (site, mut replies) = (Site::new(), vec![0; room_for_replies]);
        let served = protocol::serve(&mut open(&site, &[]), CREATE.as_bytes(), &mut replies[..]);
        assert_eq!(served.is_err(), offered == 1);
        assert_eq!(open(&site, &[]).recoverable().len(), offered);
    }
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
