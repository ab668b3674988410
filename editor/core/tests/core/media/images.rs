use std::{
    fs,
    io::{Cursor, Write},
    sync::mpsc,
    time::Duration,
};

use dunlin_core::media;
use dunlin_data::pack::converted::{Entry, FOLDER, split_pictures};
use image::{
    DynamicImage, ImageBuffer, ImageEncoder, ImageFormat, Luma, LumaA, Rgb, RgbImage,
    codecs::{jpeg::JpegEncoder, png::PngEncoder},
};
use ktx2::{Format, Header, Index, LevelIndex, SupercompressionScheme, dfd};
use moxcms::ColorProfile;

use super::{accepted, assert_refused, load, using};
use crate::support::path;

const SPRITE: &str = r#""Sprite": (image: FILE)"#;
const SKY: &str = r#""Sky": (image: FILE)"#;
const OWN: &str = r#""Enemy": (icon: FILE)"#;

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Red on the left and blue on the right.
pub fn halves() -> RgbImage {
    RgbImage::from_fn(32, 16, |x, _| {
        Rgb(if x < 16 { [255, 0, 0] } else { [0, 0, 255] })
    })
}

/// The picture that a sprite gets, which is one that Bevy draws rightly.
#[track_caller]
fn shown(name: &str, bytes: &[u8]) -> DynamicImage {
    let bytes = accepted(SPRITE, name, bytes);
    let shown = split_pictures(&bytes).0;
    let format = image::guess_format(shown).unwrap();
    assert!([ImageFormat::Png, ImageFormat::Jpeg].contains(&format));
    let shown = image::load_from_memory(shown).unwrap();
    assert_eq!(
        shown.color().bytes_per_pixel(),
        shown.color().channel_count()
    );
    shown
}

#[track_caller]
fn assert_near(image: &DynamicImage, [x, y]: [u32; 2], wanted: [u8; 3]) {
    let found = image.to_rgb8()[(x, y)].0;
    assert!(
        (0..3).all(|at| found[at].abs_diff(wanted[at]) <= 3),
        "{found:?}, not {wanted:?}"
    );
}

#[test]
fn sixteen_bits_give_the_same_colours_as_eight() {
    let wide = |x: u32| x as u16 * 257;
    let images: [DynamicImage; 3] = [
        ImageBuffer::from_fn(256, 1, |x, _| Luma([wide(x)])).into(),
        ImageBuffer::from_fn(256, 1, |x, _| LumaA([wide(x), wide(255 - x)])).into(),
        ImageBuffer::from_fn(256, 1, |x, _| Rgb([wide(x), 0, wide(255 - x)])).into(),
    ];
    for image in images {
        for (name, format) in [("a.png", ImageFormat::Png), ("a.tif", ImageFormat::Tiff)] {
            if format == ImageFormat::Png || !image.color().has_alpha() {
                assert_eq!(
                    shown(name, &encoded(image.clone(), format)).to_rgba8(),
                    image.to_rgba8()
                );
            }
        }
    }
}

#[test]
fn every_usual_format_is_drawn_whatever_its_name_says() {
    use ImageFormat::{Bmp, Gif, Png, Tga, Tiff, WebP};
    let files = [
        ("a.bmp", Bmp),
        ("a.TGA", Tga),
        ("a.gif", Gif),
        ("a.tiff", Tiff),
        ("a.webp", WebP),
        ("a.jpg", Png),
        ("a.png", WebP),
    ];
    for (name, format) in files {
        let bytes = encoded(halves(), format);
        assert_eq!(shown(name, &bytes).to_rgb8(), halves(), "{name}");
        assert_refused(SPRITE, name, &bytes[..bytes.len() / 2], "damaged");
    }
    let plain = encoded(halves(), Png);
    assert_eq!(accepted(SPRITE, "a.png", &plain), plain);
}

#[test]
fn a_photograph_is_turned_upright_and_measured_so() {
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 100);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    halves().write_with_encoder(encoder).unwrap();
    let upright = shown("a.jpg", &bytes);
    assert_near(&upright, [8, 4], [255, 0, 0]);
    assert_near(&upright, [8, 28], [0, 0, 255]);

    let project = using(SPRITE, "a.jpg", &bytes);
    assert_eq!(media::picture_size(&project.file("a.jpg")), Some([16, 32]));
    assert_eq!(
        media::read_picture(&project.file("a.jpg"))
            .unwrap()
            .height(),
        32
    );
    assert_refused(SPRITE, "a.jpg", &bytes[..bytes.len() - 10], "cut short");
}

#[test]
fn a_colour_profile_is_applied_to_colour_and_not_to_data() {
    let tagged = |profile: ColorProfile| {
        let mut bytes = Vec::new();
        let mut encoder = PngEncoder::new(&mut bytes);
        encoder.set_icc_profile(profile.encode().unwrap()).unwrap();
        let image = RgbImage::from_pixel(2, 2, Rgb([200, 100, 50]));
        image.write_with_encoder(encoder).unwrap();
        bytes
    };
    // The colours that Little CMS gives.
    let wide = [
        (ColorProfile::new_display_p3(), [215, 93, 31]),
        (ColorProfile::new_adobe_rgb(), [227, 100, 42]),
    ];
    for (profile, wanted) in wide {
        let bytes = tagged(profile);
        assert_near(&shown("a.png", &bytes), [0, 0], wanted);
        assert_eq!(split_pictures(&accepted(SPRITE, "a.png", &bytes)).1, bytes);
    }
    let plain = tagged(ColorProfile::new_srgb());
    assert_eq!(accepted(SPRITE, "a.png", &plain), plain);
}

