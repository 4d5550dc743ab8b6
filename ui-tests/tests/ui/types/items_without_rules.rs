use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(max_items = 3)]
    extras: Vec<Foreign>,
}

struct Foreign;

#[derive(Validate)]
struct Parent {
    spec: Option<Spec>,
}

fn main() {}
