//! Durations, which are stored as whole seconds and nanoseconds, and which people type as seconds.

use std::time::Duration;

use super::Type;
use crate::Value;

impl Type {
    /// Whether it is Rust's `Duration`.
    pub fn is_duration(&self) -> bool {
        matches!(self, Self::Named(path) if path == "core::time::Duration")
    }
}

/// The value of a duration of so many seconds, unless that is negative or too long.
pub fn from_seconds(seconds: f64) -> Option<Value> {
    let duration = Duration::try_from_secs_f64(seconds).ok()?;
    Some(Value::structure([
        ("secs", Value::Int(duration.as_secs().into())),
        ("nanos", Value::Int(duration.subsec_nanos().into())),
    ]))
}

/// The seconds in the resolved value of a duration.
pub fn to_seconds(value: &Value) -> Option<f64> {
    let nanos = value.field("nanos").map_or(Some(0.0), Value::as_f64)?;
    Some(value.field("secs")?.as_f64()? + nanos / 1e9)
}

/// Seconds that the whole number `secs` cannot hold.
pub(super) fn fraction(seconds: &Value) -> Option<f64> {
    seconds.as_f64().filter(|seconds| seconds.fract() > 0.0)
}

/// The usual spelling of a duration that is written as `0.4` or `(secs: 0.4)`.
pub(super) fn respelt(ty: &Type, patch: &Value) -> Option<Value> {
    ty.is_duration().then_some(())?;
    from_seconds(match patch.field("secs") {
        Some(seconds) => fraction(seconds).and(to_seconds(patch))?,
        None => patch.as_f64()?,
    })
}
