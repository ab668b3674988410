//! A model that is the floor, in a window, where frames do not wait for it to load.

use super::{last_dump, near, position};
use crate::support::{MAIN, Project, run, test_data};

#[test]
fn a_character_stands_on_a_model_that_loads_while_the_game_runs() {
    let Some(models) = test_data("art/kenney-3d-platformer/models") else {
        return;
    };
    let project = Project::new("game", &[]);
    project.copy(&models, ".");
    project.write(
        MAIN,
        r#"Scene(format: 1, entities: {
            "eye": (components: {"Camera3d": (), "Transform": (translation: (0, 2, 12))}),
            "floor": (components: {
                "Model": (path: "platform-large.glb"), "Collider3d": (shape: Mesh), "Transform": (translation: (1.47, 0, 4.45)),
            }),
            "hero": (components: {"CharacterController3d": (), "Transform": (translation: (0, 1.6, 3))}),
        })"#,
    );
    let (game, mut player) = (project.export().path(), project.command("xvfb-run"));
    let flags = "--frames 30 --saves saves --dump end.json";
    run(player.arg("-a").arg(game).args(flags.split(' ')), "").ok();
    near(position(&last_dump(&project), "hero")[1], 1.4, 0.01);
}
