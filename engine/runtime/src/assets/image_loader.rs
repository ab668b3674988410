//! Loading an image by what it holds, whatever its name says.

use std::path::Path;

use bevy::{
    asset::{
        AssetLoader, AssetPath, LoadContext,
        io::{Reader, SliceReader},
    },
    image::{
        CompressedImageFormatSupport, CompressedImageFormats, HdrTextureLoader,
        HdrTextureLoaderSettings, ImageFormatSetting, ImageLoader, ImageLoaderSettings,
        ImageSampler,
    },
    prelude::*,
    render::{
        render_resource::{TextureDimension, TextureFormat, TextureSampleType},
        renderer::RenderDevice,
    },
};
use dunlin_data::pack::converted::split_pictures;

/// The label under which a KTX2 file has its image again, if that is one picture.
pub(super) const FLAT: &str = "Flat";

/// Bevy has one asset for each path, so a file that is also used as data needs a second path: `./a.png`.
pub(super) fn as_data(file: &str) -> AssetPath<'static> {
    AssetPath::from_path_buf(Path::new(".").join(file))
}

/// Bevy's decoders, behind a look at the file's first bytes.
#[derive(TypePath)]
pub(super) struct ContentImageLoader {
    bevy: ImageLoader,
    device: Option<RenderDevice>,
    watches_files: bool,
}

impl ContentImageLoader {
    pub(super) fn new(world: &World) -> Self {
        let device = world.get_resource::<RenderDevice>().cloned();
        let support = world.get_resource::<CompressedImageFormatSupport>();
        // A headless game loads what it would load with a window.
        let formats = match support.filter(|_| device.is_some()) {
            Some(support) => support.0,
            None => CompressedImageFormats::BC,
        };
        Self {
            bevy: ImageLoader::new(formats),
            device,
            watches_files: world
                .get_resource::<AssetServer>()
                .is_some_and(AssetServer::watching_for_changes),
        }
    }

    /// The renderer ends at a texture that this graphics card cannot hold.
    fn require_fit(&self, image: &Image) -> Result {
        let Some(device) = &self.device else {
            return Ok(());
        };
        let (longest, format) = (
            device.limits().max_texture_dimension_2d,
            image.texture_descriptor.format,
        );
        if image.size().max_element() > longest {
            return Err(format!("this graphics card takes at most {longest} pixels a side").into());
        }
        if !device.features().contains(format.required_features()) {
            return Err(format!("this graphics card lacks the format {format:?}").into());
        }
        Ok(())
    }
}

impl AssetLoader for ContentImageLoader {
    type Asset = Image;
    type Settings = ImageLoaderSettings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &ImageLoaderSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<Image> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        // Bevy's watcher knows a file by its plain path, and loads again whatever has read that.
        let plain = context.path().path().strip_prefix(".").map(Path::to_owned);
        if let Some(plain) = plain.ok().filter(|_| self.watches_files) {
            context.read_asset_bytes(plain).await?;
        }
        let (shown, stored) = split_pictures(&bytes);
        // A model's textures come with a sampler, and glTF says that their colour profiles do not count.
        let is_shown = settings.is_srgb && settings.sampler == ImageSampler::Default;
        let bytes = if is_shown { shown } else { stored };
        let mut reader = SliceReader::new(bytes);
        let mut settings = settings.clone();
        let mut image = if bytes.starts_with(b"#?") {
            let asset_usage = settings.asset_usage;
            let settings = HdrTextureLoaderSettings { asset_usage };
            HdrTextureLoader
                .load(&mut reader, &settings, context)
                .await?
        } else {
            let known = match bytes {
                [0x89, b'P', ..] => Some(ImageFormat::Png),
                [0xff, 0xd8, ..] => Some(ImageFormat::Jpeg),
                _ => None,
            };
            settings.format = known.map_or(settings.format, ImageFormatSetting::Format);
            let mut image = self.bevy.load(&mut reader, &settings, context).await?;
            if known.is_some() && settings.texture_format.is_none() {
                make_drawable(&mut image, settings.is_srgb);
            }
            image
        };
        let is_ktx =
            (context.path().get_extension()).is_some_and(|it| it.eq_ignore_ascii_case("ktx2"));
        // Bevy takes a KTX2 picture that is one pixel high for a texture of one dimension.
        if is_ktx && image.texture_descriptor.dimension == TextureDimension::D1 {
            image.texture_descriptor.dimension = TextureDimension::D2;
        }
        self.require_fit(&image)?;
        if is_ktx && is_flat(&image) {
            context.add_labeled_asset(FLAT, image.clone());
        }
        Ok(image)
    }
}

fn is_flat(image: &Image) -> bool {
    image.texture_descriptor.size.depth_or_array_layers == 1 && has_colors(image)
}

/// Whether a material can sample it, which it cannot a texture of whole numbers.
pub(crate) fn has_colors(image: &Image) -> bool {
    let samples = image.texture_descriptor.format.sample_type(None, None);
    matches!(samples, Some(TextureSampleType::Float { .. }))
}

/// Bevy loads 16-bit grey as whole numbers, which no material samples, and 16-bit colour as linear.
/// Colour gets 8 bits, since only those formats are sRGB, and data keeps its 16.
fn make_drawable(image: &mut Image, is_srgb: bool) {
    let channels = match image.texture_descriptor.format {
        TextureFormat::R16Uint => 1,
        TextureFormat::Rg16Uint => 2,
        TextureFormat::Rgba16Unorm if is_srgb => 4,
        _ => return,
    };
    let old = image.data.take().unwrap_or_default();
    let pixels = old.as_chunks::<2>().0.chunks_exact(channels);
    let values = pixels.flat_map(|pixel| match *pixel {
        [red, green, blue, alpha] => [red, green, blue, alpha],
        [grey, alpha] => [grey, grey, grey, alpha],
        _ => [pixel[0], pixel[0], pixel[0], [u8::MAX; 2]],
    });
    let narrow = |value| ((u32::from(u16::from_ne_bytes(value)) + 128) / 257) as u8;
    (image.texture_descriptor.format, image.data) = match is_srgb {
        true => (
            TextureFormat::Rgba8UnormSrgb,
            Some(values.map(narrow).collect()),
        ),
        false => (TextureFormat::Rgba16Unorm, Some(values.flatten().collect())),
    };
}
