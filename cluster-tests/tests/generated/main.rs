//! Types that nobody chose, written by `build/`, against the whole in-process verdict.
//!
//! `scripts/apiserver.sh cargo test -p cluster-tests --test generated -- --ignored --nocapture`

// Which types are used depends on the seed.
#![allow(dead_code, unused_imports)]

mod parts;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::num::{NonZeroI32, NonZeroU8};

use cluster_tests::{NEWEST, Resource, Tally, compare, invent, minor};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, Time};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::CustomResource;
use parts::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use validation_kube::export::Obstacle;
use validation_runtime::Validate;

include!(concat!(env!("OUT_DIR"), "/kinds.rs"));

const WRITES: usize = 200;
/// Each kind spends most of its time waiting for the API server.
const AT_ONCE: usize = 4;

/// `None` if its rules contradict each other.
fn try_kind(mut resource: Resource, menu: &str) -> Option<Tally> {
    resource.menu = Some(serde_json::from_str(menu).unwrap());
    let seeds = Some(invent(&resource)).filter(|seeds| !seeds.is_empty())?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    Some(runtime.block_on(compare(&resource, &seeds, WRITES)))
}

#[test]
#[ignore = "needs an API server"]
fn one_verdict_on_generated_types() {
    println!("the types are in {}/kinds.rs", env!("OUT_DIR"));
    let (mut kinds, mut outcomes) = (kinds().into_iter().peekable(), Vec::new());
    while kinds.peek().is_some() {
        let start = |(resource, menu, is_bounded)| {
            (std::thread::spawn(move || try_kind(resource, menu)), is_bounded)
        };
        let running = Vec::from_iter(kinds.by_ref().take(AT_ONCE).map(start));
        outcomes.extend(running.into_iter().map(|(kind, is_bounded)| (kind.join(), is_bounded)));
    }
    let tried = Vec::from_iter(
        outcomes
            .iter()
            .filter_map(|(it, is_bounded)| Some((it.as_ref().ok()?.as_ref()?, *is_bounded))),
    );
    let bounded = || tried.iter().filter(|it| it.1).map(|it| it.0);
    let missed = |counts: &dyn Fn(Obstacle) -> bool| -> usize {
        bounded().flat_map(|it| &it.missed).filter(|(why, _)| counts(why.1)).map(|it| it.1).sum()
    };
    let invalid = bounded().map(|it| it.invalid).sum::<usize>();
    let (custom, converted) =
        (missed(&|it| it == Obstacle::Rust), missed(&|it| it == Obstacle::Converted));
    let others = missed(&|_| true) - custom - converted;
    println!(
        "of {invalid} invalid writes to {} bounded kinds, the CRD took {custom} for `custom`, \
         {converted} for values that serde converts, and {others} others",
        bounded().count()
    );
    assert!(outcomes.iter().all(|it| it.0.is_ok()), "a kind failed");
    assert!(tried.len() * 4 >= outcomes.len() * 3, "too many kinds have no valid object");
    assert!(minor() < NEWEST || others * 100 <= invalid - custom - converted);
}
