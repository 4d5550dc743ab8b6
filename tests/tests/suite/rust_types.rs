use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use serde::Deserialize;
use validation_runtime::{Validate, validate_as};
use validation_tests::{OK, brief, create, update};

#[derive(Clone, Default, Deserialize, Validate)]
#[k8s(max_length = 1)]
pub struct Short(String);

fn long() -> Short {
    Short("long".into())
}

fn errors(value: &impl Validate) -> Vec<String> {
    brief(&value.validate().err().unwrap_or_default())
}

#[test]
fn rules_see_through_pointers_and_aliases() {
    type Name = Option<Box<str>>;
    #[derive(Validate)]
    struct Borrowed<'a> {
        #[k8s(max_length = 1)]
        text: &'a str,
        #[k8s(max_length = 1)]
        cow: Cow<'a, str>,
        #[k8s(max_length = 1)]
        alias: Name,
        slice: &'a [Short],
        shared: Rc<Arc<Short>>,
    }
    let value = Borrowed {
        text: "ab",
        cow: "ab".into(),
        alias: Some("ab".into()),
        slice: &[long()],
        shared: Rc::new(Arc::new(long())),
    };
    assert_eq!(
        errors(&value),
        ["text", "cow", "alias", "slice[0]", "shared"].map(|path| format!("{path}: maxLength"))
    );
}

#[test]
fn bounds_of_generic_types_are_inferred() {
    trait Api {
        type Spec;
    }
    struct V1;
    impl Api for V1 {
        type Spec = Short;
    }
    #[derive(Validate)]
    struct Page<T, A: Api, M, F, const N: usize> {
        #[k8s(required, list_type = "set", max_items = N)]
        items: Vec<T>,
        #[k8s(required, immutable)]
        spec: Option<A::Spec>,
        next: Option<Box<Self>>,
        array: [T; N],
        marker: PhantomData<M>,
        #[k8s(opaque, required)]
        foreign: Option<F>,
    }
    #[derive(Validate)]
    enum Either<L, R> {
        Left(L),
        Right { right: R },
    }
    let page: Page<_, V1, V1, (), 1> = Page {
        items: vec![long(), long()],
        spec: Some(long()),
        next: None,
        array: [long()],
        marker: PhantomData,
        foreign: None,
    };
    assert_eq!(
        errors(&page),
        ["items: maxItems", "spec: maxLength", "array[0]: maxLength", "foreign: Required"]
    );
    assert_eq!(
        errors(&[Either::Left(long()), Either::Right { right: long() }]),
        ["[0].Left: maxLength", "[1].Right.right: maxLength"]
    );
}

#[test]
fn tags_on_a_type_parameter_bound_it() {
    #[derive(Validate)]
    struct Range<T, S> {
        #[k8s(minimum = 0)]
        low: T,
        #[k8s(minimum = field(low))]
        high: Option<T>,
        #[k8s(required, max_length = 1)]
        unit: S,
        #[k8s(each_val(maximum = 5))]
        marks: Vec<T>,
    }
    let expected = ["low: minimum", "unit: maxLength", "marks[0]: maximum", "high: minimum"];
    assert_eq!(errors(&Range { low: -1, high: Some(-2), unit: "ab", marks: vec![6] }), expected);
    assert_eq!(
        errors(&Range { low: -1.0, high: Some(-2.0), unit: "ab".to_owned(), marks: vec![5.5] }),
        expected
    );
}

