use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(if_int(minimum = 1))]
    port: i32,
}

fn main() {}
