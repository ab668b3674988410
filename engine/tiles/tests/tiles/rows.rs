//! The text of rows, stamps and sheets.

use dunlin_tiles::{Cell, Chunk, Flip, IVec2, RowError, Sheet, Stamp, UVec2, Vec2};

fn stamp(rows: &[&str]) -> Stamp {
    Stamp::parse(rows).unwrap()
}

#[test]
fn a_row_is_written_in_runs_without_its_empty_end() {
    let mut chunk = Chunk::default();
    chunk.read_row(3, " . .  7 7*2 8dh 0 . .*4").unwrap();
    assert_eq!(
        chunk.rows().collect::<Vec<_>>(),
        [(3, ".*2 7*3 8hd 0".to_owned())]
    );
    assert_eq!(chunk.get(IVec2::new(-30, 35)), Some(Cell::new(7)));
}

#[test]
fn any_chunk_reads_back_as_it_was() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let (mut chunk, mut read) = (Chunk::default(), Chunk::default());
        for _ in 0..random.usize(..2000) {
            let flip = Flip {
                horizontal: random.bool(),
                vertical: random.bool(),
                diagonal: random.bool(),
            };
            let tile = [0, 1, u32::MAX][random.usize(..3)];
            chunk.set(
                IVec2::new(random.i32(..), random.i32(..)),
                Some(Cell { tile, flip }),
            );
        }
        chunk
            .rows()
            .for_each(|(number, text)| read.read_row(number, &text).unwrap());
        assert_eq!(read, chunk);
    }
}

#[test]
fn a_bad_row_is_refused_with_its_cause() {
    let read = |number, text| Chunk::default().read_row(number, text).unwrap_err();
    for word in [
        "x",
        "-1",
        "1x",
        "1hh",
        "1*0",
        "1*",
        "*2",
        ".h",
        "4294967296",
        "1é",
    ] {
        assert_eq!(read(0, word), RowError::Word(word.into()));
    }
    assert_eq!(read(0, "1*32 ."), RowError::TooLong(32));
    assert_eq!(read(0, "1 1*18446744073709551615"), RowError::TooLong(32));
    assert_eq!(read(32, "1"), RowError::NoSuchRow(32));
    assert_eq!(Stamp::parse(["1*4000000", "1"]), Err(RowError::TooLarge));
}

#[test]
fn a_stamp_flips_and_turns_as_a_whole() {
    let block = stamp(&["1 2 3", "4"]);
    assert_eq!(block.rows(), ["1 2 3", "4 .*2"]);
    assert_eq!(block.flipped_x().rows(), ["3h 2h 1h", ".*2 4h"]);
    assert_eq!(block.flipped_y().rows(), ["4v .*2", "1v 2v 3v"]);
    assert_eq!(block.turned().rows(), ["4hd 1hd", ". 2hd", ". 3hd"]);
    assert_eq!(block.turned().turned(), block.flipped_x().flipped_y());
    assert_eq!(stamp(&[". ."]).rows(), [".*2"]);
}

#[test]
fn a_turn_takes_each_flip_a_quarter_clockwise() {
    let point = Vec2::new(0.25, 0.125);
    for bits in 0..8 {
        let flip = Flip {
            horizontal: bits & 1 > 0,
            vertical: bits & 2 > 0,
            diagonal: bits & 4 > 0,
        };
        let before = flip.place(point);
        assert_eq!(
            flip.turned().place(point),
            Vec2::new(1.0 - before.y, before.x)
        );
    }
}

#[test]
fn a_sheet_is_cut_by_size_margin_and_spacing() {
    let image = UVec2::new(55, 37);
    let with_columns = |columns| Sheet::new(image, UVec2::splat(16), 2, 1, columns);
    let sheet = with_columns(0);
    assert_eq!(sheet.counts(), UVec2::new(3, 2));
    assert_eq!(
        sheet.place(4).map(|place| sheet.corner(place)),
        Some(UVec2::splat(19))
    );
    assert_eq!(sheet.place(6), None);
    assert_eq!(with_columns(2).place(2), Some(UVec2::Y));
    assert_eq!(with_columns(9).place(4), None);
    assert_eq!(
        Sheet::new(image, UVec2::ZERO, u32::MAX, u32::MAX, 0).place(1),
        None
    );
    let pixels = Sheet::new(image, UVec2::ZERO, 0, 0, 0);
    assert_eq!((pixels.tile, pixels.counts()), (UVec2::ONE, image));
}
