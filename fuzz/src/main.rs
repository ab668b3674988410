//! libFuzzer on the target that `DUNLIN_FUZZ_TARGET` names. `scripts/fuzz` builds and runs it.

#![no_main]

use dunlin_fuzz::Target;

libfuzzer_sys::fuzz_target!(
    init: Target::chosen().sow(),
    |input: &[u8]| (Target::chosen().run)(input)
);
