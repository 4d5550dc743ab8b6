use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(mode_discriminator)]
    mode: Mode,
    #[k8s(if_mode("Htpp", required))]
    path: Option<String>,
}

#[derive(Validate)]
enum Mode {
    Http,
    Tcp,
}

fn main() {}
