//! Tests of the SDK. The host's tests call it through real libraries.

mod wire;
