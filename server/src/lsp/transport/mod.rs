//! Carries messages between the standard streams and the handlers. It stands in for tower-lsp's own loop, which ends at
//! the first message that it cannot parse, and waits forever for a client that has gone.

mod inbox;
mod lifeline;
mod outbox;
mod tolerance;
pub mod uris;

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde_json::Value as Json;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tower::{Service, ServiceExt};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::{ClientSocket, LanguageServer, LspService};

use inbox::Incoming;
pub use outbox::{Outbox, notify};

/// How long the requests that are under way may take once the client has left.
const LAST_REPLIES: Duration = Duration::from_secs(2);

/// Returns whether the client asked for a shutdown before it left.
pub async fn serve(
    mut service: LspService<impl LanguageServer>,
    socket: ClientSocket,
    outbox: Outbox,
    client_process: Option<i32>,
) -> std::io::Result<bool> {
    let (sender, mut inbox) = mpsc::unbounded_channel();
    inbox::open(sender.clone())?;
    lifeline::watch(client_process, &sender);
    let (mut own_requests, mut answers) = socket.split();
    let to_client = outbox.sender();
    tokio::spawn(async move {
        while let Some(request) = own_requests.next().await {
            to_client.request(request);
        }
    });
    let (mut requests, mut was_shut_down) = (JoinSet::new(), false);
    loop {
        let mut message = match inbox.recv().await {
            Some(Incoming::Message(message)) => message,
            Some(Incoming::Unparsed) => {
                outbox.sender().respond(Response::from_error(Id::Null, Error::parse_error()));
                continue;
            }
            Some(Incoming::End) | None => break,
        };
        let (id, method) = (id_of(&message), message["method"].as_str().map(str::to_owned));
        let Some(method) = method else {
            match (id, message.get_mut("result").map(Json::take)) {
                (Some(id), Some(result)) => drop(answers.send(Response::from_ok(id, result)).await),
                (Some(id), None) => drop(answers.send(Response::from_error(id, Error::internal_error())).await),
                (None, _) if message.get("error").is_some() => {}
                (None, _) => outbox.sender().respond(Response::from_error(Id::Null, Error::invalid_request())),
            }
            continue;
        };
        match &*method {
            "initialize" => lifeline::watch(lifeline::process_of(&message["params"]), &sender),
            "shutdown" => was_shut_down = true,
            "exit" => break,
            _ => {}
        }
        let params = tolerance::acceptable(&method, message["params"].take());
        let request = id.iter().cloned().fold(Request::build(method), |request, id| request.id(id));
        let request = params.into_iter().fold(request, |request, params| request.params(params)).finish();
        let Ok(service) = service.ready().await else { break };
        // The runtime has one thread and starts its tasks in order.
        let (handling, to_client) = (service.call(request), outbox.sender());
        let Some(id) = id else {
            tokio::spawn(handling);
            continue;
        };
        while requests.try_join_next().is_some() {}
        requests.spawn(async move {
            // tower-lsp has no answer to an unknown request that starts with `$/`.
            let response = handling.await.ok().flatten();
            to_client.respond(response.unwrap_or_else(|| Response::from_error(id, Error::method_not_found())));
        });
    }
    tokio::time::timeout(LAST_REPLIES, requests.join_all()).await.ok();
    tokio::time::timeout(LAST_REPLIES, outbox.written()).await.ok();
    Ok(was_shut_down)
}

fn id_of(message: &Json) -> Option<Id> {
    let id = message.get("id")?;
    id.as_i64().map(Id::Number).or_else(|| id.as_str().map(|text| Id::String(text.to_owned())))
}
