use serde::Deserialize;
use validation_runtime::{Operation, Validate};
use validation_tests::{OK, create, read, update};

macro_rules! sources {
    ($($name:ident: ($($representation:tt)*))*) => {$(
        #[derive(Deserialize, Validate)]
        #[serde(rename_all = "camelCase", rename_all_fields = "kebab-case", $($representation)*)]
        enum $name {
            GitRepo {
                #[k8s(immutable, max_length = 1)]
                repo_url: String,
            },
            Image(Image),
        }
    )*};
}

sources!(External: () Internal: (tag = "type") Adjacent: (tag = "type", content = "with") Untagged: (untagged));

#[derive(Deserialize, Validate)]
struct Image {
    #[k8s(immutable, max_length = 1)]
    tag: String,
}

#[test]
fn paths_follow_each_enum_representation() {
    assert_eq!(
        create::<External>(r#"{"gitRepo":{"repo-url":"ab"}}"#),
        ["gitRepo.repo-url: maxLength"]
    );
    assert_eq!(create::<External>(r#"{"image":{"tag":"ab"}}"#), ["image.tag: maxLength"]);
    assert_eq!(
        create::<Internal>(r#"{"type":"gitRepo","repo-url":"ab"}"#),
        ["repo-url: maxLength"]
    );
    assert_eq!(create::<Internal>(r#"{"type":"image","tag":"ab"}"#), ["tag: maxLength"]);
    assert_eq!(
        create::<Adjacent>(r#"{"type":"gitRepo","with":{"repo-url":"ab"}}"#),
        ["with.repo-url: maxLength"]
    );
    assert_eq!(create::<Untagged>(r#"{"tag":"ab"}"#), ["tag: maxLength"]);
}

#[test]
fn another_variant_is_no_counterpart() {
    assert_eq!(update::<Untagged>(r#"{"tag":"a"}"#, r#"{"tag":"b"}"#), ["tag: immutable"]);
    assert_eq!(update::<Untagged>(r#"{"tag":"a"}"#, r#"{"repo-url":"b"}"#), OK);
    assert_eq!(
        update::<Untagged>(r#"{"tag":"ab"}"#, r#"{"repo-url":"ab"}"#),
        ["repo-url: maxLength"]
    );
}

#[derive(Deserialize, Validate)]
enum Plan {
    Free,
    #[k8s(if_disabled("Trials", enum_exclude))]
    Trial(#[k8s(maximum = 30)] u8),
    #[k8s(max_length = 1)]
    Coupon(String),
    Range(u8, #[k8s(minimum = field(0))] u8),
    #[k8s(subfield(seats, minimum = 1))]
    Team {
        seats: u8,
        #[k8s(maximum = field(seats))]
        admins: u8,
    },
    #[serde(other)]
    #[k8s(enum_exclude)]
    Unknown,
}

#[test]
fn variants_take_tags() {
    assert_eq!(create::<Plan>(r#"{"Coupon":"ab"}"#), ["Coupon: maxLength"]);
    assert_eq!(create::<Plan>(r#"{"Range":[2,1]}"#), ["Range[1]: minimum"]);
    assert_eq!(
        create::<Plan>(r#"{"Team":{"seats":0,"admins":1}}"#),
        ["Team.seats: minimum", "Team.admins: maximum"]
    );
}

#[test]
fn an_excluded_variant_is_refused_unless_it_is_stored() {
    assert_eq!(create::<Plan>(r#"{"Trial":31}"#), [": NotSupported", "Trial: maximum"]);
    assert_eq!(update::<Plan>(r#"{"Trial":1}"#, r#"{"Trial":2}"#), OK);
    assert_eq!(update::<Plan>(r#""Free""#, r#"{"Trial":2}"#), [": NotSupported"]);
    assert!(
        read::<Plan>(r#"{"Trial":1}"#)
            .validate_with(None, &Operation::new().enable("Trials"))
            .errors()
            .is_empty()
    );
    assert_eq!(
        read::<Plan>(r#""Gold""#).validate().unwrap_err().to_string(),
        r#"Unsupported value: supported values: "Free", "Trial", "Coupon", "Range", "Team""#
    );
}

#[test]
fn serdes_keys_shape_paths_or_do_no_harm() {
    #[derive(Default)]
    struct NoRules;
    #[derive(Deserialize, Validate)]
    #[serde(transparent)]
    struct Port {
        #[k8s(minimum = 1)]
        number: u16,
        #[serde(skip)]
        _cache: NoRules,
    }
    #[derive(Deserialize, Validate)]
    #[serde(rename_all = "SCREAMING_SNAKE_CASE", expecting = "a spec", bound = "", crate = "serde")]
    struct Spec {
        #[serde(
            rename(serialize = "out", deserialize = "in"),
            alias = "other",
            skip_serializing_if = "Option::is_none"
        )]
        renamed: Option<Port>,
        #[serde(deserialize_with = "Port::deserialize")]
        r#type: Port,
        #[serde(flatten)]
        image: Image,
        #[serde(skip)]
        _cache: NoRules,
    }
    assert_eq!(
        create::<Spec>(r#"{"in":0,"TYPE":0,"tag":"ab"}"#),
        ["in: minimum", "TYPE: minimum", "tag: maxLength"]
    );
}
