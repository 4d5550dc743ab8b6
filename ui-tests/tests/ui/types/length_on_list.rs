use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(max_length = 1)]
    names: Vec<String>,
}

fn main() {}
