//! Buttons that give a signal, and take the focus of keyboard and gamepad.

use bevy::prelude::*;

use crate::{
    AppMode, Authored, Managed, Module, Modules, Priorities,
    attributes::{FactoryKey, InputField, OutputField},
    input::Actions,
};

/// Makes a button give a signal when it is clicked, or when it has the focus and "accept" is pressed.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.ButtonControl").category("UI"))]
#[require(Node, Interaction)]
pub struct ButtonControl {
    /// Whether the arrows and the gamepad reach it, in the order of the hierarchy. Turn it off in a HUD.
    pub focusable: bool,
    /// The colour of the ring around it while it has the focus or is under the pointer.
    pub focus_color: Color,
    /// Whether it can be pressed.
    #[reflect(@InputField)]
    pub enabled: bool,
    /// On for the one frame in which it is pressed.
    #[reflect(@OutputField)]
    pub pressed: bool,
    /// On while it has the focus.
    #[reflect(@OutputField)]
    pub focused: bool,
}

impl Default for ButtonControl {
    fn default() -> Self {
        Self {
            focusable: true,
            focus_color: Color::WHITE,
            enabled: true,
            pressed: false,
            focused: false,
        }
    }
}

#[derive(Resource, Default)]
pub(super) struct Buttons {
    focus: Option<Entity>,
    /// The button that the pointer was down on in the last frame.
    held: Option<Entity>,
}

impl Module for Buttons {
    const NAME: &'static str = "Buttons";
    const PRIORITIES: Priorities = Priorities::all(-900);

    fn manages(managed: &mut Managed) {
        managed.component::<ButtonControl>();
    }

    fn pre_update(&mut self, world: &mut World, mode: AppMode) {
        if mode != AppMode::Playing {
            return;
        }
        let all: Vec<Entity> = world.resource::<Modules>().entities::<Self>().collect();
        let mut usable: Vec<_> = all
            .iter()
            .filter_map(|button| Some((place(world, *button)?, *button)))
            .collect();
        usable.sort();
        let usable: Vec<Entity> = usable.into_iter().map(|(_, button)| button).collect();
        let clicked = self.clicked(world, &usable);
        let accepted = self.steer(world, usable.clone(), clicked);
        for button in all {
            let pointed = usable.contains(&button)
                && world
                    .get::<Interaction>(button)
                    .is_some_and(|now| *now != Interaction::None);
            let (pressed, focused) = (
                clicked.or(accepted) == Some(button),
                self.focus == Some(button),
            );
            let held = self.held == Some(button)
                || (focused && world.resource::<Actions>().pressed("accept"));
            show(world.entity_mut(button), pressed, focused, pointed);
            sink(world.entity_mut(button), pressed, held);
        }
    }
}

impl Buttons {
    /// A click goes through [`Actions`], so that it is recorded, and a replay needs no pointer.
    fn clicked(&mut self, world: &mut World, usable: &[Entity]) -> Option<Entity> {
        let id = |world: &World, button| {
            world
                .get::<Authored>(button)
                .map(|authored| authored.id().to_string())
        };
        let held = usable
            .iter()
            .copied()
            .find(|button| world.get(*button) == Some(&Interaction::Pressed));
        let new = held.filter(|_| self.held != held && world.resource::<Actions>().is_live());
        self.held = held;
        if let Some(button) = new {
            let id = id(world, button);
            world.resource_mut::<Actions>().clicks.extend(id);
            return new;
        }
        let wanted = world.resource::<Actions>().clicks.first()?;
        let found = usable
            .iter()
            .copied()
            .find(|button| id(world, *button).as_ref() == Some(wanted));
        if found.is_none() {
            warn!(
                "the recording clicks {wanted:?}, and no button with that id is shown and enabled"
            );
        }
        found
    }

    /// Moves the focus, and returns the button that is accepted.
    fn steer(
        &mut self,
        world: &World,
        mut ring: Vec<Entity>,
        clicked: Option<Entity>,
    ) -> Option<Entity> {
        ring.retain(|button| {
            world
                .get::<ButtonControl>(*button)
                .is_some_and(|control| control.focusable)
        });
        let at = |button: Option<Entity>| ring.iter().position(|other| Some(*other) == button);
        // A menu that has just opened does not take the press that opened it.
        let Some(now) = at(clicked).or(at(self.focus)) else {
            self.focus = ring.first().copied();
            return None;
        };
        let actions = world.resource::<Actions>();
        let steps =
            |names: [&str; 2]| usize::from(names.iter().any(|name| actions.just_pressed(name)));
        let next =
            (now + ring.len() + steps(["down", "right"]) - steps(["up", "left"])) % ring.len();
        self.focus = ring.get(next).copied();
        self.focus.filter(|_| actions.just_pressed("accept"))
    }
}

/// Where a button comes in the hierarchy, if it is enabled and shown.
///
/// It does not go by the layout, so the focus moves alike in any window and without one.
fn place(world: &World, button: Entity) -> Option<Vec<i32>> {
    world
        .get::<ButtonControl>(button)
        .filter(|control| control.enabled)?;
    world
        .get::<InheritedVisibility>(button)
        .filter(|visible| visible.get())?;
    let (mut path, mut entity) = (Vec::new(), button);
    while let Some(node) = world.get::<Node>(entity) {
        (node.display != Display::None).then_some(())?;
        let Some(parent) = world.get::<ChildOf>(entity).map(ChildOf::parent) else {
            path.push(world.get::<ZIndex>(entity)?.0);
            break;
        };
        path.push(
            world
                .get::<Children>(parent)?
                .iter()
                .position(|child| child == entity)?
                .try_into()
                .ok()?,
        );
        entity = parent;
    }
    path.reverse();
    Some(path)
}

fn show(mut button: EntityWorldMut, pressed: bool, focused: bool, pointed: bool) {
    let Some(mut control) = button.get_mut::<ButtonControl>() else {
        return;
    };
    let color = control.focus_color;
    let next = ButtonControl {
        pressed,
        focused,
        ..*control
    };
    control.set_if_neq(next);
    let strength = if focused {
        1.0
    } else if pointed {
        0.35
    } else {
        0.0
    };
    let ring = Outline::new(px(3), px(2), color.with_alpha(color.alpha() * strength));
    if button.get() != Some(&ring) {
        button.insert(ring);
    }
}

/// On a button that is drawn smaller because it is down: the scale that it had before.
#[derive(Component)]
#[component(storage = "SparseSet")]
struct Sunk(Vec2);

/// Shrinks a button from its press until that is let go. Its colours and its layout stay as authored.
fn sink(mut button: EntityWorldMut, pressed: bool, held: bool) -> Option<()> {
    const SUNK_SCALE: f32 = 0.94;
    let scale = match (button.contains::<Sunk>(), pressed, held) {
        (false, true, _) => {
            let own = button.get::<UiTransform>()?.scale;
            button.insert(Sunk(own));
            own * SUNK_SCALE
        }
        (true, false, false) => button.take::<Sunk>()?.0,
        _ => return None,
    };
    button.get_mut::<UiTransform>()?.scale = scale;
    Some(())
}
