//! The scheme and the webhook, beside only parsing their input. A size counts routes.

use divan::{Bencher, black_box};
use kube::core::admission::AdmissionReview;
use serde_json::Value;
use validation_kube::webhook::Webhook;
use validation_runtime::Operation;

use crate::gateway::{Gateway, edit, gateway, review, scheme};
use crate::time;

const SIZES: [usize; 3] = [3, 50, 5000];

/// Two groups that time the new and the old object from `$objects`.
macro_rules! request {
    ($group:ident, $objects:expr, allowed = $allowed:expr) => {
        mod $group {
            use super::*;

            mod scheme {
                use super::*;

                fn texts(size: usize) -> (String, Option<String>) {
                    let (new, old): (Value, Option<Value>) = $objects(size);
                    (new.to_string(), old.as_ref().map(Value::to_string))
                }

                #[divan::bench(args = SIZES)]
                fn parse(bencher: Bencher, size: usize) {
                    let parse = |json| black_box(serde_json::from_str::<Gateway>(json));
                    let (new, old) = texts(size);
                    time(bencher, &(), |()| {
                        let (new, old) = (parse(&new), old.as_deref().map(parse).transpose());
                        new.is_ok() && old.is_ok()
                    });
                }

                #[divan::bench(args = SIZES)]
                fn ours(bencher: Bencher, size: usize) {
                    let (scheme, operation) = (scheme(), Operation::new());
                    let kind = scheme.kinds()[0].gvk();
                    time(bencher, &texts(size), |(new, old)| {
                        let report = scheme.validate_json(kind, &operation, new, old.as_deref());
                        report.errors().is_empty() == $allowed
                    });
                }
            }

            mod webhook {
                use super::*;

                /// What any kube-rs webhook does before its first check.
                #[divan::bench(args = SIZES)]
                fn parse(bencher: Bencher, size: usize) {
                    time(bencher, review($objects(size)).as_bytes(), |body| {
                        black_box(serde_json::from_slice::<AdmissionReview<Gateway>>(body)).is_ok()
                    });
                }

                #[divan::bench(args = SIZES)]
                fn parse_to_value(bencher: Bencher, size: usize) {
                    time(bencher, review($objects(size)).as_bytes(), |body| {
                        black_box(serde_json::from_slice::<Value>(body)).is_ok()
                    });
                }

                #[divan::bench(args = SIZES)]
                fn ours(bencher: Bencher, size: usize) {
                    let webhook = Webhook::new(scheme());
                    time(bencher, review($objects(size)).as_bytes(), |body| {
                        webhook.review(body).unwrap().is_allowed() == $allowed
                    });
                }

                #[divan::bench(args = SIZES)]
                fn ours_to_json(bencher: Bencher, size: usize) {
                    let webhook = Webhook::new(scheme());
                    time(bencher, review($objects(size)).as_bytes(), |body| {
                        black_box(serde_json::to_vec(&webhook.review(body).unwrap())).is_ok()
                    });
                }
            }
        }
    };
}

request!(create, |size| (gateway(size, 80), None), allowed = true);
request!(update, edit, allowed = true);
request!(every_route_wrong, |size| (gateway(size, 0), None), allowed = false);
