//! Buttons that give a signal, and take the focus of keyboard and gamepad.

use bevy::{ecs::entity::EntityHashSet, prelude::*};

use super::{
    cover::{Covers, Drawn},
    focus::{DIRECTIONS, Focus},
};
use crate::{
    AppMode, Authored, Managed, Module, Modules, Priorities,
    attributes::{FactoryKey, InputField, OutputField},
    input::Actions,
    modules::pulsed,
};

/// Makes a button give a signal when it is clicked, or when it has the focus and "accept" is pressed.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.ButtonControl").category("UI"))]
#[require(Node, Interaction)]
pub struct ButtonControl {
    /// Whether the arrows and the gamepad reach it. Turn it off in a HUD, to leave Space to the character.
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
    focus: Focus,
    /// The buttons that have been hidden, and so are of a menu that opens and no part of a HUD.
    in_menus: EntityHashSet,
    /// The button that the pointer was down on in the last frame.
    held: Option<Entity>,
}

impl Module for Buttons {
    const NAME: &'static str = "Buttons";
    const PRIORITIES: Priorities = Priorities::all(-900);

    fn manages(managed: &mut Managed) {
        managed.component::<ButtonControl>();
    }

    fn removed(&mut self, world: &mut World, entity: Entity) {
        if world.get::<ButtonControl>(entity).is_none() {
            self.in_menus.remove(&entity);
        }
    }

    fn pre_update(&mut self, world: &mut World, mode: AppMode) {
        if mode != AppMode::Playing {
            return;
        }
        let all: Vec<Entity> = world.resource::<Modules>().entities::<Self>().collect();
        self.in_menus
            .extend(all.iter().filter(|it| is_hidden(world, **it)));
        let mut shown: Vec<_> = all
            .iter()
            .filter_map(|button| Some((place(world, *button)?, Drawn::of(world, *button)?)))
            .collect();
        shown.sort_by(|a, b| a.0.cmp(&b.0));
        let mut shown: Vec<Drawn> = shown.into_iter().map(|(_, button)| button).collect();
        let covers = Covers::of(world);
        let usable = shown.iter().filter(|button| !covers.hide_all_of(button));
        let usable: Vec<Entity> = usable.map(|button| button.entity).collect();
        let clicked = self.clicked(world, &usable);
        shown.retain(|it| (world.get::<ButtonControl>(it.entity)).is_some_and(|it| it.focusable));
        let before = self.focus.button();
        self.focus.follow(world, &shown, &covers);
        let accepted = match clicked {
            Some(button) => {
                world.resource_mut::<Actions>().consume_click();
                self.focus.give(world, button);
                None
            }
            // A menu that has just opened does not take the press that opened it.
            None if self.focus.button() != before => None,
            None => self.steer(world),
        };
        let focus = self.focus.button();
        for button in all {
            let pointed = usable.contains(&button)
                && world
                    .get::<Interaction>(button)
                    .is_some_and(|now| *now != Interaction::None);
            let (pressed, focused) = (clicked.or(accepted) == Some(button), focus == Some(button));
            let held = self.held == Some(button)
                || (focused && world.resource::<Actions>().is_held("accept"));
            let was_pressed = world
                .get::<ButtonControl>(button)
                .is_some_and(|it| it.pressed);
            pulsed::<ButtonControl>(world, button, "pressed", pressed.into(), was_pressed);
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
        let mouse = world.get_resource::<ButtonInput<MouseButton>>();
        let is_new =
            self.held != held || mouse.is_some_and(|it| it.just_pressed(MouseButton::Left));
        let new = held.filter(|_| is_new && world.resource::<Actions>().is_live());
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
                "the recording clicks {wanted:?}, and no button with that id is shown, enabled and uncovered"
            );
        }
        found
    }

    /// Moves the focus, and returns the button that is accepted.
    fn steer(&mut self, world: &mut World) -> Option<Entity> {
        for (action, way) in DIRECTIONS {
            let moved =
                world.resource::<Actions>().just_pressed(action) && self.focus.step(world, way);
            // A character must be able to walk under a HUD.
            if moved
                && self
                    .focus
                    .button()
                    .is_some_and(|it| self.in_menus.contains(&it))
            {
                world.resource_mut::<Actions>().consume(action);
            }
        }
        let mut actions = world.resource_mut::<Actions>();
        let accepted = self
            .focus
            .button()
            .filter(|_| actions.just_pressed("accept"))?;
        actions.consume("accept");
        Some(accepted)
    }
}

/// Whether a button, or anything around it, is set not to show.
fn is_hidden(world: &World, button: Entity) -> bool {
    let parent = |entity: &Entity| Some(world.get::<ChildOf>(*entity)?.parent());
    std::iter::successors(Some(button), parent).any(|entity| {
        world.get(entity) == Some(&Visibility::Hidden)
            || world
                .get::<Node>(entity)
                .is_some_and(|node| node.display == Display::None)
    })
}

/// Where a button comes in the hierarchy, if it is enabled and laid out.
fn place(world: &World, button: Entity) -> Option<Vec<i32>> {
    world
        .get::<ButtonControl>(button)
        .filter(|control| control.enabled)?;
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
