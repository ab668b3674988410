//! Libraries that a linker or a copy has yet to finish.

use std::fs;

use dunlin_host::Driver;
use serde_json::json;

use crate::site::{Site, cc};

#[test]
fn a_library_that_is_partly_written_is_listed_as_such_and_loads_once_it_is_whole() {
    let site = Site::new();
    site.add("a", &[], &[]);
    let file = site.library("project/plugins", "a");
    let whole = fs::read(&file).unwrap();
    let mut stage = site.start();
    for length in [
        4,
        63,
        200,
        whole.len() / 3,
        whole.len() / 2,
        whole.len() - 1,
    ] {
        let mut padded = whole[..length.min(whole.len() / 2)].to_vec();
        padded.resize(whole.len(), 0);
        for part in [&whole[..length], &padded] {
            fs::write(&file, part).unwrap();
            assert!(Driver(&mut stage).poll());
            assert_eq!(stage.states(), "a resolved", "{length}");
            if length >= 200 {
                stage.assert_error("a", "cut short");
            }
        }
        fs::write(&file, &whole).unwrap();
        assert!(Driver(&mut stage).poll());
        assert_eq!(stage.run("a.build"), Ok(json!(1)));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn so_is_a_library_that_it_links_to_which_may_also_be_rewritten_while_it_runs() {
    let site = Site::new();
    let helper = site.library("project/plugins", "unfinished");
    fs::write(site.path("helper.c"), "int helper(void) { return 42; }").unwrap();
    cc(&helper, &site.path("helper.c"), &[]);
    let folder = format!("-L{}", site.path("project/plugins").display());
    site.add(
        "a",
        &[],
        &["-DHELPER", &folder, "-lunfinished", "-Wl,-rpath,$ORIGIN"],
    );
    let whole = fs::read(&helper).unwrap();

    fs::write(&helper, &whole[..whole.len() / 3]).unwrap();
    let mut stage = site.start();
    stage.assert_error("a", "libunfinished.so is cut short");
    assert!(!Driver(&mut stage).poll());
    fs::write(&helper, &whole).unwrap();
    assert!(Driver(&mut stage).poll());
    fs::write(&helper, "").unwrap();
    assert_eq!(stage.run("a.build"), Ok(json!(42)));
}
