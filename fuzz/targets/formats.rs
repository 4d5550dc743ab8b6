//! Every format and typed string, on two strings that are split at the first line break.

#![no_main]

use validation_runtime::Validate;

macro_rules! formats {
    ($($format:literal)*) => {
        #[derive(Validate)]
        struct Formats<'a>(#[k8s($(format = $format),*)] &'a str);
    };
}

formats! {
    "k8s-short-name" "k8s-long-name" "k8s-long-name-caseless" "k8s-label-value" "k8s-label-key"
    "k8s-prefixed-label-key" "k8s-path-segment-name" "k8s-uuid" "k8s-extended-resource-name"
    "k8s-resource-pool-name" "k8s-resource-fully-qualified-name" "k8s-env-var-name"
    "k8s-env-var-name-relaxed" "k8s-port-name" "k8s-percent" "k8s-ip" "k8s-cidr" "ipv4" "ipv6"
    "uri" "hostname" "email" "mac" "host-port" "semver" "k8s-cron" "image-reference"
}

#[derive(Validate)]
struct Typed<'a> {
    #[k8s(format = "k8s-quantity")]
    step: &'a str,
    #[k8s(format = "k8s-quantity", monotonic, multiple_of = field(step))]
    quantity: &'a str,
    #[k8s(format = "duration", monotonic, multiple_of = "1ms")]
    duration: &'a str,
    #[k8s(format = "date", monotonic)]
    date: &'a str,
    #[k8s(format = "date-time", monotonic)]
    time: &'a str,
    #[k8s(list_type = "set", each_val(format = "byte"))]
    bytes: [&'a str; 2],
}

fn typed<'a>(text: &'a str, other: &'a str) -> Typed<'a> {
    Typed { step: other, quantity: text, duration: text, date: text, time: text, bytes: [text, other] }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (a, b) = text.split_once('\n').unwrap_or((text, "1"));
    assert!(typed(a, b).validate_update(&typed(a, b)).is_ok());
    let verdicts = [Formats(text).validate(), typed(a, b).validate_update(&typed(b, a))];
    for error in verdicts.into_iter().filter_map(Result::err).flatten() {
        let line = error.to_string();
        assert!(line.len() < 4000 && !line.contains(char::is_control), "{line:?}");
    }
});
