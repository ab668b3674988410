//! The live diagnostics, each of which leads to its place.

use dunlin_data::{AssetKind, Diagnostic, ProjectFile, SourceFile};
use egui::{Frame, Popup, ScrollArea, Ui};

use super::{
    Panel, Side, ids,
    messages::{self, Sieve},
    show_asset,
};
use crate::{
    Context,
    actions::Action,
    theme::{Tone, icons, size, space},
    widgets::{MenuItem, empty_state, toolbar},
    words::{count, entity_name, sentence},
};

const CHECK: &str = "project.check";

/// Past this many, a list is of no use until some are mended or filtered out.
const MOST_LISTED: usize = 2000;

#[derive(Default)]
pub(super) struct Problems {
    sieve: Sieve,
    listed: Vec<Diagnostic>,
    listed_for: (u64, Sieve),
    selected: Option<Diagnostic>,
}

impl Panel for Problems {
    fn id(&self) -> &str {
        ids::PROBLEMS
    }

    fn title(&self) -> &str {
        "Problems"
    }

    fn icon(&self) -> &'static str {
        icons::WARNING_CIRCLE
    }

    fn side(&self) -> Side {
        Side::Bottom
    }

    fn badge(&self, cx: &Context) -> Option<(Tone, usize)> {
        match (cx.problems.errors(), cx.problems.warnings()) {
            (0, 0) => None,
            (0, warnings) => Some((Tone::Warning, warnings)),
            (errors, warnings) => Some((Tone::Error, errors + warnings)),
        }
    }

    fn setup(&mut self, cx: &mut Context) {
        let check = Action::new(CHECK, "Check the whole project", check);
        cx.actions
            .add(check.icon(icons::LIST_CHECKS).menu("Game", "ship"));
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Context) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (errors, warnings) = (cx.problems.errors(), cx.problems.warnings());
        toolbar(ui, |ui| {
            cx.action_button(ui, CHECK);
            let tones = [
                (Tone::Error, "error", errors),
                (Tone::Warning, "warning", warnings),
            ];
            self.sieve.ui(ui, "Filter problems", &tones);
        });
        self.refresh(cx);
        if errors + warnings == 0 {
            let hint = "Open documents are checked as you edit them.";
            return empty_state(ui, icons::CHECK_CIRCLE, "No problems found", hint);
        } else if self.listed.is_empty() {
            return empty_state(
                ui,
                icons::FUNNEL,
                "No problem matches",
                "Clear the filters to see all.",
            );
        }
        let mut chosen = None;
        Frame::new()
            .inner_margin(egui::vec2(space::XS, 0.0))
            .show(ui, |ui| {
                let area = ScrollArea::vertical().auto_shrink(false);
                area.show_rows(ui, size::ROW, self.listed.len(), |ui, range| {
                    for (index, problem) in range.clone().zip(&self.listed[range]) {
                        let (text, place) = (sentence(&problem.message), place(cx, problem));
                        let selected = self.selected.as_ref() == Some(problem);
                        let row = messages::row(
                            ui,
                            index as u64,
                            Tone::of(problem),
                            &text,
                            &place,
                            selected,
                        );
                        if row.clicked() {
                            chosen = Some(problem.clone());
                        }
                        Popup::context_menu(&row).show(|ui| {
                            if ui
                                .add(MenuItem::new("Copy the message").icon(icons::COPY))
                                .clicked()
                            {
                                ui.ctx().copy_text(problem.to_string());
                            }
                        });
                    }
                });
            });
        if let Some(problem) = chosen {
            go_to(cx, &problem);
            self.selected = Some(problem);
        }
    }
}

impl Problems {
    fn refresh(&mut self, cx: &Context) {
        let wanted = (cx.problems.revision(), self.sieve.clone());
        if self.listed_for == wanted {
            return;
        }
        let passes = |problem: &&Diagnostic| {
            let file = problem.file.as_ref().map_or("", SourceFile::name);
            self.sieve
                .passes(Tone::of(problem), [&problem.message, file])
        };
        let errors = cx.problems.all().filter(|problem| problem.is_error());
        let warnings = cx.problems.all().filter(|problem| !problem.is_error());
        let listed = errors.chain(warnings).filter(passes).take(MOST_LISTED);
        (self.listed, self.listed_for) = (listed.cloned().collect(), wanted);
    }
}

/// `Lamp, in main.scene.ron`, or `src/lib.rs:12`.
fn place(cx: &Context, problem: &Diagnostic) -> String {
    let file = problem.file.as_ref().map_or("", SourceFile::name);
    let node = match (&problem.file, &problem.place.entity) {
        (Some(SourceFile::Asset(scene)), Some(id)) => cx
            .session
            .library()
            .view(scene)
            .and_then(|view| view.node(id)),
        _ => None,
    };
    match (node, problem.position) {
        (Some(node), _) => format!("{}, in {file}", entity_name(&node)),
        (None, Some(position)) => format!("{file}:{}", position.line),
        (None, None) => file.to_owned(),
    }
}

fn go_to(cx: &mut Context, problem: &Diagnostic) {
    match &problem.file {
        Some(SourceFile::Asset(file)) if cx.session.document(file).is_some() => {
            cx.reveal(file, &problem.place);
        }
        Some(SourceFile::Asset(file))
            if matches!(file.kind(), AssetKind::Scene | AssetKind::Property) =>
        {
            // It cannot be read, so only a text editor can mend it.
            cx.open_outside(&file.to_path(&cx.session.project().assets()));
        }
        Some(SourceFile::Asset(file)) => show_asset(cx, file),
        Some(SourceFile::Project(file))
            if file == ProjectFile::NAME && problem.position.is_none() =>
        {
            cx.act("project.settings");
        }
        Some(SourceFile::Project(file))
            if file.ends_with(".rs") || file.ends_with(".ron") || file.ends_with(".toml") =>
        {
            cx.open_outside(&cx.session.project().root().join(file));
        }
        _ => {}
    }
}

fn check(cx: &mut Context) {
    let found = cx.session.check();
    cx.problems.recheck_project();
    cx.show_panel(ids::PROBLEMS);
    // The live list has those of documents; these are the rest, such as a damaged image's.
    for problem in &found {
        if let Some(SourceFile::Asset(file)) = &problem.file
            && !matches!(file.kind(), AssetKind::Scene | AssetKind::Property)
        {
            cx.toast(Tone::of(problem), problem.to_string());
        }
    }
    match found.len() {
        0 => cx.toast(Tone::Success, "The project has no problems"),
        found => cx.toast(
            Tone::Warning,
            format!("The project has {}", count(found, "problem")),
        ),
    }
}
