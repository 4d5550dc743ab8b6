use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(format = "k8s-quantity")]
    size: Size,
}

#[derive(Validate)]
#[k8s(max_length = 3)]
struct Size(String);

fn main() {}
