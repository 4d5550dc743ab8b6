use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(min_items = 1)]
    names: Option<Vec<String>>,
}

fn main() {}
