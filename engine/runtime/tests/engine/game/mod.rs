//! Games that are made of stock parts alone: input, flow, memory, menus, animation and sound.

mod animation;
mod character;
mod clips;
mod flow;
mod focus;
mod frame_rates;
mod input;
mod kept;
mod memory;
mod menus;
mod presses;
mod sound;
mod streaming;

use bevy::{
    ecs::component::Mutable,
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput, NativeKey},
        mouse::MouseButtonInput,
    },
    prelude::*,
};
use dunlin_engine::{
    flow::MainScene,
    input::{Actions, Replay},
    memory::Saves,
    prelude::*,
};
use tempfile::TempDir;

use crate::support::{Game, MAIN, scene};

/// An entity. Each wire is `Component.input < entity Component.output`.
fn part(id: &str, components: &str, wires: &[&str]) -> String {
    let wire = |wire: &&str| {
        let words: Vec<_> = wire.split(' ').collect();
        format!(
            r#""{}": (entity: "{}", output: "{}"),"#,
            words[0], words[2], words[3]
        )
    };
    let wires: String = wires.iter().map(wire).collect();
    format!(r#""{id}": (name: "{id}", components: {{{components}}}, connections: {{{wires}}}),"#)
}

/// The same entity under a parent.
fn under(parent: &str, entity: &str) -> String {
    entity.replacen("(name:", &format!(r#"(parent: "{parent}", name:"#), 1)
}

/// An entity, named as the action, whose component's input comes on as that action is pressed.
fn on(action: &str, component: &str, values: &str, input: &str) -> String {
    let components = format!(r#""InputAction": (action: "{action}"), "{component}": ({values})"#);
    part(
        action,
        &components,
        &[&format!(
            "{component}.{input} < {action} InputAction.just_pressed"
        )],
    )
}

/// The components of a node at this left and top, of this width and height.
fn placed([left, top, width, height]: [u32; 4]) -> String {
    format!(
        r#""Node": (position_type: Absolute, left: Px({left}), top: Px({top}), width: Px({width}), height: Px({height}))"#
    )
}

/// A button that counts its presses.
fn button(id: &str, components: &str) -> String {
    let components = format!(r#""Button": (), "Counter": (), {components}"#);
    part(
        id,
        &components,
        &[&format!("Counter.up < {id} ButtonControl.pressed")],
    )
}

/// A game with a folder of its own for what it saves.
struct Play {
    game: Game,
    saves: TempDir,
}

impl Play {
    /// Not yet started.
    fn with(scenes: &[(&str, &[String])]) -> Self {
        let (mut game, saves) = (Game::new(&[]), TempDir::new().unwrap());
        for (file, entities) in scenes {
            game.write(file, scene(&entities.concat()));
        }
        game.app.insert_resource(Saves::new(saves.path()));
        Self { game, saves }
    }

    fn new(scenes: &[(&str, &[String])]) -> Self {
        Self::with(scenes).start()
    }

    fn start(mut self) -> Self {
        let root = (DunlinSceneRoot(self.game.load(MAIN)), MainScene);
        self.world().spawn(root);
        self.run("10");
        self
    }

    /// Another run of a game, with the files that this one has saved.
    fn again(self, scenes: &[(&str, &[String])]) -> Self {
        let mut next = Self {
            saves: self.saves,
            ..Self::with(scenes)
        };
        next.game.app.insert_resource(Saves::new(next.saves.path()));
        next.start()
    }

    fn world(&mut self) -> &mut World {
        self.game.app.world_mut()
    }

    /// Replays these lines, which commas part.
    fn run(&mut self, lines: &str) {
        let replay = Replay::read(
            lines.replace(',', "\n").as_bytes(),
            self.resource::<Actions>(),
        )
        .unwrap();
        let frames = replay.frames_left();
        self.world().insert_resource(replay);
        (0..frames).for_each(|_| self.game.app.update());
    }

    /// Presses an action, and waits for what follows from that.
    fn tap(&mut self, action: &str) {
        self.run(&format!("1 {action}, 10"));
    }

    /// Sends a key as a window does, and runs a frame.
    fn key(&mut self, key_code: KeyCode, down: bool) {
        self.send_key(key_code, Key::Unidentified(NativeKey::Unidentified), down);
        self.game.app.update();
    }

    fn send_key(&mut self, key_code: KeyCode, logical_key: Key, down: bool) {
        self.world().write_message(KeyboardInput {
            key_code,
            logical_key,
            state: if down {
                ButtonState::Pressed
            } else {
                ButtonState::Released
            },
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
    }

    /// Runs frames in which the devices press the actions.
    fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.game.app.update());
    }

    fn count(&self, id: &str) -> i32 {
        self.get::<dunlin_engine::parts::Counter>(id).count
    }

    fn window(&mut self) -> Mut<'_, Window> {
        let world = self.world();
        world.query::<&mut Window>().single_mut(world).unwrap()
    }

    /// Clicks at a point of the window.
    fn click(&mut self, [x, y]: [f32; 2]) {
        self.window()
            .set_physical_cursor_position(Some(Vec2::new(x, y).as_dvec2()));
        for state in [ButtonState::Pressed, ButtonState::Released] {
            let (button, window) = (MouseButton::Left, Entity::PLACEHOLDER);
            self.world().write_message(MouseButtonInput {
                button,
                state,
                window,
            });
            self.frames(2);
        }
    }

    fn resource<R: Resource>(&self) -> &R {
        self.game.app.world().resource()
    }

    fn all(&self, id: &str) -> Vec<Entity> {
        let world = self.game.app.world();
        let mut query = world.try_query::<(Entity, &Authored)>().unwrap();
        query
            .iter(world)
            .filter(|(_, found)| found.id().as_str() == id)
            .map(|(entity, _)| entity)
            .collect()
    }

    fn has(&self, id: &str) -> bool {
        !self.all(id).is_empty()
    }

    #[track_caller]
    fn get<C: Component>(&self, id: &str) -> &C {
        self.game.app.world().get(self.all(id)[0]).unwrap()
    }

    #[track_caller]
    fn get_mut<C: Component<Mutability = Mutable>>(&mut self, id: &str) -> Mut<'_, C> {
        let entity = self.all(id)[0];
        self.world().get_mut(entity).unwrap()
    }
}
