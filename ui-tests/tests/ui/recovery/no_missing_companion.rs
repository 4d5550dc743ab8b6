use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(list_type = "map", list_map_keyy = name, each_val(immutable))]
    disks: Vec<Disk>,
    #[k8s(mode_discriminater)]
    mode: Mode,
    #[k8s(if_mode("Http", required))]
    path: Option<String>,
}

#[derive(Validate)]
enum Mode {
    Http,
    Tcp,
}

#[derive(Validate)]
struct Disk {
    #[k8s(immutable)]
    name: String,
}

#[derive(Validate)]
struct Parent {
    spec: Option<Spec>,
}

fn main() {}
