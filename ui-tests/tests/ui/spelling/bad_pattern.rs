use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(pattern = "[a-z")]
    name: String,
}

fn main() {}
