//! Giving an identity of its own to a property whose file another program copied.

use std::{fs, time::SystemTime};

use dunlin_data::{AssetPath, Guid, Property};

use super::{Session, content::Content, document::Text};
use crate::{Result, disk};

impl Session {
    /// Rewrites each copy with a new GUID, so that all that used the original goes on doing so. The
    /// files in `new` have only just been seen.
    pub(super) fn separate_copies(&mut self, new: &[AssetPath]) {
        if self.open.is_some() {
            return;
        }
        let tree = self.library.properties().clone();
        for mut twins in tree.twins() {
            // A document outlives its file, so after a move there are two and neither is a copy.
            twins.retain(|(path, _)| self.assets.files().contains(*path));
            twins.sort_by_cached_key(|(path, signs)| {
                (new.contains(path), *signs, self.made_at(path))
            });
            for (copy, _) in twins.iter().skip(1) {
                match self.with_write_lock(|session| session.give_identity(copy)) {
                    Ok(()) => tracing::info!(
                        "{copy} is a copy of {}, and now has a GUID of its own",
                        twins[0].0
                    ),
                    Err(problem) => tracing::warn!("{problem}"),
                }
            }
        }
    }

    fn made_at(&self, path: &AssetPath) -> Option<SystemTime> {
        let about = fs::metadata(self.project.file(path).ok()?).ok()?;
        about.created().or_else(|_| about.modified()).ok()
    }

    fn give_identity(&mut self, path: &AssetPath) -> Result {
        let (Content::Property(Some(old)), Text::Property(text), _) = self.read_from_disk(path)?
        else {
            return Ok(());
        };
        // Another editor on this project may have got there first.
        if self
            .library
            .property(path)
            .is_some_and(|open| open.guid != old.guid)
        {
            self.sync_document(path, true);
            return Ok(());
        }
        let mut record = Property::clone(&old);
        record.guid = Some(Guid::random());
        let tree = self.library.properties();
        let is_free = |name: &String| tree.named(name).all(|it| it.file.as_ref() == Some(path));
        let numbered = (2..).map(|number| format!("{} {number}", path.stem()));
        let mut names = [old.name.to_string(), path.stem().to_owned()]
            .into_iter()
            .chain(numbered);
        record.name = names.find(is_free).unwrap_or_default().into();
        if !self.repairs_files {
            // The same project must give the same pack.
            record.guid = Some(Guid::of_name(path.as_str()));
            (self.library).set_properties([(path.clone(), Some(record.into()))]);
            return Ok(());
        }
        disk::write(&self.project.file(path)?, &text.write(&record))?;
        self.sync_document(path, true);
        Ok(())
    }
}
