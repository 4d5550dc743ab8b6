use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(minimum = 300, maximum = u8::MAX)]
    size: i32,
}

fn main() {}
