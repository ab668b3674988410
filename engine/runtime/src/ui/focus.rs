//! Which button has the focus of keyboard and gamepad.

use bevy::{
    ecs::entity::EntityHashSet,
    input_focus::{
        directional_navigation::{AutoNavigationConfig, FocusableArea},
        navigator::find_best_candidate,
    },
    math::CompassOctant,
    prelude::*,
};

use super::{
    ButtonControl,
    cover::{Cover, Covers, Drawn},
};

/// The actions that move the focus.
pub(super) const DIRECTIONS: [(&str, CompassOctant); 4] = [
    ("up", CompassOctant::North),
    ("down", CompassOctant::South),
    ("left", CompassOctant::West),
    ("right", CompassOctant::East),
];

#[derive(Default)]
pub(super) struct Focus {
    /// The button that has it in each panel that has had it, the latest last.
    history: Vec<Entity>,
    /// The panels that had a button to focus in the last frame.
    panels: EntityHashSet,
    /// The buttons that it can move to, in the order of the hierarchy.
    reachable: Vec<Drawn>,
}

/// The dialog or the menu that a button is in: the nearest cover around it, or else its screen.
fn panel(world: &World, button: Entity) -> Entity {
    let parent = |entity: &Entity| Some(world.get::<ChildOf>(*entity)?.parent());
    let above = || std::iter::successors(parent(&button), parent);
    let cover = above().find(|it| world.get::<Cover>(*it).is_some());
    cover.or_else(|| above().last()).unwrap_or(button)
}

impl Focus {
    /// The button that has the focus. One that is covered has none, and gets it back when it is uncovered.
    pub fn button(&self) -> Option<Entity> {
        self.history.last().copied().filter(|it| self.reaches(*it))
    }

    fn reaches(&self, button: Entity) -> bool {
        self.reachable.iter().any(|it| it.entity == button)
    }

    /// Gives a button the focus, if it can have that.
    pub fn give(&mut self, world: &World, button: Entity) {
        if self.reaches(button) {
            let own = panel(world, button);
            self.history.retain(|other| panel(world, *other) != own);
            self.history.push(button);
        }
    }

    /// Takes in the buttons that are focusable and shown, in the order of the hierarchy.
    pub fn follow(&mut self, world: &World, shown: &[Drawn], covers: &Covers) {
        let (mut open, mut dialog) = (Vec::new(), None);
        for button in shown {
            match covers.over(button) {
                None => open.push(*button),
                Some(cover) if world.get::<ButtonControl>(cover.entity).is_some() => {}
                Some(cover) => dialog = dialog.max(Some(cover.depth)),
            }
        }
        // A dialog that lies over a menu keeps the focus to its own buttons.
        let is_on_top = |button: &Drawn| Some(button.depth) > dialog;
        let has_dialog = dialog.is_some() && open.iter().any(is_on_top);
        open.retain(|button| !has_dialog || is_on_top(button));
        self.reachable = open;

        let find = |button: &Entity| shown.iter().find(|it| it.entity == *button);
        self.history.retain(|button| find(button).is_some());
        let panels = shown.iter().map(|it| panel(world, it.entity)).collect();
        let old = std::mem::replace(&mut self.panels, panels);
        let first = self.reachable.first().map(|it| it.entity);
        let next = match self.history.last().and_then(find) {
            _ if has_dialog && self.button().is_none() => {
                let mut earlier = self.history.iter().rev().copied();
                earlier.find(|it| self.reaches(*it)).or(first)
            }
            // A panel that opens on top takes the focus.
            Some(now) => (self.reachable.iter())
                .find(|it| it.depth > now.depth && !old.contains(&panel(world, it.entity)))
                .map(|it| it.entity),
            // Under a notice that has no buttons, "accept" must not press the button beside the first.
            None if dialog.is_some() => {
                self.history.extend(shown.first().map(|it| it.entity));
                None
            }
            None => first,
        };
        if let Some(next) = next {
            self.give(world, next);
        }
    }

    /// Moves to the next button that way on the screen, and says whether there was one.
    pub fn step(&mut self, world: &World, way: CompassOctant) -> bool {
        let now = self.button();
        let next = match self.reachable.iter().position(|it| Some(it.entity) == now) {
            Some(at) => neighbour(&self.reachable, at, way),
            None => self.reachable.first().map(|it| it.entity),
        };
        if let Some(next) = next {
            self.give(world, next);
        }
        self.button() != now
    }
}

/// The nearest button in line, or else the nearest on that side, or else the one at the line's other end.
fn neighbour(buttons: &[Drawn], from: usize, way: CompassOctant) -> Option<Entity> {
    // The window's y runs down.
    let ahead = Dir2::from(way).as_vec2() * Vec2::new(1.0, -1.0);
    let own = buttons[from];
    if own.rect.is_empty() {
        // Buttons with no size lie nowhere, and go by the hierarchy.
        let step = if ahead.element_sum() > 0.0 {
            1
        } else {
            buttons.len() - 1
        };
        return Some(buttons[(from + step) % buttons.len()].entity);
    }
    let area = |button: &Drawn| FocusableArea {
        entity: button.entity,
        position: button.rect.center(),
        // Bevy ranks by the gap, and cannot tell apart buttons that touch.
        size: button.rect.size() * 0.9,
    };
    // Bevy takes a wider button in the same column for one to the side.
    let beyond = |origin: FocusableArea| {
        let is_beyond = |other: &FocusableArea| {
            let reach = origin.size.max(other.size).dot(ahead.abs()) / 2.0;
            (other.position - origin.position).dot(ahead) > reach
        };
        Vec::from_iter(buttons.iter().map(area).filter(is_beyond))
    };
    let best = |origin: FocusableArea, min_alignment_factor: f32| {
        let config = AutoNavigationConfig {
            min_alignment_factor,
            ..default()
        };
        find_best_candidate(&origin, way, &beyond(origin), &config)
    };
    const IN_LINE: f32 = 0.01;
    let (origin, all) = (area(&own), buttons.iter().map(|it| it.rect));
    let span = all
        .fold(own.rect, |all, rect| all.union(rect))
        .size()
        .dot(ahead.abs());
    let wrapped = FocusableArea {
        position: origin.position - ahead * span * 2.0,
        ..origin
    };
    best(origin, IN_LINE)
        .or_else(|| best(origin, 0.0))
        .or_else(|| best(wrapped, IN_LINE))
}
