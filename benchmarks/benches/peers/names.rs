//! Names, labels and three keyed lists.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::{HashSet, HashSetExt};
use regex::Regex;
use validator::{Validate as _, ValidationError};

static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$").unwrap());
static LABEL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^[A-Za-z0-9]([-_.A-Za-z0-9]*[A-Za-z0-9])?$").unwrap());

#[derive(Clone, PartialEq, garde::Validate, validation_runtime::Validate, validator::Validate)]
struct Service {
    #[k8s(format = "k8s-short-name")]
    #[garde(pattern(NAME), length(max = 63))]
    #[validate(regex(path = *NAME), length(max = 63))]
    name: String,
    #[k8s(each_key(format = "k8s-label-key"), each_val(format = "k8s-label-value"))]
    #[garde(custom(|labels, _| for_garde(are_labels(labels))))]
    #[validate(custom(function = check_labels))]
    labels: BTreeMap<String, String>,
    #[k8s(list_type = "map", list_map_key = name)]
    #[garde(dive, custom(|list: &Vec<Entry>, _| for_garde(is_unique(list))))]
    #[validate(nested, custom(function = check_unique))]
    ports: Vec<Entry>,
    #[k8s(list_type = "map", list_map_key = name)]
    #[garde(dive, custom(|list: &Vec<Entry>, _| for_garde(is_unique(list))))]
    #[validate(nested, custom(function = check_unique))]
    users: Vec<Entry>,
    #[k8s(list_type = "map", list_map_key = name)]
    #[garde(dive, custom(|list: &Vec<Entry>, _| for_garde(is_unique(list))))]
    #[validate(nested, custom(function = check_unique))]
    volumes: Vec<Entry>,
}

#[derive(
    Clone,
    PartialEq,
    garde::Validate,
    serde::Serialize,
    validation_runtime::Validate,
    validator::Validate,
)]
struct Entry {
    #[k8s(format = "k8s-short-name")]
    #[garde(pattern(NAME), length(max = 63))]
    #[validate(regex(path = *NAME), length(max = 63))]
    name: String,
    #[k8s(minimum = 1, maximum = 65_535)]
    #[garde(range(min = 1, max = 65_535))]
    #[validate(range(min = 1, max = 65_535))]
    number: i32,
    #[k8s(max_length = 128)]
    #[garde(length(chars, max = 128))]
    #[validate(length(max = 128))]
    note: Option<String>,
}

fn is_unique(list: &[Entry]) -> bool {
    let mut seen = HashSet::with_capacity(list.len());
    list.iter().all(|entry| seen.insert(entry.name.as_str()))
}

fn are_labels(labels: &BTreeMap<String, String>) -> bool {
    labels.iter().all(|(key, value)| {
        [key, value].iter().all(|text| text.len() <= 63 && LABEL.is_match(text))
    })
}

fn for_garde(valid: bool) -> garde::Result {
    if valid { Ok(()) } else { Err(garde::Error::new("invalid")) }
}

fn check_unique(list: &[Entry]) -> Result<(), ValidationError> {
    if is_unique(list) { Ok(()) } else { Err(ValidationError::new("unique")) }
}

fn check_labels(labels: &BTreeMap<String, String>) -> Result<(), ValidationError> {
    if are_labels(labels) { Ok(()) } else { Err(ValidationError::new("labels")) }
}

fn check(service: &Service) -> bool {
    fn is_word(text: &str, edge: fn(&u8) -> bool, inner: &[u8]) -> bool {
        let bytes = text.as_bytes();
        bytes.len() <= 63
            && bytes.first().is_some_and(edge)
            && bytes.last().is_some_and(edge)
            && bytes.iter().all(|byte| edge(byte) || inner.contains(byte))
    }
    let is_name =
        |text: &str| is_word(text, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit(), b"-");
    let is_label = |text: &str| is_word(text, u8::is_ascii_alphanumeric, b"-_.");
    let is_entry = |entry: &Entry| {
        is_name(&entry.name)
            && (1..=65_535).contains(&entry.number)
            && entry
                .note
                .as_ref()
                .is_none_or(|note| note.len() <= 128 || note.chars().count() <= 128)
    };
    is_name(&service.name)
        && service.labels.iter().all(|(key, value)| is_label(key) && is_label(value))
        && [&service.ports, &service.users, &service.volumes]
            .iter()
            .all(|list| is_unique(list) && list.iter().all(is_entry))
}

fn service(items: usize) -> Service {
    let list = |kind: &str| {
        let entry = |index| Entry {
            name: format!("{kind}-{index}"),
            number: 8080,
            note: (index % 2 == 0).then(|| "added by the operator".into()),
        };
        (0..items / 3).map(entry).collect()
    };
    let labels =
        [("app", "shop"), ("tier", "frontend"), ("release", "v1.2.3"), ("team", "payments")];
    let labels = labels.map(|(key, value)| (key.to_owned(), value.to_owned())).into();
    Service {
        name: "storefront".into(),
        labels,
        ports: list("port"),
        users: list("user"),
        volumes: list("volume"),
    }
}

/// One error in each item: a bad name or a bad number, in turn.
fn broken(items: usize) -> Service {
    let mut service = service(items);
    for (index, entry) in
        service.ports.iter_mut().chain(&mut service.users).chain(&mut service.volumes).enumerate()
    {
        if index % 2 == 0 { entry.name.push_str("_x") } else { entry.number = 0 }
    }
    service
}

crate::race!(create, [24, 6000], service, valid = true, check);
crate::race!(errors, [24], broken, valid = false);

mod update {
    use divan::Bencher;
    use validation_runtime::Validate;

    use super::{Service, service};
    use crate::time;

    const SIZES: [usize; 4] = [24, 600, 6000, 60_000];

    fn update(bencher: Bencher, size: usize, change: fn(&mut Service)) {
        let (old, mut new) = (service(size), service(size));
        change(&mut new);
        time(bencher, &(new, old), true, |(new, old)| new.validate_update(old).is_ok());
    }

    #[divan::bench(args = SIZES)]
    fn equals(bencher: Bencher, size: usize) {
        time(bencher, &(service(size), service(size)), true, |(new, old)| new == old);
    }

    #[divan::bench(args = SIZES)]
    fn edit(bencher: Bencher, size: usize) {
        update(bencher, size, |service| {
            let middle = service.users.len() / 2;
            service.users[middle].number += 1;
        });
    }

    #[divan::bench(args = SIZES)]
    fn append(bencher: Bencher, size: usize) {
        update(bencher, size, |service| service.users.push(service.ports[0].clone()));
    }

    #[divan::bench(args = SIZES)]
    fn reverse(bencher: Bencher, size: usize) {
        update(bencher, size, |service| service.users.reverse());
    }
}
