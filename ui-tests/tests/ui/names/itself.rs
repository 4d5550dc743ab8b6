use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(minimum = field(replicas))]
    replicas: i32,
}

fn main() {}
