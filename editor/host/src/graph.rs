//! Decides which extensions can load, and in what order. Nothing here touches a file.

use std::collections::{HashMap, VecDeque};

use petgraph::{algo::kosaraju_scc, graphmap::DiGraphMap};

use crate::{Dependency, Manifest, Need};

/// An extension that was found.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<'a> {
    /// Its id.
    pub id: &'a str,
    /// Where it was found, for messages.
    pub place: &'a str,
    /// Its manifest, or why it is out of the running already, as in "is disabled".
    pub manifest: Result<&'a Manifest, &'a str>,
}

/// Which candidates load. Each is known by its index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// Those that can load, each after its dependencies.
    pub order: Vec<usize>,
    /// For each candidate, the dependencies that it matches.
    pub dependencies: Vec<Vec<(usize, Need)>>,
    /// For each candidate that was in the running, why it cannot load.
    pub errors: Vec<Option<String>>,
}

/// Checks the whole graph for an editor with the given fingerprint.
pub fn resolve(candidates: &[Candidate], fingerprint: &str) -> Plan {
    let mut by_id = HashMap::<&str, Vec<usize>>::new();
    for (index, candidate) in candidates.iter().enumerate() {
        by_id.entry(candidate.id).or_default().push(index);
    }
    let mut plan = Plan::default();
    for candidate in candidates {
        let checked = match candidate.manifest {
            Ok(manifest) => link(manifest, candidates, &by_id, fingerprint),
            Err(_) => Ok(Vec::new()),
        };
        plan.errors.push(checked.as_ref().err().cloned());
        plan.dependencies.push(checked.unwrap_or_default());
    }

    let mut graph = DiGraphMap::<usize, ()>::new();
    for (index, dependencies) in plan.dependencies.iter().enumerate() {
        graph.add_node(index);
        for (dependency, _) in dependencies {
            graph.add_edge(index, *dependency, ());
        }
    }
    // Components come out with dependencies first, so each is settled before its dependents.
    let mut depth = vec![0_usize; candidates.len()];
    for component in kosaraju_scc(&graph) {
        for index in component.iter().copied() {
            if component.len() > 1 || graph.contains_edge(index, index) {
                let path = cycle(&graph, index).into_iter().map(|i| candidates[i].id);
                let path = path.collect::<Vec<_>>().join(" → ");
                plan.errors[index] = Some(format!("its dependencies form a cycle: {path}"));
                continue;
            }
            let mut matched = std::mem::take(&mut plan.dependencies[index]);
            let failed = |other: usize| plan.errors[other].is_some();
            let blocker = matched
                .iter()
                .find(|(other, need)| *need == Need::Required && failed(*other))
                .map(|(other, _)| stopped_by(candidates[*other].id));
            matched.retain(|(other, _)| !failed(*other));
            let deepest = matched.iter().map(|(other, _)| depth[*other] + 1).max();
            depth[index] = deepest.unwrap_or_default();
            plan.dependencies[index] = matched;
            if blocker.is_some() {
                plan.errors[index] = blocker;
            }
        }
    }
    plan.order = (0..candidates.len())
        .filter(|&index| candidates[index].manifest.is_ok() && plan.errors[index].is_none())
        .collect();
    plan.order
        .sort_by_key(|&index| (depth[index], candidates[index].id));
    plan
}

/// Why an extension does not run when the one that it needs does not.
pub(crate) fn stopped_by(dependency: &str) -> String {
    format!("it depends on {dependency}, which is not running")
}

/// Checks one manifest, and finds the candidates that it depends on.
fn link(
    manifest: &Manifest,
    candidates: &[Candidate],
    by_id: &HashMap<&str, Vec<usize>>,
    fingerprint: &str,
) -> Result<Vec<(usize, Need)>, String> {
    let named = |id: &str| by_id.get(id).map_or(&[][..], Vec::as_slice);
    let twins = named(&manifest.id).iter().map(|&index| &candidates[index]);
    let twins = twins.filter(|twin| twin.manifest.is_ok());
    let places: Vec<_> = twins.map(|twin| twin.place).collect();
    if places.len() > 1 {
        let (id, places) = (&manifest.id, places.join(" and "));
        return Err(format!("duplicate id: {id} is claimed by {places}"));
    }
    manifest.fits(fingerprint)?;
    let mut matched = Vec::new();
    for dependency in &manifest.dependencies {
        match provider(dependency, named(&dependency.id), candidates) {
            Ok(index) => matched.push((index, dependency.kind)),
            Err(_) if dependency.kind == Need::Optional => {}
            Err(reason) => {
                let Dependency { id, version, .. } = dependency;
                return Err(format!("it depends on {id} {version}, which {reason}"));
            }
        }
    }
    Ok(matched)
}

/// Which of the candidates that have a dependency's id provides it, or why none does.
fn provider(
    dependency: &Dependency,
    named: &[usize],
    candidates: &[Candidate],
) -> Result<usize, String> {
    let index = named
        .iter()
        .min_by_key(|&&index| candidates[index].manifest.is_err());
    let index = *index.ok_or("is missing")?;
    let manifest = candidates[index].manifest?;
    let (compat, version) = (manifest.compat_version(), &manifest.version);
    if dependency.version.accepts(compat, version) {
        Ok(index)
    } else {
        Err(format!(
            "is here as version {version}, compatible back to {compat}"
        ))
    }
}

/// The shortest way from `start` back to itself, with `start` at both ends.
fn cycle(graph: &DiGraphMap<usize, ()>, start: usize) -> Vec<usize> {
    let mut came_from = HashMap::new();
    let mut queue = VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        for next in graph.neighbors(node) {
            came_from.entry(next).or_insert_with(|| {
                queue.push_back(next);
                node
            });
        }
    }
    let back = |node: &usize| came_from.get(node).copied().filter(|&node| node != start);
    let mut path: Vec<_> = std::iter::successors(Some(start), back).collect();
    path.push(start);
    path.reverse();
    path
}
