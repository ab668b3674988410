//! What extensions' validators find.

use dunlin_data::{AssetKind, AssetPath, Diagnostic, Place};
use dunlin_host::{
    Origin,
    message::{Finding, Level},
};

use crate::Session;

impl Session {
    /// Whether checking the project runs code of its own.
    pub(crate) fn has_own_validators(&self) -> bool {
        let mut running = self.extensions().running();
        running
            .any(|entry| entry.origin() == Origin::Project && !entry.added().validators.is_empty())
    }

    /// Runs every validator on a scene.
    pub fn validate(&mut self, scene: &AssetPath) -> Vec<Diagnostic> {
        if scene.kind() != AssetKind::Scene {
            return Vec::new();
        }
        let mut found = Vec::new();
        for (id, findings) in self.with_extensions(|driver| driver.validate(scene.as_str())) {
            match findings {
                Ok(findings) => {
                    found.extend(findings.into_iter().map(|finding| locate(&id, finding)))
                }
                Err(error) => found.push(Diagnostic::error(
                    "extension_failed",
                    format!("a validator of {id} failed: {error}"),
                )),
            }
        }
        found
            .into_iter()
            .map(|problem| problem.in_asset(scene))
            .collect()
    }
}

fn locate(id: &str, finding: Finding) -> Diagnostic {
    let message = format!("{} ({id})", finding.message);
    let problem = match finding.severity {
        Level::Error => Diagnostic::error("validator", message),
        _ => Diagnostic::warning("validator", message),
    };
    let component = Some(finding.component).filter(|name| !name.is_empty());
    problem.on(Place {
        entity: finding.entity.parse().ok(),
        key: component.as_ref().map(|_| "components".into()),
        component: component.map(Into::into),
        field: finding.field.parse().unwrap_or_default(),
    })
}
