//! The files under `assets/`.

use dunlin_data::AssetPath;

use super::ids;
use crate::Context;

#[derive(Default)]
struct Browser {
    folder: Option<AssetPath>,
}

/// The folder that the browser shows, where new files go.
pub(crate) fn asset_folder(cx: &Context) -> Option<AssetPath> {
    cx.stash.get::<Browser>()?.folder.clone()
}

/// Turns the browser to a file, and selects it.
pub(crate) fn show_asset(cx: &mut Context, asset: &AssetPath) {
    cx.stash.entry::<Browser>().folder = asset.parent();
    cx.show_panel(ids::ASSETS);
}
