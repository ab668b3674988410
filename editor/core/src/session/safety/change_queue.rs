//! Asking the system which files have changed, in place of looking at each one.
//!
//! Linux queues a change before the call that makes it returns, so an empty queue proves that
//! nothing has changed. The watchers of other systems report later, and so prove nothing.

pub(super) use system::{ChangeQueue, reports_changes};

#[cfg(target_os = "linux")]
mod system {
    use std::{
        collections::{BTreeMap, BTreeSet},
        ffi::OsStr,
        mem::MaybeUninit,
        os::{fd::OwnedFd, unix::ffi::OsStrExt},
        path::{Path, PathBuf},
    };

    use rustix::{
        fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags},
        io::Errno,
    };

    /// The file systems that only this machine writes to, by their numbers in `linux/magic.h`:
    /// ext4, XFS, Btrfs, F2FS, bcachefs, ZFS, tmpfs and overlayfs.
    const LOCAL: [u32; 8] = [
        0xEF53,
        0x5846_5342,
        0x9123_683E,
        0xF2F5_2010,
        0xCA45_1A4E,
        0x2FC1_2FC1,
        0x0102_1994,
        0x794C_7630,
    ];

    /// Whether the system hears of every change in a folder. Over a network it does not.
    pub fn reports_changes(folder: &Path) -> bool {
        rustix::fs::statfs(folder).is_ok_and(|about| LOCAL.contains(&(about.f_type as u32)))
    }

    /// The changes to the files in some folders.
    pub struct ChangeQueue {
        events: OwnedFd,
        /// A link can give one folder several paths.
        folders: BTreeMap<i32, BTreeSet<PathBuf>>,
    }

    impl ChangeQueue {
        pub fn new() -> Option<Self> {
            Some(Self {
                events: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?,
                folders: BTreeMap::new(),
            })
        }

        /// Returns false if changes in the folder would be missed, as when the watches have run out.
        pub fn add(&mut self, folder: &Path) -> bool {
            let changes = WatchFlags::CREATE
                | WatchFlags::DELETE
                | WatchFlags::MOVE
                | WatchFlags::MODIFY
                | WatchFlags::ATTRIB
                | WatchFlags::CLOSE_WRITE
                | WatchFlags::DELETE_SELF
                | WatchFlags::MOVE_SELF;
            match inotify::add_watch(&self.events, folder, changes) {
                Ok(watch) => {
                    let paths = self.folders.entry(watch).or_default();
                    paths.insert(folder.to_owned());
                    reports_changes(folder) || !folder.exists()
                }
                // The folder above it reports that it has gone, and that it is back.
                Err(error) => error == Errno::NOENT,
            }
        }

        /// The files that have changed since the last call. `None` means that anything may have: a
        /// folder has changed, or the queue has overflowed.
        pub fn take(&mut self) -> Option<BTreeSet<PathBuf>> {
            let mut buffer = [MaybeUninit::uninit(); 8192];
            let mut reader = inotify::Reader::new(&self.events, &mut buffer);
            let (mut files, mut is_whole) = (BTreeSet::new(), true);
            loop {
                let event = match reader.next() {
                    Ok(event) => event,
                    Err(error) => return (is_whole && error == Errno::AGAIN).then_some(files),
                };
                if event.events().contains(ReadFlags::IGNORED) {
                    self.folders.remove(&event.wd());
                }
                match event.file_name().zip(self.folders.get(&event.wd())) {
                    Some((name, folders)) if !event.events().contains(ReadFlags::ISDIR) => {
                        let name = OsStr::from_bytes(name.to_bytes());
                        files.extend(folders.iter().map(|folder| folder.join(name)));
                    }
                    _ => is_whole = false,
                }
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::{
        collections::BTreeSet,
        path::{Path, PathBuf},
    };

    pub fn reports_changes(_folder: &Path) -> bool {
        true
    }

    pub enum ChangeQueue {}

    impl ChangeQueue {
        pub fn new() -> Option<Self> {
            None
        }

        pub fn add(&mut self, _folder: &Path) -> bool {
            match *self {}
        }

        pub fn take(&mut self) -> Option<BTreeSet<PathBuf>> {
            match *self {}
        }
    }
}
