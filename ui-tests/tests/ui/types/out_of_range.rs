use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(minimum = -1, maximum = 256)]
    percent: u8,
}

fn main() {}
