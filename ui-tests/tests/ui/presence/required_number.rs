use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(required, minimum = 0)]
    replicas: i32,
}

fn main() {}
