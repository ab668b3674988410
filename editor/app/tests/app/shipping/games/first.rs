// What the first version of a game adds to the generated source.

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct Guard {
    hp: u32,
    facing: f32,
    team: u8,
}

#[derive(Reflect, Default)]
enum Mode {
    #[default]
    Idle,
    Pair(u8, String),
    Chase {
        speed: f32,
    },
}

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct Everything {
    numbers: (i8, u64, i64, f32, f64),
    truth: bool,
    letter: char,
    text: String,
    vector: Vec3,
    turn: Quat,
    tint: Color,
    modes: Vec<Mode>,
    array: [i16; 2],
    maybe: Option<f32>,
    table: std::collections::BTreeMap<String, Vec2>,
    set: std::collections::BTreeSet<u8>,
    friend: Option<Entity>,
    picture: Handle<Image>,
}
