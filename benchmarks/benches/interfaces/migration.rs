//! Comparing hand-written errors with those of the tags. A size counts wrong values.

use divan::{Bencher, black_box};
use validation_kube::{HandWritten, Kind, Scheme};
use validation_runtime::{Error, FieldPath, Operation, Validate};

use crate::gateway::{Gateway, gateway};
use crate::time;

/// The tags stop after this many errors. A hand-written validator goes on.
const MAX_DECLARED: usize = 1000;
const SIZES: [usize; 4] = [10, 100, 1000, 5000];

fn broken(errors: usize) -> Gateway {
    serde_json::from_str(&gateway(errors, 0).to_string()).unwrap()
}

fn by_hand(gateway: &Gateway, origin: &'static str, errors: &mut HandWritten) {
    let routes = FieldPath::from("spec.routes");
    for (index, _) in gateway.spec.routes.iter().enumerate().filter(|(_, route)| route.port < 1) {
        let error = Error::invalid(routes.index(index).child("port"), "must be positive");
        errors.covered(error.with_origin(origin));
    }
}

fn compare(bencher: Bencher, size: usize, origin: &'static str, takeover: bool) {
    let kind = Kind::custom_resource::<Gateway>()
        .hand_written(move |new, _, _, errors| by_hand(new, origin, errors));
    let scheme = Scheme::builder().register(kind.takeover(takeover)).build().unwrap();
    time(bencher, &broken(size), |it| {
        let report = scheme.validate(scheme.kinds()[0].gvk(), &Operation::new(), it, None);
        report.errors().len() >= size.min(MAX_DECLARED)
    });
}

/// Both validators, with no comparison.
#[divan::bench(args = SIZES)]
fn bare(bencher: Bencher, size: usize) {
    time(bencher, &broken(size), |it| {
        by_hand(it, "minimum", black_box(&mut HandWritten::default()));
        it.validate().is_err_and(|errors| errors.len() >= size.min(MAX_DECLARED))
    });
}

#[divan::bench(args = SIZES)]
fn all_match(bencher: Bencher, size: usize) {
    compare(bencher, size, "minimum", false);
}

#[divan::bench(args = SIZES)]
fn none_match(bencher: Bencher, size: usize) {
    compare(bencher, size, "maximum", false);
}

#[divan::bench(args = SIZES)]
fn takeover(bencher: Bencher, size: usize) {
    compare(bencher, size, "minimum", true);
}
