use std::process::Command;

use crate::{OPERATOR, database, operator};

#[test]
fn a_reader_that_leaves_early_changes_no_exit_status() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    save("invalid.json", &database("a", 12).to_string());
    save("rules.json", &operator(&["rules", "-o", "json"], "").stdout);
    let cases = [
        ("check invalid.json", 1),
        ("check missing.json", 2),
        ("audit invalid.json", 1),
        ("audit missing.json", 2),
        ("diff rules.json", 0),
        ("rules", 0),
        ("crd", 0),
        ("policy", 0),
        ("webhook-config", 0),
        ("webhook-manifests", 0),
    ];
    for (arguments, code) in cases {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = Command::new(OPERATOR);
        command.args(arguments.split(' ')).current_dir(&folder);
        let status = command.stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert_eq!(status.code(), Some(code), "{arguments}");
    }
}
