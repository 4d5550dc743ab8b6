//! Formats, CEL, the scheme, the webhook and export, each beside the work that it cannot avoid.

mod cel;
mod export;
mod gateway;
mod migration;
mod pod;
mod requests;
mod values;

use divan::{Bencher, black_box};

fn main() {
    divan::main();
}

/// Times `check`, after making sure that it holds. What it allocates is freed on the clock.
fn time<T: ?Sized>(bencher: Bencher, value: &T, check: impl Fn(&T) -> bool) {
    assert!(check(value));
    bencher.bench_local(|| check(black_box(value)));
}
