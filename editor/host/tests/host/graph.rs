//! Manifests, versions and the dependency graph, with no library in sight.

use dunlin_host::{
    Manifest, fingerprint,
    graph::{Candidate, resolve},
};

use crate::site::manifest;

/// The load order, and then a line for each failure.
fn outcome(extensions: &[(&str, &[&str])]) -> String {
    let read =
        |(id, fields): &(&str, &[&str])| Manifest::read(manifest(id, fields).as_bytes()).unwrap();
    let manifests: Vec<_> = extensions.iter().map(read).collect();
    let candidates = manifests.iter().map(|manifest| Candidate {
        id: &manifest.id,
        place: &manifest.name,
        manifest: Ok(manifest),
    });
    let plan = resolve(&candidates.collect::<Vec<_>>(), &fingerprint());
    let order: Vec<_> = plan
        .order
        .iter()
        .map(|&index| extensions[index].0)
        .collect();
    let errors = extensions.iter().zip(plan.errors);
    let errors = errors.filter_map(|((id, _), error)| Some(format!("\n{id}: {}", error?)));
    order.join(" ") + &errors.collect::<String>()
}

#[test]
fn a_dependency_matches_from_compat_version_to_version() {
    let provider = ["version: \"3.1.0\"", "compat_version: \"2.2.0\""];
    let accepted = [
        "2.4.1",
        "2.2.0",
        "3.1.0",
        "",
        "=3.1.0",
        "=3.1",
        "2.8",
        "2.9.0.0",
        "2.10",
        "3",
        "3.1.0-rc.1",
    ];
    let refused = ["2.1.9", "3.1.1", "3.1.0.1", "=2.4.1", "2.2.0-rc.1", "10.0"];
    for wanted in accepted.into_iter().chain(refused) {
        let needs = format!("dependencies: [(id: \"z\", version: {wanted:?})]");
        let expected = match accepted.contains(&wanted) {
            true => "z a".to_owned(),
            false => format!(
                "z\na: it depends on z {wanted}, which is here as version 3.1.0, compatible back to 2.2.0"
            ),
        };
        assert_eq!(outcome(&[("a", &[&needs]), ("z", &provider)]), expected);
    }
}

#[test]
fn compat_version_defaults_to_version() {
    let older = ["dependencies: [(id: \"z\", version: \"0.9\")]"];
    assert!(outcome(&[("a", &older), ("z", &[])]).ends_with("compatible back to 1.0.0"));
}

#[test]
fn an_optional_dependency_orders_loading_only_when_it_matches() {
    let optional =
        |version| format!("dependencies: [(id: \"z\", version: {version:?}, kind: Optional)]");
    assert_eq!(outcome(&[("a", &[&optional("1.0")]), ("z", &[])]), "z a");
    assert_eq!(outcome(&[("a", &[&optional("2.0")]), ("z", &[])]), "a z");
    assert_eq!(outcome(&[("a", &[&optional("1.0")])]), "a");
    assert!(outcome(&[("a", &[&optional("1.0")]), ("z", &["api: 2"])]).starts_with("a\nz:"));
}

#[test]
fn a_failure_stops_its_dependents_and_nothing_else() {
    let found = outcome(&[
        ("a", &["dependencies: [(id: \"b\")]"]),
        ("b", &["dependencies: [(id: \"gone\", version: \"2\")]"]),
        ("c", &[]),
    ]);
    let expected =
        "c\na: it depends on b, which is not running\nb: it depends on gone 2, which is missing";
    assert_eq!(found, expected);
}

#[test]
fn a_cycle_is_reported_with_its_path() {
    let found = outcome(&[
        ("a", &["dependencies: [(id: \"b\")]"]),
        ("b", &["dependencies: [(id: \"ok\"), (id: \"c\")]"]),
        ("c", &["dependencies: [(id: \"a\")]"]),
        ("me", &["dependencies: [(id: \"me\")]"]),
        ("ok", &[]),
        ("outside", &["dependencies: [(id: \"c\")]"]),
    ]);
    let expected = [
        "ok",
        "a: its dependencies form a cycle: a → b → c → a",
        "b: its dependencies form a cycle: b → c → a → b",
        "c: its dependencies form a cycle: c → a → b → c",
        "me: its dependencies form a cycle: me → me",
        "outside: it depends on c, which is not running",
    ];
    assert_eq!(found, expected.join("\n"));
}

#[test]
fn two_extensions_with_one_id_are_both_refused() {
    let error = "\na: duplicate id: a is claimed by here and there";
    let found = outcome(&[("a", &["name: \"here\""]), ("a", &["name: \"there\""])]);
    assert_eq!(found, error.repeat(2));
}

#[test]
fn the_kind_and_api_must_fit() {
    assert!(outcome(&[("a", &["kind: Runtime"])]).contains("its kind is not Editor"));
    assert!(outcome(&[("a", &["api: 2"])]).contains("API 2, and this editor has API 1"));
}

#[test]
fn a_broken_manifest_names_its_fault() {
    for (field, fault) in [
        ("version: \"one\"", "\"one\" is not a version"),
        ("version: \"1.2.3.4.5\"", "is not a version"),
        (
            "compat_version: \"2\"",
            "compat_version 2 is above version 1.0.0",
        ),
        ("id: \"a b\"", "not a valid id"),
        ("library: \"../a\"", "must be a plain name"),
        ("dependancies: []", "dependancies"),
        (
            "dependencies: [(id: \"b\", version: \">1\")]",
            "is not a version",
        ),
    ] {
        let error = Manifest::read(manifest("a", &[field]).as_bytes()).unwrap_err();
        assert!(error.message.contains(fault), "{field}: {error}");
    }
}

/// A change here makes every built extension stale.
#[test]
fn the_fingerprint_of_api_1_stays_the_same() {
    assert_eq!(fingerprint().rsplit('-').next(), Some("bf646c76dd3a"));
}
