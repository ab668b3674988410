//! Clips of the cells of a sprite sheet.

use std::collections::BTreeMap;

use bevy::prelude::*;
use dunlin_data::{
    Value,
    wording::{did_you_mean, quoted},
};
use dunlin_tiles::Sheet;

use super::{ClipFinished, may_run, usable};
use crate::{
    AppMode, Managed, Module,
    attributes::{Dimension, FactoryKey, InputField, OutputField, ValueRange},
    memory::InnerState,
    modules::pulsed,
};

/// Cuts the sprite's image into cells, numbered from 0 along its rows, and shows them in turn.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.SpriteAnimation").category("Animation"))]
#[require(Sprite)]
pub struct SpriteAnimation {
    /// The width and height of one cell.
    #[reflect(@Dimension::Pixels, @ValueRange::at_least(1))]
    pub cell_size: UVec2,
    /// The gap around all the cells.
    #[reflect(@Dimension::Pixels)]
    pub margin: u32,
    /// The gap between two cells.
    #[reflect(@Dimension::Pixels)]
    pub spacing: u32,
    /// How many cells of each row are numbered in turn; 0 is as many as fit. Editing the clips sets it, so that the image can grow.
    pub columns: u32,
    /// The clips, by name.
    pub clips: BTreeMap<String, SpriteClip>,
    /// The name of the clip to show. A change starts that clip. With none, it is the first.
    #[reflect(@InputField)]
    pub clip: String,
    /// What the clip's rate is multiplied by.
    #[reflect(@InputField, @Dimension::Scale, @ValueRange::at_least(0).step(0.05))]
    pub speed: f32,
    /// Whether it moves on. Off holds the present cell.
    #[reflect(@InputField)]
    pub playing: bool,
    /// On once a clip that does not loop has reached its end.
    #[reflect(@OutputField)]
    pub finished: bool,
    /// The cell that is shown.
    #[reflect(@OutputField)]
    pub cell: u32,
    #[reflect(ignore)]
    restart: bool,
}

/// One clip of a [`SpriteAnimation`].
#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(Default)]
pub struct SpriteClip {
    /// The cells to show, in order.
    pub cells: Vec<u32>,
    /// How many cells it shows in a second.
    #[reflect(@Dimension::Frequency, @ValueRange::at_least(0))]
    pub rate: f32,
    /// Whether it repeats. Otherwise it stays on its last cell.
    pub looping: bool,
}

impl Default for SpriteClip {
    fn default() -> Self {
        Self {
            cells: vec![0],
            rate: 10.0,
            looping: true,
        }
    }
}

impl Default for SpriteAnimation {
    fn default() -> Self {
        Self {
            cell_size: UVec2::splat(32),
            margin: 0,
            spacing: 0,
            columns: 0,
            clips: BTreeMap::new(),
            clip: String::new(),
            speed: 1.0,
            playing: true,
            finished: false,
            cell: 0,
            restart: false,
        }
    }
}

impl SpriteAnimation {
    /// Starts a clip from its beginning, even if it is the present one.
    pub fn play(&mut self, clip: &str) {
        (self.clip, self.playing, self.finished, self.restart) =
            (clip.to_owned(), true, false, true);
    }

    /// The clip that is shown, with its name.
    pub fn current(&self) -> Option<(&String, &SpriteClip)> {
        self.clips.get_key_value(&self.clip).or_else(|| {
            self.clips
                .first_key_value()
                .filter(|_| self.clip.is_empty())
        })
    }

    /// Where the present cell lies in an image of this size, if it has so many.
    fn rect(&self, image: UVec2) -> Option<Rect> {
        // A sheet has its margin only at the top and on the left.
        let inside = image.saturating_sub(UVec2::splat(self.margin));
        let sheet = Sheet::new(
            inside,
            self.cell_size,
            self.margin,
            self.spacing,
            self.columns,
        );
        let corner = sheet.corner(sheet.place(self.cell)?).as_vec2();
        Some(Rect::from_corners(corner, corner + sheet.tile.as_vec2()))
    }
}

/// It outlasts a change to the [`SpriteAnimation`], so that tuning one does not start it again.
#[derive(Component, Default)]
pub(super) struct Playhead {
    clip: Option<String>,
    /// How many cells have gone by.
    position: f64,
    finished: bool,
    /// If the clip ended in the last frame: how many seconds of that frame were left for the next clip.
    spare: Option<f64>,
    /// The sprite's own rect, and the last that was put in its place.
    rects: [Option<Rect>; 2],
}

/// How far the clip has come, so that a chest that was opened does not open again.
impl InnerState for SpriteAnimation {
    fn save(world: &World, entity: Entity) -> Option<Value> {
        let (animation, head) = (world.get::<Self>(entity)?, world.get::<Playhead>(entity)?);
        (!animation.restart && head.clip.as_ref() == Some(&animation.clip))
            .then_some(Value::F64(head.position))
    }

