//! Files that are small enough to be handled as one value.

use std::ops::Range;

use super::{
    outline::Outline,
    source::{self, Source},
    splice::Splice,
    stored::under,
};
use crate::{
    Diagnostic, Place, Position, Property, Step, Value,
    text::{self, check_format, reader::Reader},
};

/// The text of a file that holds one record, such as `dunlin.ron` or a world.
///
/// The default is a file that has not been written yet.
#[derive(Clone, Debug, Default)]
pub struct RecordFile {
    source: Source,
    /// What the text says, and where.
    root: Option<(Value, Range<usize>)>,
}

impl RecordFile {
    /// Reads a file. An error has a position, and no file name yet.
    pub fn read(bytes: Vec<u8>) -> Result<(Value, Self), Diagnostic> {
        let mut source = Source::new(bytes)?;
        let (value, span) = Reader::whole(&source.text, |reader| {
            let start = reader.at;
            Ok((reader.value()?, start..reader.at))
        })?;
        if let Some(Err(problem)) = value.field("format").map(check_format) {
            return Err(source.placed(span.start, under(Step::Field("format".into()), problem)));
        }
        if let Some(root) = Outline::at(&source.text, span.start) {
            source.learn_indent(&root);
        }
        let root = Some((value.clone(), span));
        Ok((value, Self { source, root }))
    }

    /// The bytes of a file that says `value`. Text that already does so is kept.
    pub fn write(&self, value: &Value) -> Vec<u8> {
        let Some((old, span)) = &self.root else {
            return (text::pretty(value) + "\n").into_bytes();
        };
        let mut splice = Splice::new(&self.source);
        splice.value(span.clone(), old, value, Some(""));
        splice.finish()
    }

    /// Where a place is in the text that was read, or else the nearest place around it.
    pub fn locate(&self, place: &Place) -> Option<Position> {
        let (text, start) = (&self.source.text, self.root.as_ref()?.1.start);
        let found =
            Outline::at(text, start).and_then(|root| root.find(text, &source::steps(place)));
        Some(self.source.position(found.unwrap_or(start)))
    }
}

/// The text of a `.prop.ron` file.
///
/// The default is a file that has not been written yet.
#[derive(Clone, Debug, Default)]
pub struct PropertyFile(RecordFile);

impl PropertyFile {
    /// Reads a file. An error has a position, and no file name yet.
    pub fn read(bytes: Vec<u8>) -> Result<(Property, Self), Diagnostic> {
        let (value, mut file) = RecordFile::read(bytes)?;
        let start = file.root.as_ref().map_or(0, |(_, span)| span.start);
        let property =
            Property::from_value(&value).map_err(|problem| file.source.placed(start, problem))?;
        if let Some((understood, _)) = &mut file.root {
            *understood = property.to_value();
        }
        Ok((property, Self(file)))
    }

    /// The bytes of a file that holds `property`. Text that already does so is kept.
    pub fn write(&self, property: &Property) -> Vec<u8> {
        self.0.write(&property.to_value())
    }

    /// Where a place is in the text that was read, or else the nearest place around it.
    pub fn locate(&self, place: &Place) -> Option<Position> {
        self.0.locate(place)
    }
}
