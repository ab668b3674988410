//! The faults for which a player refuses to start.

use bevy::prelude::*;
use dunlin_data::Diagnostic;

use super::shelf::Shelf;

/// A limit that one of the loaded scenes is past, or a cycle among their prefabs.
pub fn scene_cut_short(world: &World) -> Option<Diagnostic> {
    let library = &world.get_resource::<Shelf>()?.library;
    let views = library.scenes().filter_map(|(path, _)| library.view(path));
    views.filter_map(|view| view.cut_short()).min()
}
