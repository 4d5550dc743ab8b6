use validation_runtime::Validate;

#[derive(Validate)]
#[serde(rename_all = "camelCase")]
#[k8s(cel(rule = "self.max_users > 0"))]
#[k8s(cel(rule = "has(oldSelf.owner.nmae)"))]
#[k8s(cel(rule = "self.users.filter(u, u.name != '').all(u, u.homeDir != '')"))]
#[k8s(cel(rule = "self.region != ''"))]
struct Spec {
    max_users: i32,
    #[k8s(subfield(name, cel(rule = "self.length > 0")))]
    owner: Option<User>,
    #[k8s(each_val(cel(rule = "self.names != ''")))]
    users: Vec<User>,
    #[serde(flatten)]
    place: Place,
}

#[derive(Validate)]
#[serde(rename_all = "kebab-case")]
struct User {
    name: String,
    home_dir: String,
}

#[derive(Validate)]
#[serde(tag = "type")]
enum Place {
    Cloud { regions: Vec<String> },
    Local,
}

fn main() {}
