//! A component that only the game's own code can draw. Both the game and its editor add this plugin.

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, build_fences);
}

/// A row of posts, to the right of the entity.
#[derive(Component, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility)]
// Two binaries compile this file, and both must call the type the same. In a library they would anyway.
#[type_path = "custom_editor"]
struct Fence {
    posts: u8,
    /// From one post to the next.
    spacing: f32,
}

impl Default for Fence {
    fn default() -> Self {
        Self {
            posts: 8,
            spacing: 60.0,
        }
    }
}

#[derive(Component)]
struct Post;

/// The posts are made anew after each edit. They are never saved.
fn build_fences(
    mut commands: Commands,
    fences: Query<(Entity, &Fence), Changed<Fence>>,
    posts: Query<(Entity, &ChildOf), With<Post>>,
) {
    for (post, _) in posts.iter().filter(|(_, of)| fences.contains(of.parent())) {
        commands.entity(post).despawn();
    }
    for (entity, fence) in &fences {
        for n in 0..fence.posts {
            let look = Sprite::from_color(Color::srgb(0.8, 0.6, 0.4), Vec2::new(16.0, 120.0));
            let place = Transform::from_xyz(f32::from(n) * fence.spacing, 0.0, 0.0);
            commands.spawn((Post, look, place, ChildOf(entity)));
        }
    }
}
