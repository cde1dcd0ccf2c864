//! A small editor that talks to the real server over its standard streams.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use super::Project;

pub struct Client {
    pub server: Child,
    pub capabilities: Value,
    /// What the server's requests are answered with. With `None`, they wait.
    pub answer: fn(&Value) -> Option<Value>,
    root: url::Url,
    incoming: Receiver<Value>,
    /// Notifications and requests from the server that nobody has asked for yet.
    unread: Vec<Value>,
    last_id: i64,
}

impl Client {
    pub fn start(project: &Project, capabilities: Value) -> Self {
        Self::start_with(project, "--stdio", json!({ "capabilities": capabilities }))
    }

    /// `params` are those of `initialize`, but for the root.
    pub fn start_with(project: &Project, arguments: &str, mut params: Value) -> Self {
        let mut server = project.command(arguments).stderr(Stdio::inherit()).spawn().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = mpsc::channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while stdout.read_line(&mut header).unwrap() > 0 {
                let mut body = vec![0; header["Content-Length: ".len()..].trim().parse::<usize>().unwrap() + 2];
                stdout.read_exact(&mut body).unwrap();
                sender.send(serde_json::from_slice(&body).unwrap()).ok();
                header.clear();
            }
        });
        let root = url::Url::from_directory_path(project.path("")).unwrap();
        params["rootUri"] = root.as_str().into();
        let answer = |_: &Value| Some(json!({ "success": true }));
        let mut client =
            Self { server, capabilities: Value::Null, answer, root, incoming, unread: Vec::new(), last_id: 0 };
        client.capabilities = client.request("initialize", params)["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        self.root.join(name).unwrap().into()
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_text(&message.to_string());
    }

    pub fn send_text(&mut self, body: &str) {
        let message = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.server.stdin.as_mut().unwrap().write_all(message.as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(index);
            }
            let message = self
                .incoming
                .recv_timeout(Duration::from_secs(60))
                .unwrap_or_else(|_| panic!("nothing fitted among {:?}", self.unread.last()));
            if message.get("method").is_some()
                && message.get("id").is_some()
                && let Some(result) = (self.answer)(&message)
            {
                self.send(json!({ "id": message["id"], "result": result }));
            }
            self.unread.push(message);
        }
    }

    /// The whole response, with its result or its error.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({ "id": id, "method": method, "params": params }));
        self.wait_for(|message| message["id"] == id && message.get("method").is_none())
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.call(method, params);
        assert_eq!(response.get("error"), None);
        response["result"].take()
    }

    /// A request about a document.
    pub fn ask(&mut self, method: &str, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.request(method, params)
    }

    pub fn open(&mut self, name: &str, text: &str) -> Value {
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(name), "languageId": "json", "version": 1, "text": text } }),
        );
        self.diagnostics(name, |published| published["version"] == 1)
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    pub fn edit(&mut self, name: &str, version: i64, change: Value) {
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": self.uri(name), "version": version }, "contentChanges": [change] }),
        );
    }

    pub fn change(&mut self, name: &str, version: i64, change: Value) -> Value {
        self.edit(name, version, change);
        self.diagnostics(name, |published| published["version"] == version)
    }

    /// The next diagnostics for a document whose parameters pass the test.
    pub fn diagnostics(&mut self, name: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let uri = self.uri(name);
        let is_about_it =
            |message: &Value| message["method"] == "textDocument/publishDiagnostics" && message["params"]["uri"] == uri;
        let mut message = self.wait_for(|message| is_about_it(message) && is_wanted(&message["params"]));
        self.unread.retain(|earlier| !is_about_it(earlier));
        message["params"]["diagnostics"].take()
    }

    pub fn wait_for_codes(&mut self, name: &str, expected: &[&str]) {
        self.diagnostics(name, |published| codes(&published["diagnostics"]) == expected);
    }

    pub fn actions(&mut self, name: &str, position: &Value, mut context: Value) -> Vec<Value> {
        context["diagnostics"] = json!([]);
        self.ask(
            "textDocument/codeAction",
            name,
            json!({ "range": { "start": position, "end": position }, "context": context }),
        )
        .as_array()
        .unwrap()
        .clone()
    }

    #[track_caller]
    pub fn action(&mut self, name: &str, position: &Value, title: &str) -> Value {
        let actions = self.actions(name, position, json!({}));
        actions
            .iter()
            .find(|action| action["title"].as_str().unwrap().starts_with(title))
            .unwrap_or_else(|| panic!("no {title} in {actions:?}"))
            .clone()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}

pub fn codes(diagnostics: &Value) -> Vec<&str> {
    diagnostics.as_array().unwrap().iter().map(|diagnostic| diagnostic["code"].as_str().unwrap()).collect()
}

/// In UTF-16.
pub fn position_of(text: &str, needle: &str) -> Value {
    let before = &text[..text.find(needle).unwrap()];
    json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count() })
}

/// Applies a code action to an ASCII text.
pub fn apply_edit(text: &str, action: &Value) -> String {
    let edit = &action["edit"];
    let edits =
        edit.pointer("/documentChanges/0/edits").or_else(|| edit["changes"].as_object()?.values().next()).unwrap();
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let offset = |position: &Value| {
        text.split_inclusive('\n').take(number(&position["line"])).map(str::len).sum::<usize>()
            + number(&position["character"])
    };
    let mut result = text.to_owned();
    for edit in edits.as_array().unwrap().iter().rev() {
        result.replace_range(
            offset(&edit["range"]["start"])..offset(&edit["range"]["end"]),
            edit["newText"].as_str().unwrap(),
        );
    }
    result
}
