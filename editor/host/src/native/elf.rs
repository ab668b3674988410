//! Telling whether a library's file is all there.
//!
//! The loader of an ELF system maps a file without looking at its length, and the process dies of SIGBUS
//! when it touches a part that is missing. The loaders of Windows and macOS refuse such a file themselves.

const MAGIC: &[u8] = b"\x7fELF";

/// Where the fields that matter here are, for one width of address.
struct Layout {
    word: usize,
    /// In the file's header: the offsets of the two tables, and the first of the numbers that size them.
    segments: usize,
    sections: usize,
    sizes: usize,
    /// In a segment's header: its offset, and its length in the file.
    segment: (usize, usize),
    /// The same in a section's header.
    section: (usize, usize),
}

const ELF_32: Layout = Layout {
    word: 4,
    segments: 28,
    sections: 32,
    sizes: 42,
    segment: (4, 16),
    section: (16, 20),
};
const ELF_64: Layout = Layout {
    word: 8,
    segments: 32,
    sections: 40,
    sizes: 54,
    segment: (8, 32),
    section: (24, 32),
};

/// Whether this is the start of an ELF file whose rest has yet to be written.
pub(super) fn is_unfinished(file: &[u8]) -> bool {
    file.starts_with(MAGIC) && whole(file).is_none()
}

fn whole(file: &[u8]) -> Option<()> {
    let layout = if *file.get(4)? == 1 { ELF_32 } else { ELF_64 };
    let big_endian = *file.get(5)? == 2;
    let number = |bytes: &[u8], at: usize, length: usize| {
        let digits = bytes.get(at..at + length)?.iter();
        let push = |sum: u64, digit: &u8| sum << 8 | u64::from(*digit);
        let number = match big_endian {
            true => digits.fold(0, push),
            false => digits.rev().fold(0, push),
        };
        usize::try_from(number).ok()
    };
    let table = |offset: usize, sizes: usize| {
        let (size, count) = (number(file, sizes, 2)?, number(file, sizes + 2, 2)?);
        let start = number(file, offset, layout.word)?;
        Some(file.get(start..)?.get(..size * count)?.chunks(size.max(1)))
    };
    let content = |header: &[u8], (offset, length): (usize, usize)| {
        let start = number(header, offset, layout.word)?;
        file.get(start..)?
            .get(..number(header, length, layout.word)?)
    };

    for segment in table(layout.segments, layout.sizes)? {
        content(segment, layout.segment)?;
    }
    // A file may get its full length before its content. The names of the sections are written last.
    let mut sections = table(layout.sections, layout.sizes + 4)?;
    match sections.nth(number(file, layout.sizes + 8, 2)?) {
        Some(names) => content(names, layout.section)?
            .contains(&b'.')
            .then_some(()),
        None => Some(()),
    }
}
