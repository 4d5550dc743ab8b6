use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(minimum = 5, maximum = 1)]
    replicas: i32,
    #[k8s(min_length = 5, max_length = 1)]
    name: String,
    #[k8s(multiple_of = 0)]
    step: i32,
}

fn main() {}
