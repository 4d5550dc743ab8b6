use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(minimum = 1)]
    name: String,
}

fn main() {}
