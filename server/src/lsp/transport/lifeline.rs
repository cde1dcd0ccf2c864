//! Ends the server with its client's process. A child of the client can keep our standard input open.

use std::time::Duration;

use serde_json::Value as Json;
use tokio::sync::mpsc::UnboundedSender;

use super::inbox::Incoming;

const INTERVAL: Duration = Duration::from_secs(1);

pub fn process_of(initialize_params: &Json) -> Option<i32> {
    initialize_params["processId"].as_i64()?.try_into().ok()
}

/// A process that cannot be seen from the start is in another container or on another machine, and is not watched.
pub fn watch(process: Option<i32>, inbox: &UnboundedSender<Incoming>) {
    let (Some(process), inbox) = (process.filter(|&process| is_running(process)), inbox.clone()) else { return };
    tokio::spawn(async move {
        while is_running(process) {
            tokio::time::sleep(INTERVAL).await;
        }
        inbox.send(Incoming::End).ok();
    });
}

fn is_running(process: i32) -> bool {
    use process_alive::{Pid, State};
    u32::try_from(process).is_ok_and(|id| id > 0 && process_alive::state(Pid::from(id)) != State::Dead)
}
