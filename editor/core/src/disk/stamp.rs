//! A cheap sign that a file need not be read again.

use std::{
    fs,
    path::Path,
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};

/// What the system says of a file or folder. On Unix it has the time of the last change, which,
/// unlike the time of the last modification, no program can set back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    length: u64,
    changed: Duration,
    inode: u64,
}

/// The inode of a file or folder, and when it was made, since inodes are used again.
pub(crate) type Identity = (u64, Option<SystemTime>);

impl Stamp {
    /// What tells a file or folder from another that takes its name.
    pub(crate) fn identity(path: &Path) -> Option<Identity> {
        let about = fs::metadata(path).ok()?;
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(&about);
        #[cfg(not(unix))]
        let inode = 0;
        Some((inode, about.created().ok()))
    }

    /// There is none for a file that is missing, or that changed so lately that a further change
    /// might fall within the same tick of the file system's clock.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let about = fs::metadata(path).ok()?;
        let since_epoch = |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).ok();
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            let nanoseconds = about.ctime_nsec().try_into().ok()?;
            (
                Duration::new(about.ctime().try_into().ok()?, nanoseconds),
                about.ino(),
            )
        };
        #[cfg(not(unix))]
        let (changed, inode) = (since_epoch(about.modified().ok()?)?, 0);
        let tick = Duration::from_millis(if changed.subsec_nanos() == 0 {
            2500
        } else {
            30
        });
        (since_epoch(SystemTime::now())?.abs_diff(changed) > tick).then_some(Self {
            length: about.len(),
            changed,
            inode,
        })
    }

    /// Whether a file can be changed through another name, which its own folder does not hear of.
    pub(crate) fn has_other_names(path: &Path) -> bool {
        path.is_symlink() || super::replace::has_hard_links(path)
    }

    /// Whether a file that had the stamp `old` is known to be as it was.
    pub(crate) fn unchanged(old: Option<Self>, path: &Path) -> bool {
        old.is_some() && old == Self::of(path)
    }
}
