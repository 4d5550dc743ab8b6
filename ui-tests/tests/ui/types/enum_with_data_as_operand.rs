use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    primary: Port,
    #[k8s(neq = field(primary))]
    standby: Port,
}

#[derive(Validate)]
enum Port {
    Number(u16),
    Name(String),
}

fn main() {}
