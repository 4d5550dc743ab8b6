use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(each_val(union_member))]
    names: Vec<String>,
    #[k8s(enum_exclude)]
    mode: Mode,
    #[k8s(warn(opaque))]
    user: User,
}

#[derive(Validate)]
struct User {
    name: String,
    age: i32,
}

#[derive(Validate)]
enum Mode {
    Http,
    Tcp,
}

fn main() {}
