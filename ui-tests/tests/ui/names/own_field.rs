use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(maximum = field(max_replica))]
    replicas: i32,
    max_replicas: i32,
}

fn main() {}