#[test]
fn newtypes_can_be_recursive() {
    #[derive(Deserialize, Validate)]
    #[k8s(max_properties = 1)]
    struct Tree(BTreeMap<String, Tree>);
    assert_eq!(create::<Tree>(r#"{"a":{"b":{"c":{},"d":{}}}}"#), ["[a][b]: maxProperties"]);
}

#[test]
fn tags_beside_opaque_still_work() {
    #[derive(Default, Deserialize, PartialEq)]
    struct Foreign(i32);
    #[derive(Default, Deserialize, Validate)]
    #[serde(default)]
    struct Spec {
        #[k8s(opaque, immutable)]
        bare: Foreign,
        #[k8s(opaque, required)]
        optional: Option<Foreign>,
        #[k8s(opaque, optional, max_items = 2, list_type = "set")]
        list: Option<Vec<Foreign>>,
        #[k8s(each_val(opaque, immutable), each_key(max_length = 1))]
        map: BTreeMap<String, Foreign>,
        #[k8s(opaque, min_length = 5)]
        known: Option<Short>,
        wrapped: Wrapped,
    }
    #[derive(Default, Deserialize, Validate)]
    struct Wrapped(#[k8s(opaque, immutable)] Foreign);
    assert_eq!(
        create::<Spec>(r#"{"list":[1,1],"map":{"ab":1},"known":"long"}"#),
        ["optional: Required", "list[1]: Duplicate", "map: maxLength", "known: minLength"]
    );
    assert_eq!(
        update::<Spec>(r#"{"map":{"a":1}}"#, r#"{"bare":1,"map":{"a":2},"wrapped":1}"#),
        ["bare: immutable", "map[a]: immutable", "wrapped: immutable"]
    );
}

#[test]
fn a_type_of_ones_own_validates_as_what_it_lends() {
    struct Stack<T>(Vec<T>);
    validate_as!([T] Stack<T> => [T], |stack| &stack.0);
    #[derive(Validate)]
    struct Machine(#[k8s(min_items = 2)] Stack<Short>);
    assert_eq!(errors(&Machine(Stack(vec![long()]))), [": minItems", "[0]: maxLength"]);
}

#[test]
fn types_can_come_from_macros() {
    macro_rules! bounded {
        ($name:ident, $field:ident: $type:ty, $least:expr, $most:literal, $($tag:meta),*) => {
            #[derive(Deserialize, Validate)]
            struct $name {
                #[k8s(minimum = $least, maximum = $most, $($tag),*)]
                $field: $type,
                #[k8s(neq = field($field))]
                other: $type,
            }
        };
    }
    bounded!(Offset, value: Option<i8>, -2, 2, required, multiple_of = 2);
    assert_eq!(
        create::<Offset>(r#"{"value":-3,"other":-3}"#),
        ["value: minimum", "value: multipleOf", "other: neq"]
    );
    assert_eq!(create::<Offset>(r#"{"value":2}"#), OK);
}

#[allow(dead_code, non_camel_case_types, unused_macros)]
mod shadowed {
    pub use validation_runtime as renamed;

    struct Option;
    struct Some;
    struct None;
    struct Result;
    struct Vec;
    struct String;
    struct Box;
    struct bool;
    struct str;
    struct usize;
    trait PartialEq {}
    macro_rules! matches {
        () => {};
    }
    macro_rules! vec {
        () => {};
    }

    #[derive(renamed::Validate)]
    #[k8s(crate = crate::rust_types::shadowed::renamed)]
    pub struct Spec {
        #[k8s(mode_discriminator)]
        pub slot: Mode,
        #[k8s(if_mode(Mode::On, tightened(maximum = 1)))]
        pub holder: u8,
    }

    #[derive(renamed::Validate)]
    #[k8s(crate = "renamed")]
    pub enum Mode {
        On,
        Some(super::Short),
    }

    #[derive(renamed::Validate)]
    pub enum Never {}

    #[derive(renamed::Validate)]
    pub struct Unit;
}

#[test]
fn a_shadowed_prelude_does_no_harm() {
    assert_eq!(
        errors(&shadowed::Spec { slot: shadowed::Mode::On, holder: 2 }),
        ["holder: maximum"]
    );
}

mod private {
    use validation_runtime::Validate;

    #[derive(Default, Validate)]
    struct Inner {
        #[k8s(required)]
        name: String,
    }

    #[derive(Default, Validate)]
    pub struct Outer {
        inner: Inner,
    }
}

#[test]
fn a_public_type_can_hold_a_private_one() {
    assert_eq!(errors(&private::Outer::default()), ["inner.name: Required"]);
}

#[test]
fn each_tag_on_a_parameter_brings_its_own_bound() {
    macro_rules! refuses {
        ($($type:ty, ($($tags:tt)*), $value:expr;)*) => {$({
            #[derive(Validate)]
            struct Holder<T> { #[k8s($($tags)*)] value: $type }
            assert_eq!(errors(&Holder { value: $value }).len(), 1, stringify!($($tags)*));
        })*};
    }
    refuses! {
        Option<T>, (minimum = 1), Some(0);
        Box<T>, (required), Box::new("");
        T, (required, minimum = 1), 0;
        T, (format = "k8s-quantity", minimum = "1Gi"), "1G";
    }
    #[derive(Validate)]
    struct Lists<A, B, K: Ord> {
        #[k8s(each_val(minimum = 1))]
        numbers: Vec<A>,
        #[k8s(each_val(required), each_key(max_length = 1))]
        names: BTreeMap<K, B>,
    }
    let lists = Lists { numbers: vec![0.5], names: [("long", "")].into() };
    assert_eq!(
        errors(&lists),
        ["numbers[0]: minimum", "names[long]: Required", "names: maxLength"]
    );
}

#[test]
fn bound_replaces_what_is_inferred() {
    struct NoRules;
    #[derive(Validate)]
    struct Reference<K>(#[k8s(required)] String, PhantomData<K>);
    #[derive(Validate)]
    #[k8s(bound = "V: Validate")]
    struct Owned<K, V> {
        owner: Reference<K>,
        value: V,
    }
    let owned = Owned { owner: Reference::<NoRules>(String::new(), PhantomData), value: long() };
    assert_eq!(errors(&owned), ["owner[0]: Required", "value: maxLength"]);
}

#[forbid(
    unused,
    nonstandard_style,
    rust_2018_idioms,
    unused_qualifications,
    clippy::all,
    clippy::pedantic
)]
mod forbidding {
    use validation_runtime::Validate;

    const MOST: u8 = 1;

    #[derive(Validate)]
    pub enum Spec {
        Lists(#[k8s(max_items = MOST, tightened(each_val(minimum = 1)))] Vec<u8>),
    }
}

#[test]
fn lints_can_be_forbidden() {
    assert_eq!(errors(&forbidding::Spec::Lists(vec![1, 2])), ["Lists: maxItems"]);
}
