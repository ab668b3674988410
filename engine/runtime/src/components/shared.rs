//! One asset for all the entities that want an equal one, which lets Bevy draw them in one call.

use std::fmt::Debug;

use bevy::{platform::collections::HashMap, prelude::*};

/// It keeps no asset alive.
pub(crate) struct Shared<A: Asset> {
    ids: HashMap<String, AssetId<A>>,
    /// The number of entries at which those of dropped assets are cleared out.
    limit: usize,
}

impl<A: Asset> Default for Shared<A> {
    fn default() -> Self {
        Self {
            ids: HashMap::new(),
            limit: 0,
        }
    }
}

impl<A: Asset> Shared<A> {
    /// The asset that is made from `source`. Sources are told apart by their `Debug` text, which is
    /// exact for floats, as `Hash` is not there for them.
    pub fn get(
        &mut self,
        assets: &mut Assets<A>,
        source: &impl Debug,
        make: impl FnOnce() -> A,
    ) -> Handle<A> {
        let key = format!("{source:?}");
        self.find(assets, &key)
            .unwrap_or_else(|| self.add(assets, key, make()))
    }

    /// As [`Self::get`], for a source of which there may be nothing to make.
    pub fn try_get(
        &mut self,
        assets: &mut Assets<A>,
        source: &impl Debug,
        make: impl FnOnce() -> Option<A>,
    ) -> Option<Handle<A>> {
        self.derived(assets, source, |_| make())
    }

    /// As [`Self::try_get`], for an asset that is made from another of its kind.
    pub fn derived(
        &mut self,
        assets: &mut Assets<A>,
        source: &impl Debug,
        make: impl FnOnce(&Assets<A>) -> Option<A>,
    ) -> Option<Handle<A>> {
        let key = format!("{source:?}");
        self.find(assets, &key).or_else(|| {
            let asset = make(assets)?;
            Some(self.add(assets, key, asset))
        })
    }

    fn find(&self, assets: &mut Assets<A>, key: &str) -> Option<Handle<A>> {
        assets.get_strong_handle(*self.ids.get(key)?)
    }

    fn add(&mut self, assets: &mut Assets<A>, key: String, asset: A) -> Handle<A> {
        if self.ids.len() >= self.limit {
            self.ids.retain(|_, id| assets.contains(*id));
            self.limit = self.ids.len() * 2 + 64;
        }
        let handle = assets.add(asset);
        self.ids.insert(key, handle.id());
        handle
    }
}

/// Removes what was derived from a component that has gone. One that has come back is derived anew after this.
pub(crate) fn underive<Derived: Bundle>(
    removed: impl Iterator<Item = Entity>,
    commands: &mut Commands,
) {
    for entity in removed {
        if let Ok(mut entity) = commands.get_entity(entity) {
            entity.try_remove::<Derived>();
        }
    }
}
