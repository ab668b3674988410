use bevy::prelude::*;
use dunlin_player::prelude::*;

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct Probe {
    label: String,
    #[reflect(@InputField)]
    panic: bool,
    #[reflect(@InputField)]
    hang: bool,
    #[reflect(@OutputField)]
    ticks: u32,
    #[reflect(@OutputField)]
    calls: String,
}

/// A module with a setting.
#[derive(Resource, Reflect, Default)]
#[reflect(Resource, Default)]
struct Probes {
    stride: u32,
    #[reflect(ignore)]
    calls: String,
}

impl Module for Probes {
    const NAME: &str = "Probes";

    fn manages(managed: &mut Managed) {
        managed.component::<Probe>();
    }

    fn added(&mut self, _: &mut World, _: Entity) -> bool {
        self.calls.push('+');
        true
    }

    fn removed(&mut self, _: &mut World, _: Entity) {
        self.calls.push('-');
    }

    fn update_entity(&mut self, world: &mut World, entity: Entity) {
        world.get_mut::<Probe>(entity).unwrap().calls = self.calls.clone();
    }
}

fn tick(settings: Res<Probes>, mut probes: Query<&mut Probe>) {
    for mut probe in &mut probes {
        probe.ticks += settings.stride;
        print!("tick ");
        assert!(!probe.panic, "the probe broke");
        while probe.hang {
            std::thread::park();
        }
    }
}

fn main() {
    dunlin_player::run(|app: &mut App| {
        app.add_module(Probes::default())
            .add_systems(Startup, |mut commands: Commands| {
                info!("the game says hello");
                commands.spawn((Name::new("Spark"), Transform::default()));
            })
            .add_systems(Update, tick);
    });
}
