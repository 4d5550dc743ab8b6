use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(required = true, minimum, each_val, max_items = -1)]
    names: Vec<String>,
}

fn main() {}
