use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(update(no_add_item))]
    names: Vec<String>,
}

fn main() {}
