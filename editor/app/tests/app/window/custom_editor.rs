//! A game's own editor.

use std::{fs, path::Path};

use super::harness::Window;
use crate::support::{Project, repository};

const POSTS: [u8; 3] = [204, 153, 102];

#[test]
fn a_custom_editor_draws_what_the_games_systems_make() {
    let project = Project::with(&[]);
    for file in ["dunlin.schema.ron", "assets/main.scene.ron"] {
        let original = repository("examples/custom_editor").join(file);
        fs::copy(original, project.path().join(file)).unwrap();
    }
    let editor = Path::new(env!("CARGO_BIN_EXE_dunlin")).with_file_name("examples/custom_editor");
    let mut window = Window::start(editor, |command| command.arg(project.path()));
    // Eight posts are 436 wide and 120 high.
    window.see(POSTS, |fence| (3.3..4.0).contains(&fence.aspect_ratio()));
}
