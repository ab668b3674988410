//! Compiles a project's extensions, and puts each library beside its manifest.

use std::{
    env::{self, consts::DLL_SUFFIX},
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use dunlin_data::{RecordFile, Value};
use serde::Deserialize;

use super::sdk;
use crate::{
    Error, Folders, Origin, Result,
    discovery::{Found, stem},
    files::{self, about},
    fingerprint,
};

/// What became of one extension.
#[derive(Debug)]
pub struct Built {
    /// Its id.
    pub id: String,
    /// Its library, or nothing if it came without source.
    pub library: Result<Option<PathBuf>>,
}

/// Whether the project has any extension of its own.
pub fn has_own(folders: &Folders) -> bool {
    !folders.project_manifests().is_empty()
}

/// Builds each of the project's extensions as the result is iterated. Compilers write to standard error.
pub fn build_all(folders: &Folders) -> impl Iterator<Item = Built> {
    let found = folders.discover().into_iter();
    found
        .filter(|found| found.origin == Origin::Project)
        .map(|found| Built {
            library: build(&folders.project, &found),
            id: found.id,
        })
}

/// The ids of the extensions that come with the editor and have no library, as after `cargo install`.
pub fn unbuilt_bundled(folders: &Folders) -> Vec<String> {
    let unbuilt = folders.discover().into_iter().filter(Found::is_unbuilt);
    unbuilt.map(|found| found.id).collect()
}

/// Builds the extensions that come with the editor and have no library, from Dunlin's `source`.
pub fn build_bundled(folders: &Folders, source: &Path) -> Vec<Built> {
    let mut scratch = None;
    let mut build = |found: &Found, package: &str| {
        if !source.join("Cargo.toml").is_file() {
            let message = format!(
                "Dunlin's source is gone from {}; install Dunlin again",
                source.display()
            );
            return Err(Error::new("not_found", message));
        }
        let scratch = match &mut scratch {
            Some(scratch) => scratch,
            empty => empty.insert(tempfile::tempdir().map_err(about(&env::temp_dir()))?),
        };
        let built = cargo(source, scratch.path(), &["--package", package])?;
        files::replace(&found.library, &fs::read(&built).map_err(about(&built))?)?;
        Ok(Some(found.library.clone()))
    };
    let unbuilt = folders.discover().into_iter().filter(Found::is_unbuilt);
    let built = unbuilt.filter_map(|found| {
        Some(Built {
            library: build(&found, &found.manifest.as_ref().ok()?.library),
            id: found.id,
        })
    });
    built.collect()
}

enum Source {
    Cargo(PathBuf),
    C(Vec<PathBuf>),
}

fn build(project: &Path, found: &Found) -> Result<Option<PathBuf>> {
    let Some(file) = &found.file else {
        return Ok(None);
    };
    if let Err(cause) = &found.manifest {
        let message = cause
            .clone()
            .in_file(file.display().to_string())
            .to_string();
        return Err(Error::new("invalid_manifest", message));
    }
    let file = std::path::absolute(file).map_err(about(file))?;
    let Some(source) = source(&file) else {
        return Ok(None);
    };
    let project = std::path::absolute(project).map_err(about(project))?;
    let sdk = sdk::unpack(&project)?;
    let scratch = project.join(".dunlin/extensions");
    fs::create_dir_all(&scratch).map_err(about(&scratch))?;
    let built = match source {
        Source::Cargo(folder) => cargo(&folder, &scratch, &[])?,
        Source::C(sources) => cc(
            &sources,
            &sdk,
            scratch.join(format!("{}{DLL_SUFFIX}", found.id)),
        )?,
    };
    files::replace(&found.library, &fs::read(&built).map_err(about(&built))?)?;
    let text = fs::read(&file).map_err(about(&file))?;
    files::replace(&file, &with_fingerprint(text)?)?;
    Ok(Some(found.library.clone()))
}

/// The source of `NAME.plugin.ron`: the folder `NAME` beside it, the file `NAME.c`, or the crate that it is in.
fn source(manifest: &Path) -> Option<Source> {
    let name = stem(manifest);
    let is_c = |file: &PathBuf| file.extension().is_some_and(|end| end == "c") && file.is_file();
    let in_crate = |folder: &Path| {
        folder
            .join("Cargo.toml")
            .is_file()
            .then(|| Source::Cargo(folder.to_owned()))
    };
    let folder = manifest.with_file_name(&name);
    let listed = fs::read_dir(&folder).into_iter().flatten().flatten();
    let single = manifest.with_file_name(format!("{name}.c"));
    let mut c: Vec<_> = listed
        .map(|entry| entry.path())
        .chain([single])
        .filter(is_c)
        .collect();
    c.sort();
    in_crate(&folder)
        .or_else(|| (!c.is_empty()).then_some(Source::C(c)))
        .or_else(|| in_crate(manifest.parent()?))
}

fn cargo(folder: &Path, scratch: &Path, flags: &[&str]) -> Result<PathBuf> {
    #[derive(Deserialize)]
    struct Artifact {
        target: Target,
        filenames: Vec<PathBuf>,
    }
    #[derive(Deserialize)]
    struct Target {
        crate_types: Vec<String>,
    }

    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--lib", "--message-format=json-render-diagnostics"]);
    cargo
        .args(flags)
        .arg("--target-dir")
        .arg(scratch.join("target"));
    let messages = run(cargo.current_dir(folder), "Rust, from https://rustup.rs")?;
    let libraries = String::from_utf8_lossy(&messages)
        .lines()
        .filter_map(|line| serde_json::from_str::<Artifact>(line).ok())
        .filter(|artifact| {
            artifact
                .target
                .crate_types
                .iter()
                .any(|kind| kind == "cdylib")
        })
        .flat_map(|artifact| artifact.filenames)
        .rfind(|file| file.to_string_lossy().ends_with(DLL_SUFFIX));
    libraries.ok_or_else(|| {
        let manifest = folder.join("Cargo.toml");
        let message = format!(
            "{} needs crate-type = [\"cdylib\"] under [lib]",
            manifest.display()
        );
        Error::new("build_failed", message)
    })
}

fn cc(sources: &[PathBuf], sdk: &Path, output: PathBuf) -> Result<PathBuf> {
    let compiler = env::var("CC").unwrap_or_default();
    let mut words = compiler.split_whitespace();
    let mut cc = Command::new(words.next().unwrap_or("cc"));
    cc.args(words).args(["-shared", "-fPIC", "-O2", "-Wall"]);
    if cfg!(target_os = "linux") {
        cc.arg("-Wl,-rpath,$ORIGIN");
    }
    cc.arg("-I").arg(sdk.join("include")).arg("-o").arg(&output);
    run(
        cc.args(sources).arg("-lm"),
        "a C compiler, or name one in CC",
    )?;
    Ok(output)
}

fn run(command: &mut Command, install: &str) -> Result<Vec<u8>> {
    let program = command.get_program().to_string_lossy().into_owned();
    let failed = |message| Err(Error::new("build_failed", message));
    match command
        .stdin(Stdio::null())
        .stderr(Stdio::inherit())
        .output()
    {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(_) => failed(format!("{program} failed; its messages are above")),
        Err(error) => failed(format!(
            "cannot start {program}: {error}; install {install}"
        )),
    }
}

/// A manifest's text with this editor's fingerprint, and every other byte as it was.
fn with_fingerprint(text: Vec<u8>) -> Result<Vec<u8>> {
    let (stored, file) = RecordFile::read(text)
        .map_err(|cause| Error::new("invalid_manifest", cause.to_string()))?;
    let mut fields = stored.fields().unwrap_or_default().to_vec();
    let place = |name: &str| fields.iter().position(|(key, _)| key == name);
    let stamp = ("fingerprint".into(), fingerprint().as_str().into());
    match (place("fingerprint"), place("library")) {
        (Some(at), _) => fields[at] = stamp,
        (None, library) => fields.insert(library.map_or(0, |at| at + 1), stamp),
    }
    let stamped = Value::structure(fields);
    Ok(file.write(&match stored.variant() {
        Some((name, _)) => Value::named(name.clone(), stamped),
        None => stamped,
    }))
}
