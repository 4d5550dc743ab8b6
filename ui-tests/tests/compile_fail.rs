//! After changing a message, run with `TRYBUILD=overwrite` and read the difference.

#[test]
fn each_mistake_is_explained() {
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}
