use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    extra: Foreign,
}

struct Foreign;

#[derive(Validate)]
struct Parent {
    spec: Option<Spec>,
}

fn main() {}
