//! Which nodes hide the buttons that are drawn under them.

use bevy::{
    prelude::*,
    ui::{CalculatedClip, ComputedStackIndex, FocusPolicy},
};

use super::ButtonControl;

/// The opacity from which a node hides what is under it. A fainter one is a tint, unless it holds buttons.
const SOLID: f32 = 0.5;

/// Marks a node that takes the pointer and the focus from what is under it, with the policy that it had before.
#[derive(Component)]
pub(super) struct Cover(FocusPolicy);

/// Has Bevy's pointer stop at the nodes that are covers, and at every [`ButtonControl`].
pub(super) fn mark(
    mut nodes: Query<(
        Entity,
        &BackgroundColor,
        Option<&ImageNode>,
        Option<&Cover>,
        &mut FocusPolicy,
    )>,
    (buttons, interactive): (Query<(), With<ButtonControl>>, Query<(), With<Interaction>>),
    (parents, children): (Query<&ChildOf>, Query<&Children>),
    images: Option<Res<Assets<Image>>>,
    mut commands: Commands,
) {
    for (entity, background, picture, cover, mut policy) in &mut nodes {
        let picture = picture.zip(images.as_ref());
        let picture = picture.and_then(|(node, images)| opacity(node, images));
        let opacity = background.0.alpha().max(picture.unwrap_or(0.0));
        let holds_buttons = || {
            children
                .iter_descendants(entity)
                .any(|it| buttons.contains(it))
        };
        // An icon is part of its button.
        let is_part = || {
            parents
                .iter_ancestors(entity)
                .any(|it| interactive.contains(it))
        };
        let covers = (opacity >= SOLID || (opacity > 0.0 && holds_buttons())) && !is_part();
        match (covers, cover) {
            (true, None) => {
                let own = std::mem::replace(&mut *policy, FocusPolicy::Block);
                commands.entity(entity).try_insert(Cover(own));
            }
            (false, Some(Cover(own))) => {
                *policy = *own;
                commands.entity(entity).try_remove::<Cover>();
            }
            _ => {}
        }
        if buttons.contains(entity) {
            policy.set_if_neq(FocusPolicy::Block);
        }
    }
}

/// That of a picture's middle, so that a frame or a vignette covers nothing.
fn opacity(node: &ImageNode, images: &Assets<Image>) -> Option<f32> {
    let image = images.get(&node.image)?;
    let middle = node
        .rect
        .map_or(image.size() / 2, |rect| rect.center().as_uvec2());
    let pixel = image.get_color_at(middle.x, middle.y);
    Some(node.color.alpha() * pixel.map_or(1.0, |color| color.alpha()))
}

/// Where a node was drawn in the last frame.
#[derive(Clone, Copy)]
pub(super) struct Drawn {
    pub entity: Entity,
    /// The box around it, in the pixels of the window.
    pub rect: Rect,
    /// Greater for a node that is drawn later.
    pub depth: u32,
}

impl Drawn {
    pub fn of(world: &World, entity: Entity) -> Option<Self> {
        world
            .get::<InheritedVisibility>(entity)
            .filter(|it| it.get())?;
        let half = world.get::<ComputedNode>(entity)?.size() / 2.0;
        let place = world.get::<UiGlobalTransform>(entity)?;
        let reach = place.matrix2.abs() * half;
        Some(Self {
            entity,
            rect: Rect::from_center_half_size(place.translation, reach),
            depth: world.get::<ComputedStackIndex>(entity)?.0,
        })
    }
}

/// The covers that are shown, the topmost first.
pub(super) struct Covers(Vec<Drawn>);

impl Covers {
    pub fn of(world: &mut World) -> Self {
        let mut all = world.query_filtered::<(Entity, Option<&CalculatedClip>), With<Cover>>();
        let shown = all.iter(world).filter_map(|(entity, clip)| {
            let mut drawn = Drawn::of(world, entity)?;
            drawn.rect = clip.map_or(drawn.rect, |it| it.clip.intersect(drawn.rect));
            (!drawn.rect.is_empty()).then_some(drawn)
        });
        let mut shown: Vec<_> = shown.collect();
        shown.sort_by_key(|cover| std::cmp::Reverse(cover.depth));
        Self(shown)
    }

    fn at(&self, point: Vec2, depth: u32) -> Option<Drawn> {
        let mut above = self.0.iter().take_while(|cover| cover.depth > depth);
        above.find(|cover| cover.rect.contains(point)).copied()
    }

    /// The topmost cover over the middle of a node.
    pub fn over(&self, node: &Drawn) -> Option<Drawn> {
        self.at(node.rect.center(), node.depth)
    }

    /// Whether no part of a node is left for the pointer.
    pub fn hide_all_of(&self, node: &Drawn) -> bool {
        let reach = (node.rect.half_size() - 1.0).max(Vec2::ZERO);
        let mut points = (-1..=1).flat_map(|x| (-1..=1).map(move |y| IVec2::new(x, y).as_vec2()));
        points.all(|point| {
            self.at(node.rect.center() + point * reach, node.depth)
                .is_some()
        })
    }
}
