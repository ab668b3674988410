//! One thing that the user can ask for.

use std::rc::Rc;

use super::Shortcut;
use crate::Context;

type Ask<T> = Rc<dyn Fn(&Context) -> T>;

/// An entry of the palette, and perhaps of a menu and the toolbar, with perhaps a shortcut.
///
/// An action changes documents only by running commands, so it needs no undo code.
#[derive(Clone)]
pub struct Action {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) icon: Option<&'static str>,
    pub(crate) shortcuts: Vec<Shortcut>,
    pub(crate) panel: Option<String>,
    pub(crate) menu: Option<(String, String)>,
    pub(crate) in_toolbar: bool,
    pub(crate) repeats: bool,
    needs: Vec<Ask<Result<(), String>>>,
    checked: Option<Ask<bool>>,
    label: Option<Ask<Option<String>>>,
    pub(crate) run: Rc<dyn Fn(&mut Context)>,
}

impl Action {
    /// An action that reads `title`. Preferences know it by `id`, such as `edit.undo`.
    pub fn new(
        id: impl Into<String>,
        title: impl Into<String>,
        run: impl Fn(&mut Context) + 'static,
    ) -> Self {
        Self {
            id: id.into(),
            title: title.into(),
            icon: None,
            shortcuts: Vec::new(),
            panel: None,
            menu: None,
            in_toolbar: false,
            repeats: false,
            needs: Vec::new(),
            checked: None,
            label: None,
            run: Rc::new(run),
        }
    }

    /// Gives it one of [`crate::theme::icons`].
    pub fn icon(mut self, icon: &'static str) -> Self {
        self.icon = Some(icon);
        self
    }

    /// Gives it a shortcut, which the user can change. Menus show the first that is given.
    pub fn shortcut(mut self, shortcut: Shortcut) -> Self {
        self.shortcuts.push(shortcut);
        self
    }

    /// Lets its shortcut work only in one panel, where it wins over any action that works everywhere.
    pub fn in_panel(mut self, id: impl Into<String>) -> Self {
        self.panel = Some(id.into());
        self
    }

    /// Runs it again and again while its shortcut is held.
    pub fn repeats(mut self) -> Self {
        self.repeats = true;
        self
    }

    /// Lists it in a menu, such as `Edit` or `Create/Light`. Lines divide one `group` from the next.
    pub fn menu(mut self, path: impl Into<String>, group: impl Into<String>) -> Self {
        self.menu = Some((path.into(), group.into()));
        self
    }

    /// Gives it a button in the toolbar.
    pub fn in_toolbar(mut self) -> Self {
        self.in_toolbar = true;
        self
    }

    /// Switches it off while `check` gives a reason. The check runs often, so it must be cheap.
    pub fn needs(mut self, check: impl Fn(&Context) -> Result<(), String> + 'static) -> Self {
        self.needs.push(Rc::new(check));
        self
    }

    /// Makes it a toggle, which is on while `is_on` says so.
    pub fn checked(mut self, is_on: impl Fn(&Context) -> bool + 'static) -> Self {
        self.checked = Some(Rc::new(is_on));
        self
    }

    /// Lets menus say more than its title, such as what Undo would undo.
    pub fn label(mut self, label: impl Fn(&Context) -> Option<String> + 'static) -> Self {
        self.label = Some(Rc::new(label));
        self
    }

    pub(crate) fn refusal(&self, cx: &Context) -> Option<String> {
        self.needs.iter().find_map(|check| check(cx).err())
    }

    pub(crate) fn is_on(&self, cx: &Context) -> Option<bool> {
        self.checked.as_ref().map(|is_on| is_on(cx))
    }

    pub(crate) fn words(&self, cx: &Context) -> String {
        let label = self.label.as_ref().and_then(|label| label(cx));
        label.unwrap_or_else(|| self.title.clone())
    }

    /// Its title after that of its menu, for lists that hold the actions of every menu.
    pub(crate) fn full_title(&self) -> String {
        match &self.menu {
            Some((path, _)) => format!("{}: {}", path.replace('/', ": "), self.title),
            None => self.title.clone(),
        }
    }

    /// Its shortcuts, as the user has them.
    pub(crate) fn keys<'a>(&'a self, cx: &'a Context) -> &'a [Shortcut] {
        let rebound = cx.preferences.shortcuts.get(&self.id);
        rebound.map_or(&self.shortcuts, Option::as_slice)
    }

    pub(crate) fn keys_label(&self, cx: &Context) -> Option<String> {
        self.keys(cx).first().map(|keys| keys.label())
    }
}
