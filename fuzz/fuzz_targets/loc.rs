//! Positions as people paste them. Whatever is read must print as text that reads the same.

#![no_main]

use footfall_physics::Loc;
use libfuzzer_sys::fuzz_target;

const SEEDS: [&str; 4] = [
    "Your location is: 0x7F0401AD [12.319900 -28.482000 0.005000] -0.338946 0 0 -0.940806",
    "@teleloc a9b40019 84,5 7,1 94",
    "0xA9B40019 [84, 7.1, 94] 1 0 0 0, v:2",
    "0xA9B40019 [84 \u{2212}7.1 94] 1 0 0 0 2147549185",
];

fuzz_target!(init: footfall_fuzz::seed("loc", SEEDS), |bytes: &[u8]| {
    if let Ok(Loc { position, .. }) = String::from_utf8_lossy(bytes).parse() {
        assert!(position.origin.is_finite());
        let printed = format!("{position:#}");
        let again: Loc = printed.parse().expect("what is printed can be read");
        assert_eq!(again.position.cell, position.cell);
        assert!(again.position.origin.abs_diff_eq(position.origin, 1e-5), "{printed}");
    }
});
