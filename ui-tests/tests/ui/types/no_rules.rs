use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(required)]
    extra: Option<Foreign>,
}

struct Foreign;

#[derive(Validate)]
struct Parent {
    spec: Option<Spec>,
}

fn main() {}