#[test]
fn a_png_of_linear_light_is_shown_as_its_gamma_says() {
    let plain = encoded(RgbImage::from_pixel(2, 2, Rgb([55; 3])), ImageFormat::Png);
    let chunk = [&b"gAMA"[..], &100_000_u32.to_be_bytes()].concat();
    let checksum = crc32fast::hash(&chunk).to_be_bytes();
    let linear = [&plain[..33], &[0, 0, 0, 4], &chunk, &checksum, &plain[33..]].concat();
    assert_near(&shown("a.png", &linear), [0, 0], [128; 3]);
}

#[test]
fn a_tiff_may_have_a_palette_or_a_profile() {
    use tiff::{
        encoder::{TiffEncoder, colortype},
        tags::Tag,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<colortype::Gray8>(1, 1).unwrap();
    let mut palette = [0_u16; 768];
    (palette[7], palette[256 + 7], palette[512 + 7]) = (200 << 8, 100 << 8, 50 << 8);
    let (tags, profile) = (
        image.encoder(),
        ColorProfile::new_adobe_rgb().encode().unwrap(),
    );
    tags.write_tag(Tag::PhotometricInterpretation, 3_u16)
        .unwrap();
    tags.write_tag(Tag::ColorMap, &palette[..]).unwrap();
    tags.write_tag(Tag::IccProfile, &profile[..]).unwrap();
    image.write_data(&[7]).unwrap();
    assert_near(&shown("a.tif", bytes.get_ref()), [0, 0], [227, 100, 42]);
}

#[test]
fn what_cannot_be_drawn_is_refused_and_never_reaches_bevy() {
    let wide = encoded(RgbImage::new(16_385, 1), ImageFormat::Png);
    for (bytes, words) in [
        (&wide[..], "at most 16384"),
        (b"8BPS\0\x01", "PSD"),
        (b"words", "damaged"),
    ] {
        assert_refused(SPRITE, "a.png", bytes, words);
        assert!(load(&using(SPRITE, "a.png", bytes), "a.png").is_err());
    }
}

/// A KTX2 file with one level. `shape` is its width, height, depth, layers and faces.
fn ktx(
    format: Format,
    shape: [u32; 5],
    scheme: Option<SupercompressionScheme>,
    data: &[u8],
) -> Vec<u8> {
    let (basic, type_size) = dfd::Basic::from_format(format).unwrap();
    let block = dfd::Block::Basic(basic).to_vec();
    let (start, length) = (
        (Header::LENGTH + LevelIndex::LENGTH) as u32,
        block.len() as u32 + 4,
    );
    let [
        pixel_width,
        pixel_height,
        pixel_depth,
        layer_count,
        face_count,
    ] = shape;
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width,
        pixel_height,
        pixel_depth,
        layer_count,
        face_count,
        level_count: 1,
        supercompression_scheme: scheme,
        index: Index {
            dfd_byte_offset: start,
            dfd_byte_length: length,
            kvd_byte_offset: 0,
            kvd_byte_length: 0,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        },
    };
    let level = LevelIndex {
        byte_offset: (start + length).into(),
        byte_length: data.len() as u64,
        uncompressed_byte_length: 0,
    };
    [
        &header.as_bytes()[..],
        &level.as_bytes(),
        &length.to_le_bytes(),
        &block,
        data,
    ]
    .concat()
}

#[test]
fn a_ktx2_texture_must_be_whole_and_of_a_kind_that_its_user_draws() {
    let rgba = |shape, bytes| ktx(Format::R8G8B8A8_SRGB, shape, None, &vec![9; bytes]);
    let (flat, cube) = (rgba([4, 4, 0, 0, 1], 64), rgba([4, 4, 0, 0, 6], 384));
    let (volume, array) = (rgba([4, 4, 4, 0, 1], 256), rgba([4, 4, 0, 2, 1], 128));
    let blocks = |format, side| ktx(format, [side, side, 0, 0, 1], None, &[0; 64]);
    let bc7 = blocks(Format::BC7_SRGB_BLOCK, 8);
    for (user, bytes) in [
        (SPRITE, &flat),
        (SPRITE, &bc7),
        (SKY, &cube),
        (OWN, &volume),
    ] {
        assert_eq!(accepted(user, "a.ktx2", bytes), *bytes);
    }
    let shown = media::read_picture(&using(SPRITE, "a.ktx2", &flat).file("a.ktx2"));
    assert_eq!(shown.unwrap().as_bytes(), [9; 64]);
    let refused = [
        (SPRITE, cube, "a cube map"),
        (SPRITE, volume.clone(), "a volume"),
        (SKY, volume, "a volume"),
        (SKY, bc7, "compressed"),
        (
            r#""PbrMaterial": (normal_texture: FILE)"#,
            array,
            "an array",
        ),
        (SPRITE, flat[..flat.len() - 1].to_vec(), "cut short"),
        (SPRITE, rgba([4, 4, 0, 0, 1], 60), "64 bytes"),
        (
            SPRITE,
            ktx(Format::R8_UINT, [2, 2, 0, 0, 1], None, &[0; 4]),
            "whole numbers",
        ),
        (SPRITE, blocks(Format::BC7_SRGB_BLOCK, 6), "multiples of 4"),
        (SPRITE, blocks(Format::ASTC_4x4_SRGB_BLOCK, 8), "ASTC"),
    ];
    for (user, bytes, words) in refused {
        assert_refused(user, "a.ktx2", &bytes, words);
    }
}