    fn restore(world: &mut World, entity: Entity, state: Option<&Value>) -> Option<()> {
        let animation = world.get::<Self>(entity)?;
        let head = Playhead {
            clip: Some(animation.clip.clone()),
            position: state?.as_f64().filter(|cells| cells.is_finite())?,
            finished: animation.finished,
            ..default()
        };
        world.entity_mut(entity).insert(head);
        Some(())
    }
}

#[derive(Resource)]
pub(super) struct Sprites;

impl Module for Sprites {
    const NAME: &'static str = "Sprite animations";
    const WHILE_EDITING: bool = true;

    fn manages(managed: &mut Managed) {
        managed.component::<SpriteAnimation>();
    }

    fn added(&mut self, world: &mut World, entity: Entity) -> bool {
        let mut entity = world.entity_mut(entity);
        entity.insert_if_new(Playhead::default());
        if let Some(mut animation) = entity.get_mut::<SpriteAnimation>() {
            animation.cell = animation
                .current()
                .and_then(|(_, clip)| clip.cells.first().copied())
                .unwrap_or(0);
        }
        true
    }

    fn removed(&mut self, world: &mut World, entity: Entity) {
        if let Ok(mut entity) = world.get_entity_mut(entity)
            && !entity.contains::<SpriteAnimation>()
            && let Some(Playhead {
                rects: [own, put], ..
            }) = entity.take()
            && let Some(mut sprite) = entity
                .get_mut::<Sprite>()
                .filter(|sprite| sprite.rect == put)
        {
            sprite.rect = own;
        }
    }

    fn update_entity(&mut self, world: &mut World, entity: Entity) {
        let (runs, seconds) = (
            may_run(world, entity),
            world.resource::<Time>().delta_secs_f64(),
        );
        let editing = *world.resource::<AppMode>() == AppMode::Editing;
        let Ok(mut found) = world.get_entity_mut(entity) else {
            return;
        };
        let Ok((mut animation, mut head)) =
            found.get_components_mut::<(&mut SpriteAnimation, &mut Playhead)>()
        else {
            return;
        };
        let is_new = head.clip.as_ref() != Some(&animation.clip);
        if is_new && animation.current().is_none() && !animation.clip.is_empty() && !editing {
            let hint = did_you_mean(&animation.clip, animation.clips.keys().map(String::as_str));
            warn!(
                "SpriteAnimation has no clip called {}{hint}",
                quoted(&animation.clip)
            );
        }
        // A preview repeats even a clip that does not loop.
        let restarts = is_new || animation.restart || !runs || (editing && head.finished);
        let spare = head.spare.take().filter(|_| restarts && !editing);
        if restarts {
            (head.clip, head.position, head.finished) = (Some(animation.clip.clone()), 0.0, false);
            animation.bypass_change_detection().restart = false;
        }
        let Some((name, clip)) = animation
            .current()
            .filter(|(_, clip)| !clip.cells.is_empty())
        else {
            if animation.finished {
                animation.finished = false;
            }
            return;
        };
        let rate = f64::from(usable(clip.rate)) * f64::from(usable(animation.speed));
        // A clip that follows another loses no time between them, so a chain lasts as long at any frame rate.
        if animation.playing && (!restarts || spare.is_some()) {
            head.position += (seconds + spare.unwrap_or(0.0)) * rate;
        }
        // Six steps of 1/60 s add up to a little under a tenth.
        let (count, passed) = (clip.cells.len(), (head.position + 1e-4) as usize);
        let cell = clip.cells[if clip.looping {
            passed % count
        } else {
            passed.min(count - 1)
        }];
        let finished = !clip.looping && passed >= count;
        let ended = (finished && !head.finished).then(|| ClipFinished {
            entity,
            clip: name.clone(),
        });
        head.finished = finished;
        if ended.is_some() {
            head.spare = Some(
                ((head.position - count as f64) / rate)
                    .max(0.0)
                    .min(seconds),
            );
        }
        if (animation.cell, animation.finished) != (cell, finished) {
            (animation.cell, animation.finished) = (cell, finished);
        }
        if let Some(ended) = ended {
            pulsed::<SpriteAnimation>(world, entity, "finished", 1, spare.is_some());
            world.write_message(ended);
        }
    }
}

pub(super) fn draw(
    mut sprites: Query<(&SpriteAnimation, &mut Playhead, &mut Sprite)>,
    images: If<Res<Assets<Image>>>,
) {
    for (animation, mut head, mut sprite) in &mut sprites {
        let [own, put] = &mut head.rects;
        if sprite.rect != *put {
            *own = sprite.rect;
        }
        *put = images
            .get(&sprite.image)
            .and_then(|image| animation.rect(image.size()))
            .or(*own);
        if sprite.rect != *put {
            sprite.rect = *put;
        }
    }
}
