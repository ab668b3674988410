//! Creating cameras in a scene that has one.

use crate::desk::{AtDesk, MAIN, desk, id, scene};

#[test]
fn a_follow_camera_is_the_camera_that_the_scene_has_and_a_second_camera_is_a_problem() {
    for kind in ["2d", "3d"] {
        let camera = format!(r#""eye": (name: "Eye", components: {{"Camera{kind}": ()}})"#);
        let mut desk = desk(&[(MAIN, &scene(&camera))]);
        for _ in 0..2 {
            desk.act(&format!("create.follow_camera_{kind}"));
            assert_eq!(desk.tree(), "Eye");
            assert_eq!(desk.cx().documents.selection().primary(), Some(&id("eye")));
            assert!(desk.component("FollowCamera").is_object());
        }
        assert_eq!(desk.cx().problems.warnings(), 0);
        desk.act(&format!("create.camera_{kind}"));
        assert_eq!(desk.cx().problems.warnings(), 1);
    }
}
