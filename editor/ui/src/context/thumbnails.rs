//! Small pictures of assets, made off the window's thread and kept while they are in use.

use std::{
    cell::RefCell,
    collections::{HashMap, VecDeque},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

use dunlin_data::{AssetKind, AssetPath, resolve::Changes};
use egui::{ColorImage, TextureHandle, TextureId, TextureOptions};

use crate::picture::Picture;

const MOST_KEPT: usize = 1024;

#[derive(Default)]
struct Entry {
    texture: Option<TextureHandle>,
    pixels: Option<[u32; 2]>,
    /// Whether the file as it now is has been asked for. An old picture shows until a new one comes.
    asked: bool,
    last_used: u64,
}

/// Images are read here. Models and scenes are drawn by whatever draws the viewport, which asks
/// [`Self::take_wanted`] for work and answers with [`Self::supply`].
pub struct Thumbnails {
    entries: RefCell<HashMap<AssetPath, Entry>>,
    wanted: RefCell<VecDeque<AssetPath>>,
    to_read: Sender<AssetPath>,
    read: Receiver<(AssetPath, Option<Picture>)>,
    frame: u64,
    egui: egui::Context,
}

impl Thumbnails {
    /// The longer side of a thumbnail, in pixels.
    pub const SIZE: u32 = 128;

    pub(super) fn new(egui: &egui::Context, assets: impl AsRef<Path>) -> Self {
        let (to_read, queue) = mpsc::channel();
        let (answer, read) = mpsc::channel();
        let (assets, window) = (assets.as_ref().to_owned(), egui.clone());
        thread::spawn(move || read_images(assets, &queue, &answer, &window));
        Self {
            entries: RefCell::default(),
            wanted: RefCell::default(),
            to_read,
            read,
            frame: 0,
            egui: egui.clone(),
        }
    }

    /// The picture of an asset, once there is one. Ask only for what is on screen.
    pub fn get(&self, asset: &AssetPath) -> Option<TextureId> {
        let kind = asset.kind();
        if !matches!(kind, AssetKind::Image | AssetKind::Model | AssetKind::Scene) {
            return None;
        }
        let mut entries = self.entries.borrow_mut();
        let entry = entries.entry(asset.clone()).or_default();
        entry.last_used = self.frame;
        if !std::mem::replace(&mut entry.asked, true) {
            let mut wanted = self.wanted.borrow_mut();
            if kind == AssetKind::Image {
                self.to_read.send(asset.clone()).ok();
            } else if !wanted.contains(asset) {
                wanted.push_back(asset.clone());
            }
        }
        entry.texture.as_ref().map(TextureHandle::id)
    }

    /// The width and height of an image whose thumbnail has been made.
    pub fn pixels(&self, image: &AssetPath) -> Option<[u32; 2]> {
        self.entries.borrow().get(image)?.pixels
    }

    /// The next model or scene to draw. Those that are on screen come first.
    pub fn take_wanted(&mut self) -> Option<AssetPath> {
        let (entries, wanted) = (self.entries.get_mut(), self.wanted.get_mut());
        let on_screen = |asset: &AssetPath| {
            let entry = entries.get(asset);
            entry.is_some_and(|entry| entry.last_used + 1 >= self.frame)
        };
        let next = wanted.iter().position(on_screen).unwrap_or(0);
        wanted.remove(next)
    }

    /// Gives an asset its picture, or with `None` says that it has none.
    pub fn supply(&mut self, asset: &AssetPath, image: Option<ColorImage>) {
        self.store(asset, image, TextureOptions::LINEAR);
    }

    fn store(&mut self, asset: &AssetPath, image: Option<ColorImage>, options: TextureOptions) {
        let texture = image.map(|image| self.egui.load_texture(asset.as_str(), image, options));
        let entry = self.entries.get_mut().entry(asset.clone()).or_default();
        entry.texture = texture;
        self.egui.request_repaint();
    }

    /// Has an asset's picture made again when it is next asked for.
    pub(crate) fn invalidate(&mut self, asset: &AssetPath) {
        if let Some(entry) = self.entries.get_mut().get_mut(asset) {
            entry.asked = false;
        }
    }

    pub(crate) fn update(&mut self, changes: &Changes) {
        self.frame += 1;
        for asset in &changes.assets {
            self.invalidate(asset);
        }
        while let Ok((asset, picture)) = self.read.try_recv() {
            let pixels = picture.as_ref().map(|picture| picture.pixels);
            self.store(&asset, picture.map(|it| it.image), Picture::SHARP);
            self.entries.get_mut().entry(asset).or_default().pixels = pixels;
        }
        let (entries, now) = (self.entries.get_mut(), self.frame);
        if entries.len() > MOST_KEPT {
            entries.retain(|_, entry| entry.last_used + 2 >= now);
            let wanted = self.wanted.get_mut();
            wanted.retain(|asset| entries.contains_key(asset));
        }
    }
}

/// Reads the newest request first, since that is what the user has scrolled to.
fn read_images(
    assets: PathBuf,
    queue: &Receiver<AssetPath>,
    answer: &Sender<(AssetPath, Option<Picture>)>,
    window: &egui::Context,
) {
    let mut waiting = Vec::new();
    loop {
        waiting.extend(queue.try_iter());
        let Some(asset) = waiting.pop().or_else(|| queue.recv().ok()) else {
            return;
        };
        let picture = Picture::read(&asset.to_path(&assets), Thumbnails::SIZE).ok();
        if answer.send((asset, picture)).is_err() {
            return;
        }
        window.request_repaint();
    }
}
