//! A physically based material.

use bevy::{prelude::*, render::render_resource::Face};

use super::shared::{Shared, underive};
use crate::attributes::{Dimension, FactoryKey, LinearImage, ValueRange};

/// How the surface of a 3D shape looks. On a model, it takes the place of the model's own materials.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.PbrMaterial").category("3D").display("PBR material"))]
pub struct PbrMaterial {
    /// Its colour, which the colour texture is multiplied by.
    pub base_color: Color,
    /// An image of its colours.
    pub base_color_texture: Option<Handle<Image>>,
    /// 0 for wood, stone and plastic; 1 for metal.
    #[reflect(@ValueRange::new(0, 1))]
    pub metallic: f32,
    /// 0 is as smooth as a mirror; 1 is matt.
    #[reflect(@ValueRange::new(0, 1))]
    pub roughness: f32,
    /// An image whose blue multiplies metallic and whose green multiplies roughness.
    #[reflect(@LinearImage)]
    pub metallic_roughness_texture: Option<Handle<Image>>,
    /// An image of the surface's fine bumps.
    #[reflect(@LinearImage)]
    pub normal_texture: Option<Handle<Image>>,
    /// An image that is dark where ambient light does not reach.
    #[reflect(@LinearImage)]
    pub occlusion_texture: Option<Handle<Image>>,
    /// The colour of the light that it gives off. It does not light other things.
    pub emissive: Color,
    /// What that light is multiplied by. Above 1, it glows in a camera that has bloom.
    #[reflect(@ValueRange::at_least(0), @Dimension::Scale)]
    pub emissive_strength: f32,
    /// An image that the light is multiplied by.
    pub emissive_texture: Option<Handle<Image>>,
    /// What the alpha of its colour does.
    pub alpha_mode: AlphaMode,
    /// Whether it is drawn from behind too.
    pub double_sided: bool,
    /// Whether it ignores lights, and shows its plain colour.
    pub unlit: bool,
}

impl Default for PbrMaterial {
    fn default() -> Self {
        Self {
            base_color: Color::srgb(0.8, 0.8, 0.8),
            base_color_texture: None,
            metallic: 0.0,
            roughness: 0.5,
            metallic_roughness_texture: None,
            normal_texture: None,
            occlusion_texture: None,
            emissive: Color::srgb(0.0, 0.0, 0.0),
            emissive_strength: 1.0,
            emissive_texture: None,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
        }
    }
}

impl PbrMaterial {
    fn standard(&self) -> StandardMaterial {
        StandardMaterial {
            base_color: self.base_color,
            base_color_texture: self.base_color_texture.clone(),
            metallic: self.metallic,
            perceptual_roughness: self.roughness,
            metallic_roughness_texture: self.metallic_roughness_texture.clone(),
            normal_map_texture: self.normal_texture.clone(),
            occlusion_texture: self.occlusion_texture.clone(),
            emissive: self.emissive.to_linear() * self.emissive_strength,
            emissive_texture: self.emissive_texture.clone(),
            alpha_mode: self.alpha_mode,
            double_sided: self.double_sided,
            cull_mode: (!self.double_sided).then_some(Face::Back),
            unlit: self.unlit,
            ..default()
        }
    }
}

/// The asset that is made from the entity's [`PbrMaterial`].
#[derive(Component)]
pub(super) struct Made(pub Handle<StandardMaterial>);

pub(super) fn derive(
    materials: Query<(Entity, &PbrMaterial), Changed<PbrMaterial>>,
    mut removed: RemovedComponents<PbrMaterial>,
    mut assets: If<ResMut<Assets<StandardMaterial>>>,
    mut shared: Local<Shared<StandardMaterial>>,
    mut commands: Commands,
) {
    underive::<Made>(removed.read(), &mut commands);
    for (entity, material) in &materials {
        commands.entity(entity).try_insert(Made(
            shared.get(&mut assets, material, || material.standard()),
        ));
    }
}
