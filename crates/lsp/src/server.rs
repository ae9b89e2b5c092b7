//! The loop that takes the editor's messages, and the results of work on other threads.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use crossbeam_channel::{Receiver, Sender, select, tick, unbounded};
use gen_lsp_types::{
    CodeActionParams, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, DidSaveTextDocumentParams, ExecuteCommandParams, MessageType,
    PublishDiagnosticsParams, ShowMessageParams, TextDocumentContentChangeEvent,
    TextDocumentPositionParams, Uri,
};
use greenrot_core::verdict::Kind;
use greenrot_harness::run::Run;
use greenrot_harness::stacks::with_deep_stacks;
use greenrot_harness::text::Encoding;
use greenrot_repair::Languages;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde_json::{Value, from_value, json};

use crate::checker::{Checker, describe};
use crate::document::Document;
use crate::snapshot::{Judged, Snapshot};
use crate::test_run::Order;
use crate::workspace::Workspace;
use crate::{CHECK_TEST, actions};

/// How often to look for a new run, configuration or baseline. The run is outside the project,
/// where few editors watch files.
const POLL: Duration = Duration::from_millis(500);

pub struct Server<'a> {
    connection: &'a Connection,
    languages: Languages,
    page: fn(Kind) -> &'static str,
    folders: Vec<PathBuf>,
    documents: BTreeMap<Uri, Document>,
    workspaces: BTreeMap<PathBuf, Workspace>,
    results: (Sender<Done>, Receiver<Done>),
    checker: Checker,
}

/// Work that another thread has finished, for the project at this root.
enum Done {
    Snapshot(PathBuf, Result<Box<Snapshot>>),
    Check(PathBuf, u32, Result<Box<Run>>),
}

