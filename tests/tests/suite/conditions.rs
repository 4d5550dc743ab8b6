use serde::Deserialize;
use validation_runtime::Validate;
use validation_tests::{OK, create, read, update};

#[derive(Default, Deserialize, Validate)]
#[serde(rename_all = "lowercase")]
enum Level {
    #[default]
    Low,
    High,
    Exactly(u8),
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Tls {
    enabled: bool,
    level: Level,
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Server {
    tls: Option<Tls>,
    #[k8s(optional, when(set(tls.enabled), required, max_length = 3))]
    cert: Option<String>,
    #[k8s(when(not(set(tls)), maximum = 80))]
    port: i32,
    #[k8s(each_val(when(is(tls.level, Level::Exactly, "high"), min_length = 2)))]
    ciphers: Vec<String>,
    #[k8s(when(is(port, 1, 2), when(set(cert), maximum = field(port))))]
    nested: i32,
}

#[test]
fn when_applies_tags_and_forbids_nothing() {
    assert_eq!(create::<Server>(r#"{"cert":"too long","port":81}"#), ["port: maximum"]);
    assert_eq!(create::<Server>(r#"{"tls":{"enabled":true},"port":81}"#), ["cert: Required"]);
    for (level, expected) in [(r#""low""#, 0), (r#""high""#, 1), (r#"{"exactly":1}"#, 1)] {
        assert_eq!(
            create::<Server>(&format!(r#"{{"tls":{{"level":{level}}},"ciphers":["a"]}}"#)).len(),
            expected
        );
    }
    assert_eq!(create::<Server>(r#"{"port":2,"nested":3}"#), OK);
    assert_eq!(create::<Server>(r#"{"port":2,"nested":3,"cert":""}"#), ["nested: maximum"]);
}

#[test]
fn a_condition_that_becomes_true_checks_unchanged_values() {
    let server = |level, ciphers| format!(r#"{{"tls":{{"level":{level}}},"ciphers":{ciphers}}}"#);
    let stored = server(r#""high""#, r#"["a"]"#);
    assert_eq!(
        update::<Server>(&server(r#""low""#, r#"["a"]"#), &stored),
        ["ciphers[0]: minLength"]
    );
    assert_eq!(
        update::<Server>(&stored, &server(r#"{"exactly":1}"#, r#"["b","a"]"#)),
        ["ciphers[0]: minLength"]
    );
}

#[derive(Default, Deserialize, Validate)]
#[serde(default)]
struct Modes {
    #[k8s(mode_discriminator)]
    level: Level,
    #[k8s(mode_discriminator(modality = "storage"))]
    durable: bool,
    #[k8s(if_mode("High", required), if_mode(Level::Exactly, optional))]
    key: Option<String>,
    #[k8s(if_mode(true, modality = "storage", minimum = 1))]
    size: Option<i32>,
    #[k8s(if_mode("low", "high", max_items = 1))]
    both: Vec<i32>,
}

#[test]
fn modalities_are_independent() {
    assert_eq!(
        create::<Modes>(r#"{"level":"high","size":1}"#),
        ["key: Required", "size: Forbidden"]
    );
    assert_eq!(
        create::<Modes>(r#"{"key":"","durable":true,"size":0,"both":[1,2]}"#),
        ["key: Forbidden", "size: minimum", "both: maxItems"]
    );
    assert_eq!(
        create::<Modes>(r#"{"level":{"exactly":1},"key":"","both":[1]}"#),
        ["both: Forbidden"]
    );
    assert_eq!(update::<Modes>(r#"{"size":1}"#, r#"{"size":1,"level":"high","key":""}"#), OK);
}

#[test]
fn the_detail_names_the_mode() {
    assert_eq!(
        read::<Modes>(r#"{"level":"high","size":1}"#).validate().unwrap_err().to_string(),
        "key: Required value: must be set when level is \"high\"\nsize: Forbidden: may be set only when durable is true"
    );
}

#[test]
fn a_negated_condition_ratchets_while_it_holds() {
    assert_eq!(update::<Server>(r#"{"port":81}"#, r#"{"port":81,"cert":"a"}"#), OK);
    assert_eq!(update::<Server>(r#"{"port":81,"tls":{}}"#, r#"{"port":81}"#), ["port: maximum"]);
}
