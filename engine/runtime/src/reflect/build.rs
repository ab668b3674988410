//! Making a component's value in a world, with its references followed and its assets on their way.

use bevy::{asset::UntypedAssetId, prelude::*};
use dunlin_data::{EntityId, Value, schema::AssetRef};

use super::{AssetForm, Links};
use crate::{
    assets::{AssetTypes, Pending},
    guard::guarded,
    schema::{Binding, Catalog},
};

/// The value, for `holder` if it has the component already. An error is the words that follow the
/// component's name.
pub(crate) fn build(
    world: &mut World,
    catalog: &Catalog,
    binding: &Binding,
    value: &Value,
    holder: Option<Entity>,
    follow: impl FnMut(EntityId) -> Option<Entity>,
) -> Result<Box<dyn PartialReflect>, String> {
    let mut linker = Linker {
        world,
        follow,
        assets: Vec::new(),
    };
    let live = holder.and_then(|holder| binding.reflect.reflect(world.get_entity(holder).ok()?));
    let forms = &catalog.forms;
    let written = guarded(|| forms.write_component(&binding.form, value, live, &mut linker));
    let written = written.map_err(|panic| format!(" cannot be built: {panic}"))??;
    let assets = linker.assets;
    if !assets.is_empty() {
        world.get_resource_or_init::<AssetTypes>().confirm(&assets);
        world.get_resource_or_init::<Pending>().0.extend(assets);
    }
    Ok(written)
}

struct Linker<'a, F> {
    world: &'a World,
    follow: F,
    assets: Vec<UntypedAssetId>,
}

impl<F: FnMut(EntityId) -> Option<Entity>> Links for Linker<'_, F> {
    fn entity(&mut self, id: EntityId) -> Option<Entity> {
        (self.follow)(id)
    }

    fn asset(&mut self, form: &AssetForm, file: &AssetRef) -> Result<UntypedHandle, String> {
        crate::assets::load(form, file, self.world).inspect(|handle| self.assets.push(handle.id()))
    }
}
