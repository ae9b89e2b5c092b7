//! The language server: it shows `lint`'s findings as a file is typed, and those of the last run.
//!
//! Each keystroke lints only its file and a few neighbours. The whole project is read on another
//! thread, when a file is opened or saved, and has the last word.

mod actions;
mod analysis;
mod carry;
mod checker;
mod diagnostics;
mod document;
mod edits;
mod positions;
mod server;
mod snapshot;
mod test_run;
mod workspace;

use anyhow::{Context, Result};
use greenrot_core::verdict::Kind;
use greenrot_repair::Languages;
use lsp_server::Connection;
use serde_json::{Value, json};

use server::Server;
pub use test_run::check_test;

/// Its argument is a document and a position, as in a request for a hover.
const CHECK_TEST: &str = "greenrot.checkTest";

/// Serves one client on standard input and output. `page` gives a kind's page in the manual.
pub fn serve(languages: Languages, page: fn(Kind) -> &'static str) -> Result<()> {
    let (connection, threads) = Connection::stdio();
    let (id, parameters) =
        connection.initialize_start().context("no editor has started a session")?;
    connection.initialize_finish(id, introduction())?;
    Server::new(&connection, languages, page, &parameters).run()?;
    drop(connection);
    Ok(threads.join()?)
}

fn introduction() -> Value {
    json!({
        "serverInfo": {"name": "greenrot", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            // Each change brings the whole text, which is parsed anew in any case.
            "textDocumentSync": {"openClose": true, "change": 1, "save": true},
            "codeActionProvider": {"codeActionKinds": ["quickfix"]},
            "hoverProvider": true,
            "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            "executeCommandProvider": {"commands": [CHECK_TEST]},
        },
    })
}
