//! `dunlin doctor`.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

use bevy::{
    render::settings::{Backends, WgpuSettings},
    tasks::block_on,
};
use clap::Args;
use dunlin_core::{
    Project, Result, Session,
    extensions::{Folders, workshop},
    game,
};

use super::terminal::{self, counted};

/// The libraries that a game crate builds against, by their names for pkg-config and in Debian.
const TO_BUILD: [(&str, &str); 4] = [
    ("alsa", "libasound2-dev"),
    ("libudev", "libudev-dev"),
    ("wayland-client", "libwayland-dev"),
    ("xkbcommon", "libxkbcommon-dev"),
];
/// The libraries that are loaded as a window opens on X11.
const TO_RUN: [(&str, &str); 5] = [
    ("libX11-xcb.so.1", "libx11-xcb1"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    ("libXcursor.so.1", "libxcursor1"),
    ("libXi.so.6", "libxi6"),
    ("libvulkan.so.1", "libvulkan1"),
];

/// Check the toolchain, system libraries, graphics and a project, and say how to mend each
///
/// Exits 1 if something that is needed is missing.
#[derive(Args)]
pub(super) struct Doctor {
    /// A project to check too
    project: Option<PathBuf>,
}

/// What is there, or what is wrong and how to mend it.
type Finding = std::result::Result<String, String>;

impl Doctor {
    pub(super) fn run(self) -> Result<ExitCode> {
        let project = self.project.as_deref().map(Project::open);
        let uses_rust = matches!(&project, Some(Ok(project)) if game::has_crate(project));
        // Each with whether it is needed.
        let mut findings = vec![
            ("Player", true, player()),
            ("Extensions", false, bundled_extensions()),
            ("Rust", uses_rust, rust()),
        ];
        if cfg!(target_os = "linux") {
            findings.extend([
                ("Headers", uses_rust, headers()),
                ("Libraries", true, libraries()),
                ("Display", false, display()),
            ]);
        }
        findings.push(("Graphics", false, graphics()));
        findings.extend(
            self.project
                .as_deref()
                .map(|path| ("Project", true, project_health(path))),
        );
        for (subject, needed, finding) in &findings {
            let (mark, text) = match finding {
                Ok(text) => ("ok", text),
                Err(text) => (if *needed { "error" } else { "warning" }, text),
            };
            terminal::print(format_args!("{mark:<8} {subject:<10} {text}"))?;
        }
        Ok(super::status(
            findings
                .iter()
                .all(|(_, needed, finding)| !needed || finding.is_ok()),
        ))
    }
}

fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program)
        .args(arguments)
        .current_dir(game::neutral_folder())
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn player() -> Finding {
    game::stock_player()
        .map(|file| file.display().to_string())
        .map_err(|problem| problem.message)
}

fn bundled_extensions() -> Finding {
    let options = crate::extensions::options(false).map_err(|problem| problem.message)?;
    let unbuilt = workshop::unbuilt_bundled(&Folders {
        home: options.home,
        installed: options.installed,
        bundled: options.bundled,
        ..Folders::default()
    });
    match unbuilt.is_empty() {
        true => Ok("those that come with Dunlin are built".into()),
        false => Err(format!(
            "not built yet: {}; run `dunlin plugin build PROJECT` once, on any project",
            unbuilt.join(", ")
        )),
    }
}

fn rust() -> Finding {
    const OLDEST: &str = env!("CARGO_PKG_RUST_VERSION");
    let found = output("rustc", &["--version"]).filter(|_| game::can_build());
    let found = found.ok_or("cargo is missing, which game crates and extensions need; install Rust from https://rustup.rs")?;
    let numbers = |version: &str| {
        version
            .split('.')
            .take(2)
            .map(|part| part.parse().unwrap_or(0))
            .collect::<Vec<u32>>()
    };
    match numbers(found.split(' ').nth(1).unwrap_or_default()) < numbers(OLDEST) {
        true => Err(format!(
            "{found} is older than {OLDEST}; run `rustup update`"
        )),
        false => Ok(found),
    }
}

fn all_installed(missing: &[&str]) -> Finding {
    match missing {
        [] => Ok("all installed".into()),
        _ => Err(format!(
            "some are missing; on Debian or Ubuntu, run `sudo apt install {}`",
            missing.join(" ")
        )),
    }
}

fn headers() -> Finding {
    let tools = [("cc", "build-essential"), ("pkg-config", "pkg-config")]
        .into_iter()
        .filter(|(tool, _)| output(tool, &["--version"]).is_none());
    let headers = TO_BUILD
        .into_iter()
        .filter(|(name, _)| output("pkg-config", &["--exists", name]).is_none());
    all_installed(
        &tools
            .chain(headers)
            .map(|(_, package)| package)
            .collect::<Vec<_>>(),
    )
}

fn libraries() -> Finding {
    let Some(known) = ["ldconfig", "/sbin/ldconfig"]
        .iter()
        .find_map(|tool| output(tool, &["-p"]))
    else {
        return Ok("not checked, since there is no ldconfig".into());
    };
    all_installed(
        &TO_RUN
            .iter()
            .filter(|(file, _)| !known.contains(file))
            .map(|(_, package)| *package)
            .collect::<Vec<_>>(),
    )
}

fn display() -> Finding {
    let set = |name: &&str| {
        Some(format!(
            "{name}={}",
            env::var(name).ok().filter(|value| !value.is_empty())?
        ))
    };
    let remedy = "neither DISPLAY nor WAYLAND_DISPLAY is set, so no window can open; exec, check, export and --headless need none";
    ["WAYLAND_DISPLAY", "DISPLAY"]
        .iter()
        .find_map(set)
        .ok_or_else(|| remedy.into())
}

fn graphics() -> Finding {
    let backends = WgpuSettings::default().backends.unwrap_or(Backends::all());
    let adapters = block_on(wgpu::Instance::default().enumerate_adapters(backends));
    let described: Vec<_> = adapters
        .iter()
        .map(wgpu::Adapter::get_info)
        .map(|about| format!("{} ({})", about.name, about.backend))
        .collect();
    match described.is_empty() {
        true => Err("no GPU was found; install your graphics card's driver, or mesa-vulkan-drivers, which can also draw in software".into()),
        false => Ok(described.join(", ")),
    }
}

fn project_health(path: &Path) -> Finding {
    let mut session = Session::open(path).map_err(|problem| problem.to_string())?;
    let lock_file =
        fs::read_to_string(session.project().root().join("Cargo.lock")).unwrap_or_default();
    let engine = lock_file
        .split_once("name = \"dunlin_player\"")
        .and_then(|(_, rest)| rest.split('"').nth(1));
    if let Some(engine) = engine.filter(|engine| *engine != env!("CARGO_PKG_VERSION")) {
        return Err(format!(
            "the game uses Dunlin {engine}, and this is {}; update dunlin_player in its Cargo.toml",
            env!("CARGO_PKG_VERSION")
        ));
    }
    match session
        .check()
        .iter()
        .filter(|problem| problem.is_error())
        .count()
    {
        0 if game::needs_build(session.project()) => {
            Ok("no errors; its crate is yet to be built".into())
        }
        0 => Ok("no errors".into()),
        errors => Err(format!(
            "{}; `dunlin check` lists them",
            counted(errors, "error")
        )),
    }
}
