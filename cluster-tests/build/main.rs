//! Writes the custom resources of `tests/generated.rs`. Set `GENERATED_SEED` to a number for others.

mod leaves;
mod tags;
mod types;

use std::path::Path;

const KINDS: u64 = 20;

fn main() {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rerun-if-env-changed=GENERATED_SEED");
    let seed: u64 = std::env::var("GENERATED_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut modules, mut kinds) = (String::new(), String::new());
    for number in 0..KINDS {
        let is_bounded = number % 5 != 4;
        let (source, menu) = types::Writer::new(seed * KINDS + number, is_bounded).resource();
        modules += &format!("mod k{number} {{\nuse super::*;\n{source}}}\n\n");
        kinds += &format!(
            "(Resource::of::<k{number}::Sample>(\"k{number}\"), r##\"{menu}\"##, {is_bounded}),\n"
        );
    }
    let source = format!(
        "{modules}fn kinds() -> Vec<(Resource, &'static str, bool)> {{ vec![\n{kinds}] }}\n"
    );
    std::fs::write(Path::new(&std::env::var("OUT_DIR").unwrap()).join("kinds.rs"), source).unwrap();
}
