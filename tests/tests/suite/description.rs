use serde::Deserialize;
use serde_json::json;
use validation_runtime::Validate;
use validation_runtime::describe::{Body, DefaultValue, Description, Literal};
use validation_tests::{fixtures, read};

const MOST: i32 = 9;

#[derive(Deserialize, Validate)]
#[serde(rename_all = "kebab-case")]
enum Tier {
    VeryHot,
}

#[derive(Deserialize, Validate)]
#[serde(rename_all = "camelCase")]
struct Node {
    #[k8s(maximum = MOST)]
    max_depth: i32,
    storage_tier: Option<Tier>,
    #[k8s(list_type = "map", list_map_key = storage_tier)]
    #[k8s(item(key(storage_tier = "VeryHot"), subfield(max_depth, maximum = field(max_depth))))]
    children: Vec<Node>,
}

#[test]
fn a_description_has_wire_names_and_refers_to_recursive_types() {
    let item = json!({"item": {"key": [["storageTier", {"string": "very-hot"}]], "tags": [
        {"subfield": {"field": "maxDepth", "tags": [{"maximum": {"field": {"path": ["maxDepth"], "or": null}}}]}},
    ]}});
    let expected = json!({"formatVersion": 2, "root": {"named": "Node"}, "definitions": {
        "Node": {"body": {"struct": [
            {"name": "maxDepth", "type": "integer", "readers": ["i32"], "tags": [{"maximum": {"literal": {"integer": 9}}}]},
            {"name": "storageTier", "type": {"optional": {"named": "Tier"}}},
            {"name": "children", "type": {"list": {"named": "Node"}}, "tags": [{"listType": "map"}, {"listMapKey": "storageTier"}, item]},
        ]}},
        "Tier": {"body": {"enum": [{"name": "very-hot", "representation": "external", "body": "unit"}]}},
    }});
    assert_eq!(serde_json::to_value(Description::of::<Node>()).unwrap(), expected);
}

#[test]
fn a_description_reads_back_and_refuses_a_later_format() {
    let description = Description::of::<(
        fixtures::unions::Unions,
        fixtures::evolution::Evolution,
        fixtures::references::References,
    )>();
    let json = serde_json::to_string(&description).unwrap();
    assert_eq!(read::<Description>(&json), description);
    let later = serde_json::from_str::<Description>(
        &json.replace(r#""formatVersion":2"#, r#""formatVersion":3"#),
    );
    assert!(later.unwrap_err().to_string().contains("format version 3"));
}

#[test]
fn types_of_one_name_get_their_own_definitions() {
    let description = Description::of::<(Node, fixtures::options::Node)>();
    assert_eq!(description.definitions.keys().collect::<Vec<_>>(), ["Node", "Node.2", "Tier"]);
}

#[test]
fn an_error_names_the_tag_that_raised_it() {
    let errors = read::<Node>(r#"{"maxDepth":10,"children":[]}"#).validate().unwrap_err();
    let Body::Struct(fields) = &Description::of::<Node>().definitions["Node"].body else {
        panic!("not a struct")
    };
    assert_eq!(errors[0].rule(), Some(fields[0].tags[0].id.0));
    assert_ne!(errors[0].rule(), Some(fields[2].tags[0].id.0));
}

#[test]
fn a_description_knows_serdes_defaults() {
    #[derive(Deserialize, Validate)]
    #[serde(default)]
    struct Spec {
        inherited: u8,
        #[serde(default)]
        own: String,
        #[serde(default = "tier")]
        called: Option<Tier>,
        empty: Vec<u8>,
        full: Vec<u8>,
    }
    impl Default for Spec {
        fn default() -> Self {
            Self {
                inherited: 3,
                own: "unused".into(),
                called: None,
                empty: Vec::new(),
                full: vec![1],
            }
        }
    }
    #[expect(clippy::unnecessary_wraps, reason = "it gives the field's type")]
    fn tier() -> Option<Tier> {
        Some(Tier::VeryHot)
    }
    let Body::Struct(fields) = &Description::of::<Spec>().definitions["Spec"].body else {
        panic!("not a struct")
    };
    let text = |text: &str| DefaultValue::Single(Literal::String(text.into()));
    let expected = [
        DefaultValue::Single(Literal::Integer(3)),
        text(""),
        text("very-hot"),
        DefaultValue::Unset,
        DefaultValue::Composite,
    ];
    assert_eq!(
        fields.iter().map(|field| field.default.0.clone()).collect::<Vec<_>>(),
        expected.map(Some)
    );
}
