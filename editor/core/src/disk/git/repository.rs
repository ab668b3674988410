//! Finding and reading git's files without running git.
//!
//! A clone can arrive with its `.git`, and git runs the programs that the configuration there names.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

/// The clone that a folder is in.
pub(super) struct Repository {
    /// The top of the working tree.
    pub top: PathBuf,
    /// Git's own folder, which all the working trees of a clone share.
    pub folder: PathBuf,
    /// The folder that git keeps for this working tree alone.
    pub own_folder: PathBuf,
}

impl Repository {
    /// The nearest one, from `folder` upwards.
    pub(super) fn around(folder: &Path) -> Option<Self> {
        let top = folder.ancestors().find(|top| top.join(".git").exists())?;
        // In a submodule or a further working tree, `.git` is a file that says where the folder is.
        let own = match text(&top.join(".git")).strip_prefix("gitdir: ") {
            Some(elsewhere) => top.join(elsewhere.trim_end()),
            None => top.join(".git"),
        };
        let folder = dunce::canonicalize(own.join(text(&own.join("commondir")).trim_end())).ok()?;
        own.join("HEAD").is_file().then(|| Self {
            top: top.to_owned(),
            folder,
            own_folder: own,
        })
    }

    /// The clone's own configuration file.
    pub(super) fn config(&self) -> PathBuf {
        self.folder.join("config")
    }

    /// A key's value in this clone, or else for this user. `section` is as a file has it: `merge "dunlin"`.
    pub(super) fn setting(&self, section: &str, key: &str) -> Option<String> {
        let users = match env::var_os("GIT_CONFIG_GLOBAL") {
            Some(file) => vec![file.into()],
            None => {
                let home = env::home_dir().unwrap_or_default();
                let shared =
                    env::var_os("XDG_CONFIG_HOME").map_or(home.join(".config"), Into::into);
                vec![home.join(".gitconfig"), shared.join("git/config")]
            }
        };
        let mut files = [self.config()].into_iter().chain(users);
        files.find_map(|file| value_in(&text(&file), section, key))
    }
}

/// A file's text, or none if it is not an ordinary file.
pub(super) fn text(file: &Path) -> String {
    let is_small = fs::metadata(file).is_ok_and(|about| about.len() < 16 << 20);
    let bytes = is_small.then(|| crate::disk::read(file).ok()).flatten();
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
}

fn value_in(config: &str, section: &str, key: &str) -> Option<String> {
    let (mut is_inside, mut found) = (false, None);
    for line in config.lines() {
        let mut line = line.trim();
        if let Some((header, rest)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) {
            (is_inside, line) = (header.trim().eq_ignore_ascii_case(section), rest);
        }
        if let Some((name, value)) = line.split_once('=')
            && is_inside
            && name.trim().eq_ignore_ascii_case(key)
        {
            found = Some(unquoted(value));
        }
    }
    found
}

/// A value without its quotes, its escapes and the comment after it.
fn unquoted(written: &str) -> String {
    let (mut value, mut is_quoted, mut characters) = (String::new(), false, written.chars());
    while let Some(character) = characters.next() {
        match character {
            '"' => is_quoted = !is_quoted,
            '#' | ';' if !is_quoted => break,
            '\\' => value.extend(characters.next().map(|escaped| match escaped {
                'n' => '\n',
                't' => '\t',
                other => other,
            })),
            other => value.push(other),
        }
    }
    value.trim().to_owned()
}