#[test]
fn a_packed_ktx2_texture_is_unpacked_to_be_checked() {
    let packed =
        |scheme, data: &[u8]| ktx(Format::R8G8B8A8_SRGB, [4, 4, 0, 0, 1], Some(scheme), data);
    let zstd = ruzstd::encoding::compress_to_vec(
        &[7; 64][..],
        ruzstd::encoding::CompressionLevel::Fastest,
    );
    let whole = packed(SupercompressionScheme::Zstandard, &zstd);
    assert_eq!(accepted(SPRITE, "a.ktx2", &whole), whole);
    assert_refused(
        SPRITE,
        "a.ktx2",
        &packed(SupercompressionScheme::Zstandard, &zstd[..7]),
        "damaged",
    );

    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&[7; 64]).unwrap();
    let converted = accepted(
        SPRITE,
        "a.ktx2",
        &packed(SupercompressionScheme::ZLIB, &zlib.finish().unwrap()),
    );
    let converted = ktx2::Reader::new(converted).unwrap();
    assert_eq!(converted.header().supercompression_scheme, None);
    assert_eq!(converted.levels().next().unwrap().data, [7; 64]);
}

#[test]
fn only_bevys_meta_file_counts() {
    let tga = encoded(halves(), ImageFormat::Tga);
    let mut project = using(SPRITE, "a.tga", &tga);
    project.write("a.tga.meta", "fileFormatVersion: 2\nguid: 0123\n");
    assert_eq!(project.codes(), [""; 0]);
    assert_eq!(project.session.inspect(&path("a.tga")).side_files, []);

    project.write(
        "a.tga.meta",
        r#"(meta_format_version: "1.0", asset: Ignore)"#,
    );
    assert_eq!(project.codes(), ["damaged_asset"]);

    let own = r#"(meta_format_version: "1.0", asset: Load(loader: "game::Tga", settings: ()))"#;
    project.write("a.tga.meta", own);
    assert_eq!(project.codes(), [""; 0]);
    assert_eq!(
        project.session.inspect(&path("a.tga")).side_files,
        [path("a.tga.meta")]
    );
    assert_eq!(load(&project, "a.tga").unwrap(), tga);
}

#[test]
fn copies_share_an_entry_and_a_damaged_entry_is_made_again() {
    let bmp = encoded(halves(), ImageFormat::Bmp);
    let project = using(SPRITE, "a.bmp", &bmp);
    fs::write(project.file("b.bmp"), &bmp).unwrap();
    let converted = load(&project, "a.bmp").unwrap();
    assert_eq!(load(&project, "b.bmp").unwrap(), converted);
    let entries: Vec<_> = fs::read_dir(project.folder.path().join(FOLDER))
        .unwrap()
        .collect();
    assert_eq!(entries.len(), 1);
    let file = entries[0].as_ref().unwrap().path();
    let entry = fs::read(&file).unwrap();
    fs::write(&file, &entry[..entry.len() - 9]).unwrap();

    let mut answers = Vec::new();
    media::serve(
        project.session.project(),
        &b"a.bmp\n../dunlin.ron\n"[..],
        &mut answers,
    )
    .unwrap();
    let answers = &mut &answers[..];
    assert_eq!(Entry::read(answers).unwrap().converted, Some(converted));
    assert!(Entry::read(answers).unwrap().verdict.is_err());
    assert_eq!(fs::read(&file).unwrap(), entry);
}

#[test]
fn a_window_hears_later_of_a_fault_in_a_large_file() {
    let bmp = encoded(RgbImage::new(400, 400), ImageFormat::Bmp);
    let mut project = using(SPRITE, "a.bmp", &bmp[..bmp.len() / 2]);
    let (wake, woken) = mpsc::channel();
    project
        .session
        .wake_for_game(move || wake.send(()).unwrap_or_default());
    assert_eq!(project.session.inspect(&path("a.bmp")).problems, []);
    woken.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!(project.session.take_decoded(), [path("a.bmp")]);
    assert_eq!(project.session.inspect(&path("a.bmp")).problems.len(), 1);

    fs::write(project.file("a.bmp"), &bmp[..bmp.len() / 3]).unwrap();
    assert_eq!(project.codes(), ["damaged_asset"]);
}