impl<'a> Server<'a> {
    pub fn new(
        connection: &'a Connection,
        languages: Languages,
        page: fn(Kind) -> &'static str,
        parameters: &Value,
    ) -> Self {
        let listed =
            parameters["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);

        let folders = listed.chain([&parameters["rootUri"]]).filter_map(folder_at).collect();
        let (documents, workspaces) = Default::default();
        Self {
            connection,
            languages,
            page,
            folders,
            documents,
            workspaces,
            results: unbounded(),
            checker: Checker::default(),
        }
    }

    pub fn run(mut self) -> Result<()> {
        let (messages, results, clock) =
            (&self.connection.receiver, self.results.1.clone(), tick(POLL));
        loop {
            select! {
                recv(messages) -> message => {
                    let message = message.ok().context("the editor has gone without a shutdown")?;
                    if self.receive(message)?.is_break() {
                        return Ok(());
                    }
                }
                recv(results) -> done => self.finish(done?),
                recv(clock) -> _ => self.look_for_news(),
            }
            // Keystrokes that have queued up need only one analysis.
            if messages.is_empty() {
                self.update();
            }
        }
    }

    fn receive(&mut self, message: Message) -> Result<ControlFlow<()>> {
        match message {
            Message::Request(request) if self.connection.handle_shutdown(&request)? => {
                return Ok(ControlFlow::Break(()));
            }
            Message::Request(request) => self.answer(request),
            Message::Notification(notification) => {
                let method = notification.method.clone();
                if let Err(error) = self.note(notification) {
                    eprintln!("cannot read `{method}`: {error:#}");
                }
            }
            Message::Response(_) => {}
        }
        Ok(ControlFlow::Continue(()))
    }

    fn note(&mut self, Notification { method, params }: Notification) -> Result<()> {
        match &*method {
            "textDocument/didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                if let Some(document) = Document::open(
                    &opened.uri,
                    &opened.text,
                    opened.version,
                    &self.folders,
                    self.languages,
                ) {
                    let workspace = self.workspaces.entry(document.root.clone()).or_default();
                    workspace.needs_a_snapshot |= !workspace
                        .snapshot
                        .as_ref()
                        .is_some_and(|it| it.is_other_code(&document.path, self.languages));
                    self.documents.insert(opened.uri, document);
                }
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document: id, mut content_changes } =
                    from_value(params)?;
                let Some(TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(
                    whole,
                )) = content_changes.pop()
                else {
                    bail!("it lacks the whole text");
                };
                let document = self.documents.get_mut(&id.text_document_identifier.uri);
                document.into_iter().for_each(|it| it.change(&whole.text, id.version));
            }
            "textDocument/didSave" => {
                let uri = from_value::<DidSaveTextDocumentParams>(params)?.text_document.uri;
                let root = self
                    .documents
                    .get(&uri)
                    .filter(|it| it.analysis().is_some())
                    .map(|it| &it.root);
                root.and_then(|it| self.workspaces.get_mut(it))
                    .into_iter()
                    .for_each(|it| it.needs_a_snapshot = true);
            }
            "workspace/didChangeWorkspaceFolders" => {
                let added = params["event"]["added"].as_array().into_iter().flatten();
                self.folders.extend(added.filter_map(|it| folder_at(&it["uri"])));
            }
            "textDocument/didClose" => {
                let uri = from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri;
                if self.documents.remove(&uri).is_some() {
                    self.publish(&uri);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        self.update();
        let result = match &*method {
            "textDocument/codeAction" => self.code_actions(params),
            "textDocument/hover" => self.hover(params),
            "workspace/executeCommand" => {
                self.execute(params)
                    .unwrap_or_else(|error| self.show(MessageType::Error, &format!("{error:#}")));
                Ok(Value::Null)
            }
            _ => {
                let message = format!("greenrot does not serve `{method}`");
                return self.send(Response::new_err(id, ErrorCode::MethodNotFound as i32, message));
            }
        };
        self.send(match result {
            Ok(result) => Response::new_ok(id, result),
            Err(error) => {
                Response::new_err(id, ErrorCode::RequestFailed as i32, format!("{error:#}"))
            }
        });
    }

    fn code_actions(&self, parameters: Value) -> Result<Value> {
        let CodeActionParams { text_document, range, context, .. } = from_value(parameters)?;
        let document = self.documents.get(&text_document.uri);
        let of = |it: &Document| {
            Some(actions::at(range, &text_document.uri, it.analysis()?, &it.shown, self.languages))
        };
        let mut actions = document.and_then(of).unwrap_or_default();
        if let Some(kinds) = context.only {
            actions.retain(|action| action.kind.as_ref().is_some_and(|it| kinds.contains(it)));
        }
        Ok(json!(actions))
    }

    fn hover(&self, parameters: Value) -> Result<Value> {
        let TextDocumentPositionParams { text_document, position } = from_value(parameters)?;
        let mut shown = self.documents.get(&text_document.uri).into_iter().flat_map(|it| &it.shown);
        let under_it = shown.find_map(|it| {
            let range = it.diagnostic.range;
            (range.start..=range.end).contains(&position).then_some((it.kind?, range))
        });
        let hover = |(kind, range)| json!({"contents": {"kind": "markdown", "value": (self.page)(kind)}, "range": range});
        Ok(under_it.map_or(Value::Null, hover))
    }

    /// A test may take longer than an editor waits for an answer, so its outcome is a message.
    fn execute(&mut self, parameters: Value) -> Result<()> {
        let ExecuteCommandParams { command, arguments, .. } = from_value(parameters)?;
        ensure!(command == CHECK_TEST, "greenrot has no command `{command}`");
        let place = from_value(arguments.and_then(|it| it.into_iter().next()).unwrap_or_default());
        let TextDocumentPositionParams { text_document, position } =
            place.context("the command takes a document and a position")?;
        let document = self
            .documents
            .get(&text_document.uri)
            .context("this file is not in a project that greenrot reads")?;
        let Document { root, path, text, .. } = document;
        let saved = std::fs::read(root.join(path)).unwrap_or_default();
        let saved = Encoding::of(&saved).decode(&saved).0;
        // The editor may have decoded the file in another way, so only its plain characters count.
        let plain =
            |text: &str| text.chars().filter(|it| it.is_ascii() && *it != '\r').collect::<String>();
        ensure!(
            plain(&saved).trim_end() == plain(text).trim_end(),
            "save `{path}` first; the runner reads it from disk"
        );
        let (order, root, results) = (
            Order { root: root.clone(), path: path.clone(), cursor: position },
            root.clone(),
            self.results.0.clone(),
        );
        self.checker.start(order, move |number, run| {
            _ = results.send(Done::Check(root, number, run.map(Box::new)))
        })
    }

    fn finish(&mut self, done: Done) {
        let (Done::Snapshot(root, _) | Done::Check(root, ..)) = &done;
        self.documents
            .values_mut()
            .filter(|it| it.root == *root)
            .for_each(|it| it.is_outdated = true);
        let workspace = self.workspaces.entry(root.clone()).or_default();
        let (kind, message) = match done {
            Done::Snapshot(_, snapshot) => {
                (MessageType::Error, workspace.adopt(snapshot.map(Arc::from)))
            }
            Done::Check(_, number, _) if !self.checker.finish(number) => return,
            Done::Check(_, _, Err(error)) => (MessageType::Error, Some(format!("{error:#}"))),
            Done::Check(_, _, Ok(run)) => {
                let message = workspace.snapshot.as_ref().map(|it| describe(&run, it));
                workspace.checks.push(Judged::of(*run));
                (MessageType::Info, message)
            }
        };
        // The message says what the diagnostics show, so they go first.
        self.update();
        message.into_iter().for_each(|message| self.show(kind, &message));
    }

    fn show(&self, kind: MessageType, message: &str) {
        self.notify(
            "window/showMessage",
            ShowMessageParams { kind, message: format!("greenrot: {message}") },
        );
    }

    fn look_for_news(&mut self) {
        if self.checker.has_turned_slow() {
            self.show(
                MessageType::Info,
                "the test is still running; checking a test again stops it",
            );
        }
        self.workspaces.retain(|root, it| {
            it.is_taking_a_snapshot || self.documents.values().any(|it| it.root == *root)
        });
        for (root, workspace) in &mut self.workspaces {
            workspace.needs_a_snapshot |=
                workspace.stamps.as_ref() != Some(&workspace.stamps_now(root));
        }
    }

    /// Publishes the diagnostics that are out of date, and starts the snapshots that are needed.
    fn update(&mut self) {
        let outdated: Vec<_> =
            self.documents.iter().filter(|(_, it)| it.is_outdated).map(|it| it.0.clone()).collect();
        for uri in outdated {
            let open = self.open_texts(&self.documents[&uri].root);
            let Some(document) = self.documents.get_mut(&uri) else { continue };
            let workspace = self.workspaces.entry(document.root.clone()).or_default();
            if let Some(snapshot) = workspace.snapshot.as_ref().filter(|it| {
                it.project.unsaved.contains_key(&document.path)
                    || it.is_other_code(&document.path, self.languages)
            }) {
                let may_change =
                    document.analyse(&uri, open, snapshot, &workspace.checks, self.languages);
                workspace.needs_a_snapshot |= may_change
                    && snapshot.project.unsaved.get(&document.path) != Some(&document.text);
                self.publish(&uri);
            }
        }
        let due = self
            .workspaces
            .iter()
            .filter(|(_, it)| it.needs_a_snapshot && !it.is_taking_a_snapshot);
        for root in due.map(|it| it.0.clone()).collect::<Vec<_>>() {
            let (open, languages) = (self.open_texts(&root), self.languages);
            let earlier = self.workspaces.entry(root.clone()).or_default().begin_snapshot(&root);
            let results = self.results.0.clone();
            std::thread::spawn(move || {
                let snapshot =
                    with_deep_stacks(|| Snapshot::take(&root, open, earlier.as_deref(), languages));
                results.send(Done::Snapshot(root, snapshot.map(Box::new))).ok();
            });
        }
    }

    fn open_texts(&self, root: &Path) -> BTreeMap<String, Arc<str>> {
        self.documents
            .values()
            .filter(|it| it.root == root)
            .map(|it| (it.path.clone(), it.text.clone()))
            .collect()
    }

    /// A closed file has no diagnostics.
    fn publish(&self, uri: &Uri) {
        let document = self.documents.get(uri);
        let diagnostics =
            document.iter().flat_map(|it| &it.shown).map(|it| it.diagnostic.clone()).collect();
        let version = document.map(|it| it.version);
        self.notify(
            "textDocument/publishDiagnostics",
            PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics },
        );
    }

    fn notify(&self, method: &str, parameters: impl Serialize) {
        self.send(Notification::new(method.to_owned(), parameters));
    }

    /// If the editor has gone, the loop finds that out when it next reads.
    fn send(&self, message: impl Into<Message>) {
        self.connection.sender.send(message.into()).ok();
    }
}

fn folder_at(uri: &Value) -> Option<PathBuf> {
    dunce::canonicalize(Uri::parse(uri.as_str()?).ok()?.to_file_path().ok()?).ok()
}
