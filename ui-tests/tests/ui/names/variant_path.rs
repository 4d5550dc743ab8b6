use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    mode: Mode,
    #[k8s(when(is(mode, Mode::Htpp), required))]
    path: Option<String>,
}

#[derive(Validate)]
enum Mode {
    Http,
    Tcp,
}

fn main() {}
