//! What keeps players' saves theirs while a game is renamed and its scenes move.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{AssetPath, Guid};

/// Where players' saves are, and what has changed since some were written. Dunlin keeps it up to date.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Saves", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SaveSettings {
    /// The game's folder in the player's data folder. Left out, it is the game's name.
    pub folder: Option<String>,
    /// The names that the game had before it had a `folder`. Saves under those still load.
    pub former_names: Vec<String>,
    /// The old and new paths of the scenes in each move, by its time in milliseconds since 1970.
    pub moved: BTreeMap<u64, BTreeMap<AssetPath, AssetPath>>,
}

impl SaveSettings {
    /// A folder for the game of this name, which no game with another `identity` gets.
    pub fn new_folder(name: &str, identity: Guid) -> String {
        let name: String = folder_name(name).chars().take(40).collect();
        folder_name(&format!("{name}-{:.8}", identity.to_string()))
    }

    /// Gives a game that has no folder one, so that its name no longer matters.
    pub fn pin(&mut self, name: &str, identity: Guid) {
        if self.folder.is_none() {
            self.folder = Some(Self::new_folder(name, identity));
            self.former_names.push(name.to_owned());
        }
    }

    /// The folder that the game of this name writes to.
    pub fn folder(&self, name: &str) -> String {
        folder_name(self.folder.as_deref().unwrap_or(name))
    }

    /// The folders in which earlier exports of the game of this name may have saved, likeliest first.
    pub fn former_folders<'a>(&'a self, name: &'a str) -> impl Iterator<Item = String> {
        let names = self.former_names.iter().rev().map(String::as_str);
        // Such a game may have been exported under another title. A newer one never saved by its name.
        let title = (!self.former_names.is_empty()).then_some(name);
        names.chain(title).map(folder_name)
    }

    /// Where a scene is now that was at `path` in a game which knew of the `known` moves.
    pub fn present_path(&self, path: &AssetPath, known: &[u64]) -> AssetPath {
        let later = self.moved.iter().filter(|(time, _)| !known.contains(time));
        later
            .fold(path, |path, (_, moves)| moves.get(path).unwrap_or(path))
            .clone()
    }

    /// Forgets the paths of the scenes that do not ship. Each move keeps its time, which saves record.
    pub fn retain_shipped(&mut self, ships: impl Fn(&AssetPath) -> bool) {
        let (all, mut done) = (self.clone(), Vec::new());
        for (time, moves) in &mut self.moved {
            done.push(*time);
            moves.retain(|_, to| ships(&all.present_path(to, &done)));
        }
    }
}

/// One plain name, whatever the text holds.
fn folder_name(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    match words.join("-") {
        name if name.is_empty() => "Game".into(),
        name => name.chars().take(60).collect(),
    }
}
