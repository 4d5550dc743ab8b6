//! The API server of `KUBECONFIG`, reached through `kubectl proxy` so that no TLS is needed here.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

pub struct Server {
    proxy: Child,
    address: String,
}

/// The field and the message of each cause for which a request was refused.
pub type Causes = Vec<(String, String)>;

impl Server {
    pub fn connect() -> Self {
        assert!(std::env::var_os("KUBECONFIG").is_some(), "run this under scripts/apiserver.sh");
        let mut command = Command::new("kubectl");
        let mut proxy = command.args(["proxy", "--port=0"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut greeting = String::new();
        BufReader::new(proxy.stdout.as_mut().unwrap()).read_line(&mut greeting).unwrap();
        Self { proxy, address: greeting.split_whitespace().last().unwrap().to_owned() }
    }

    /// `None` if that path is not served yet.
    pub fn post(&self, path: &str, body: &Value) -> Option<Causes> {
        self.request("POST", path, body)
    }

    fn request(&self, method: &str, path: &str, body: &Value) -> Option<Causes> {
        let (mut stream, body) = (TcpStream::connect(&self.address).unwrap(), body.to_string());
        let head = format!(
            "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        stream
            .write_all(format!("{method} {path} HTTP/1.0\r\n{head}\r\n\r\n{body}").as_bytes())
            .unwrap();
        let mut response = String::new();
        // The connection is reset after an answer for which the body was not read.
        _ = stream.read_to_string(&mut response);
        match response.split(' ').nth(1) {
            Some("200" | "201") => Some(Vec::new()),
            Some("404" | "503") => None,
            Some("422") => {
                let status: Value = response.split_once("\r\n\r\n").unwrap().1.parse().unwrap();
                let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
                let causes = status["details"]["causes"].as_array().unwrap().iter();
                Some(causes.map(|it| (text(&it["field"]), text(&it["message"]))).collect())
            }
            _ => panic!("{response}"),
        }
    }

    /// Makes a CRD whose objects have these properties.
    pub fn define(&self, properties: Value) -> Result<Kind<'_>, Causes> {
        let kind = format!("k{}", fastrand::u64(..));
        let schema = json!({"openAPIV3Schema": {"type": "object", "properties": properties}});
        let definition = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{kind}s.cel.example.com")},
            "spec": {
                "group": "cel.example.com",
                "scope": "Cluster",
                "names": {"kind": kind, "plural": format!("{kind}s")},
                "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
            },
        });
        let causes = self.post(DEFINITIONS, &definition).unwrap();
        if causes.is_empty() { Ok(Kind { server: self, name: kind }) } else { Err(causes) }
    }
}

/// A CRD, which is deleted with it.
pub struct Kind<'a> {
    server: &'a Server,
    name: String,
}

impl Kind<'_> {
    /// Tries to create an object, as soon as its kind is served.
    pub fn judge(&self, mut object: Value) -> Causes {
        let kind = &self.name;
        object["apiVersion"] = json!("cel.example.com/v1");
        object["kind"] = json!(kind);
        object["metadata"] = json!({"name": "a"});
        let path = format!("/apis/cel.example.com/v1/{kind}s?dryRun=All");
        let attempt = |_| {
            let causes = self.server.post(&path, &object);
            if causes.is_none() {
                std::thread::sleep(Duration::from_millis(50));
            }
            causes
        };
        (0..1000).find_map(attempt).expect("the kind is never served")
    }
}

impl Drop for Kind<'_> {
    fn drop(&mut self) {
        let path = format!("{DEFINITIONS}/{}s.cel.example.com", self.name);
        self.server.request("DELETE", &path, &json!({}));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.proxy.kill();
        _ = self.proxy.wait();
    }
}

/// The number that follows `mark` in the path of a field.
pub fn number_after(mark: &str, field: &str) -> Option<usize> {
    field.split_once(mark)?.1.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}
