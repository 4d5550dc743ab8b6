use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(list_map_key = name)]
    users: Vec<User>,
}

#[derive(Validate)]
struct User {
    name: String,
    age: i32,
}

fn main() {}
