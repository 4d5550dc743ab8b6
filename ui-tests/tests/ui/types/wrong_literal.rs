use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(maximum = 1.5)]
    replicas: i32,
}

fn main() {}
