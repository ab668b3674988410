//! A resolver that is too plain to be wrong: it copies whole prefabs, and knows only the test's two components.

use std::collections::BTreeMap;

use dunlin_data::{AssetPath, Guid, Layer, Value, resolve::Library};
use serde_json::{Value as Json, json};

/// What is set, by the path of each number or reference.
type Fields = BTreeMap<String, Json>;

#[derive(Clone, Default)]
struct Flat {
    name: String,
    parent: Option<String>,
    disabled: bool,
    /// The assigned property, and what is set over it.
    components: BTreeMap<String, (Option<Guid>, Fields)>,
}

fn flatten(prefix: &str, patch: &Value, into: &mut Fields) {
    match patch.fields() {
        Some(fields) => fields
            .iter()
            .for_each(|(name, value)| flatten(&format!("{prefix}/{name}"), value, into)),
        None => drop(into.insert(prefix.to_owned(), dunlin_data::json::from_value(patch))),
    }
}

fn lay(layer: &Layer, flat: &mut Flat) {
    flat.name = layer.name.as_deref().unwrap_or(&flat.name).to_owned();
    flat.disabled = layer.enabled.map_or(flat.disabled, |enabled| !enabled);
    flat.components
        .retain(|name, _| !layer.removed.iter().any(|removed| removed == name));
    for (name, property) in layer.properties.iter() {
        flat.components.entry(name.to_string()).or_default().0 = Some(property.guid());
    }
    for (name, patch) in layer.components.iter() {
        flatten(
            "",
            patch,
            &mut flat.components.entry(name.to_string()).or_default().1,
        );
    }
}

fn expand(library: &Library, path: &AssetPath) -> BTreeMap<String, Flat> {
    let mut all = BTreeMap::new();
    for (id, stored) in library.scene(path).unwrap().entities() {
        all.insert(id.to_string(), Flat::default());
        if let Some(prefab) = &stored.prefab {
            let root = library.scene(prefab).unwrap().root().unwrap().as_str();
            let outer = |inner: &str| {
                inner
                    .strip_prefix(root)
                    .map_or(format!("{id}/{inner}"), |rest| format!("{id}{rest}"))
            };
            for (inner, mut flat) in expand(library, prefab) {
                flat.parent = Some(outer(flat.parent.as_deref().unwrap_or(root)));
                for target in flat
                    .components
                    .values_mut()
                    .filter_map(|(_, fields)| fields.get_mut("/target"))
                {
                    *target = json!(target.as_str().map(outer));
                }
                all.insert(outer(&inner), flat);
            }
        }
        for (inner, layer) in stored.layers() {
            let id = inner.map_or(id.clone(), |inner| id.join(inner));
            all.get_mut(id.as_str())
                .into_iter()
                .for_each(|flat| lay(layer, flat));
        }
    }
    for (id, stored) in library.scene(path).unwrap().entities() {
        // An entity whose parent is gone from a prefab is shown under the nearest instance around that.
        let mut parent = stored.parent.as_ref().map(|parent| parent.as_str());
        while let Some(missing) = parent.filter(|parent| !all.contains_key(*parent)) {
            parent = missing.rsplit_once('/').map(|(around, _)| around);
        }
        all.get_mut(id.as_str()).unwrap().parent = parent.map(str::to_owned);
    }
    all
}

fn inherit(library: &Library, files: &[AssetPath], guid: Option<Guid>, into: &mut Fields) {
    let mut records = files.iter().filter_map(|file| library.property(file));
    if let Some(record) = records.find(|record| record.guid == guid) {
        inherit(library, files, record.parent, into);
        flatten("", &record.values, into);
    }
}

pub fn dump(library: &Library, path: &AssetPath, properties: &[AssetPath]) -> Json {
    let all = expand(library, path);
    let active = |flat: &Flat| {
        std::iter::successors(Some(flat), |flat| all.get(flat.parent.as_ref()?))
            .all(|flat| !flat.disabled)
    };
    let entity = |(id, flat): (&String, &Flat)| {
        let mut components = json!({});
        if let Some((_, set)) = flat.components.get("Armed") {
            components["Armed"] = json!({ "shots": set.get("/shots").unwrap_or(&json!(0)) });
        }
        if let Some((property, set)) = flat.components.get("Stats") {
            let mut fields = Fields::new();
            inherit(library, properties, *property, &mut fields);
            fields.extend(set.clone());
            let power = if flat.components.contains_key("Armed") {
                7
            } else {
                0
            };
            let mut stats = json!({ "power": power, "reach": [0, 0], "target": null });
            for (field, value) in fields {
                *stats
                    .pointer_mut(&field.replace("/x", "/0").replace("/y", "/1"))
                    .unwrap() = value;
            }
            components["Stats"] = stats;
        }
        json!({ "id": id, "name": flat.name, "parent": flat.parent, "components": components })
    };
    json!({ "entities": all.iter().filter(|(_, flat)| active(flat)).map(entity).collect::<Vec<_>>() })
}
