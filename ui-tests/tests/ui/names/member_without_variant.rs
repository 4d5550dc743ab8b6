use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(union_discriminator)]
    mode: Mode,
    #[k8s(union_member)]
    https: Option<String>,
}

#[derive(Validate)]
enum Mode {
    Http,
    Tcp,
}

fn main() {}
