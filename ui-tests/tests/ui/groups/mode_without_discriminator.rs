use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(if_mode("Http", required))]
    path: Option<String>,
}

fn main() {}
