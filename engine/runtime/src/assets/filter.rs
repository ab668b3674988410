//! Nearest or linear filtering, by project and by image.

use bevy::{image::ImageSampler, platform::collections::HashMap, prelude::*};
use dunlin_data::{Filter, ImageSettings};

use super::project_path;

/// How the images that are loaded from files are sampled. A change applies to those already loaded.
#[derive(Resource, Clone, Debug, Default)]
pub struct ImageFilters(pub ImageSettings);

/// `originals` has the sampler that each changed image was loaded with.
pub(super) fn apply(
    filters: Res<ImageFilters>,
    server: Res<AssetServer>,
    mut events: MessageReader<AssetEvent<Image>>,
    mut images: ResMut<Assets<Image>>,
    mut originals: Local<HashMap<AssetId<Image>, ImageSampler>>,
) {
    let mut ids: Vec<_> = if filters.is_changed() {
        images.ids().collect()
    } else {
        Vec::new()
    };
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => ids.push(id),
            AssetEvent::Removed { id } => drop(originals.remove(&id)),
            _ => {}
        }
    }
    for id in ids {
        let (Some(path), Some(image)) = (server.get_path(id), images.get(id)) else {
            continue;
        };
        let original = originals.get(&id).unwrap_or(&image.sampler).clone();
        let own = project_path(&path).and_then(|path| filters.0.filters.get(&path).copied());
        // A model says how its textures are sampled, and so may the code that loads an image.
        let shared = (original == ImageSampler::Default && filters.0.filter == Filter::Nearest)
            .then_some(Filter::Nearest);
        let wanted = own
            .or(shared)
            .map_or_else(|| original.clone(), |filter| filtered(&original, filter));
        if wanted != image.sampler
            && let Some(mut image) = images.get_mut(id)
        {
            image.sampler = wanted;
            originals.insert(id, original);
        }
    }
}

fn filtered(original: &ImageSampler, filter: Filter) -> ImageSampler {
    let mut sampler = match filter {
        Filter::Linear => ImageSampler::linear(),
        Filter::Nearest => ImageSampler::nearest(),
    };
    if let (ImageSampler::Descriptor(new), ImageSampler::Descriptor(old)) = (&mut sampler, original)
    {
        (new.address_mode_u, new.address_mode_v) = (old.address_mode_u, old.address_mode_v);
    }
    sampler
}
