// The same guard three versions later, in another module.

mod enemies {
    use bevy::prelude::*;
    use dunlin_player::prelude::*;

    #[derive(Reflect, Default)]
    pub struct Stats {
        health: u32,
    }

    #[derive(Component, Reflect, Default)]
    #[reflect(Component, Default)]
    #[reflect(@Migrations::version(2).rename("hp", "health")
        .then(3).degrees_to_radians("facing").remove("team")
        .then(4).rename("health", "stats.health"))]
    pub struct Guard {
        stats: Stats,
        facing: f32,
    }
}
