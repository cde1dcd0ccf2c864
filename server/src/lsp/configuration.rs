//! Learns the editor's folders and settings, whether the client pushes them or has to be asked.

use std::sync::Arc;

use serde_json::Value as Json;
use tower_lsp::Client;
use tower_lsp::lsp_types::{ConfigurationItem, MessageType, Url, WorkspaceFoldersChangeEvent};

use super::NAME;
use super::documents::Documents;
use super::markdown::without_links;
use super::settings::Settings;
use super::transport::uris;

/// `params` are those of `initialize`.
pub async fn start(client: &Client, documents: &Documents, params: &Json) {
    let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    let folders = folders.chain([&params["rootUri"]]).filter_map(Json::as_str).map(uris::accept);
    documents.change_scopes(|scopes| folders.for_each(|uri| scopes.add_folder(uri)));
    let options = &params["initializationOptions"];
    take_general(client, documents, options.get(NAME).unwrap_or(options)).await;
}

pub async fn change(client: &Client, documents: &Documents, pushed: &Json) {
    let own = Settings::among(pushed);
    if let Some(own) = own {
        take_general(client, documents, own).await;
    }
    // What is pushed cannot tell folders apart.
    if own.is_none() || documents.scopes().folders.len() > 1 {
        pull(client, documents).await;
    }
}

pub async fn change_folders(client: &Client, documents: &Documents, change: WorkspaceFoldersChangeEvent) {
    documents.change_scopes(|scopes| {
        change.removed.iter().for_each(|folder| scopes.remove_folder(&folder.uri));
        change.added.into_iter().for_each(|folder| scopes.add_folder(folder.uri));
    });
    pull(client, documents).await;
}

async fn take_general(client: &Client, documents: &Documents, own: &Json) {
    match Settings::parse(own) {
        Ok(settings) => documents.change_scopes(|scopes| {
            scopes.general = Arc::new(settings);
            scopes.folders.iter_mut().for_each(|folder| folder.settings = None);
        }),
        Err(reason) => complain(client, &reason).await,
    }
}

/// A client that has nothing under our name leaves what it gave in another way.
pub async fn pull(client: &Client, documents: &Documents) {
    if !documents.client().gives_configuration {
        return;
    }
    let folders = documents.scopes().folders.into_iter().map(|folder| Some(folder.uri));
    let asked: Vec<Option<Url>> = std::iter::once(None).chain(folders).collect();
    let item = |scope: &Option<Url>| ConfigurationItem { scope_uri: scope.clone(), section: Some(NAME.to_owned()) };
    let answers = client.configuration(asked.iter().map(item).collect()).await.unwrap_or_default();
    let mut fault = None;
    documents.change_scopes(|scopes| {
        for (scope, answer) in asked.iter().zip(&answers) {
            let parsed = Settings::among(answer).map(Settings::parse).transpose();
            let Ok(settings) = parsed.map(|it| it.map(Arc::new)).map_err(|reason| fault = Some(reason)) else {
                continue;
            };
            match scopes.folders.iter_mut().find(|folder| Some(&folder.uri) == scope.as_ref()) {
                Some(folder) => folder.settings = settings.filter(|own| *own != scopes.general),
                None if let (None, Some(settings)) = (scope, settings) => scopes.general = settings,
                None => {}
            }
        }
    });
    if let Some(reason) = fault {
        complain(client, &reason).await;
    }
}

async fn complain(client: &Client, reason: &str) {
    client.show_message(MessageType::ERROR, without_links(&format!("{NAME} settings: {reason}"))).await;
}
