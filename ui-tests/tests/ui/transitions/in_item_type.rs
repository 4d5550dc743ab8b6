use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    disks: Option<Vec<Disk>>,
    #[k8s(list_type = "atomic")]
    accepted: Vec<Disk>,
}

#[derive(Validate)]
struct Disk {
    #[k8s(immutable)]
    name: String,
}

fn main() {}
