//! The same values through this crate, garde, validator and a hand-written yes-or-no check.

mod limits;
mod names;
mod wide;

use divan::{Bencher, black_box};

fn main() {
    divan::main();
}

/// Times `check`, after making sure that it gives the `expected` verdict.
fn time<T: Sync>(bencher: Bencher, value: &T, expected: bool, check: impl Fn(&T) -> bool + Sync) {
    assert_eq!(check(value), expected);
    bencher.bench(|| check(black_box(value)));
}

/// A group that times all four on `$value`, for each of `$sizes`.
macro_rules! race {
    ($group:ident, $sizes:expr, $value:expr, valid = $valid:expr $(, $by_hand:ident)?) => {
        mod $group {
            use divan::{Bencher, black_box};

            use super::*;
            use crate::time;

            #[divan::bench(args = $sizes)]
            fn ours(bencher: Bencher, size: usize) {
                time(bencher, &$value(size), $valid, |it| black_box(validation_runtime::Validate::validate(it)).is_ok());
            }

            #[divan::bench(args = $sizes)]
            fn garde(bencher: Bencher, size: usize) {
                time(bencher, &$value(size), $valid, |it| black_box(garde::Validate::validate(it)).is_ok());
            }

            #[divan::bench(args = $sizes)]
            fn validator(bencher: Bencher, size: usize) {
                time(bencher, &$value(size), $valid, |it| black_box(validator::Validate::validate(it)).is_ok());
            }

            $(
                #[divan::bench(args = $sizes)]
                fn by_hand(bencher: Bencher, size: usize) {
                    time(bencher, &$value(size), $valid, $by_hand);
                }
            )?
        }
    };
}
use race;
