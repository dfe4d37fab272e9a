//! The conversation with an editor: its beginning and end, and what is worth doing when.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::json;

use super::{Server, capabilities};

/// An edit is checked once the editor has sent nothing for this long.
const PAUSE: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    New,
    Working,
    ShutDown,
}

/// The editor's messages, read ahead so that a cancellation or a later edit is seen in time.
struct Inbox {
    receiver: Receiver<Message>,
    waiting: VecDeque<Message>,
}

impl Inbox {
    fn open() -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            loop {
                match Message::read(&mut io::stdin().lock()) {
                    Ok(Some(message)) => _ = sender.send(message),
                    Err(error) if error.kind() == ErrorKind::InvalidData => {
                        crate::base::note(&format!("warning: a message is passed over: {error}"))
                    }
                    Ok(None) | Err(_) => return,
                }
            }
        });
        Self { receiver, waiting: VecDeque::new() }
    }

    /// `None` once the editor has gone.
    fn next(&mut self) -> Option<Message> {
        let next = self.waiting.pop_front().or_else(|| self.receiver.recv().ok());
        self.waiting.extend(self.receiver.try_iter());
        next
    }

    fn falls_quiet(&mut self) -> bool {
        if self.waiting.is_empty() {
            self.waiting.extend(self.receiver.recv_timeout(PAUSE));
        }
        self.waiting.is_empty()
    }

    fn notifications(&self, method: &str) -> impl Iterator<Item = &Notification> {
        self.waiting.iter().filter_map(move |message| match message {
            Message::Notification(notification) if notification.method == method => {
                Some(notification)
            }
            _ => None,
        })
    }

    fn has_cancelled(&self, id: &RequestId) -> bool {
        let id = json!(id);
        self.notifications("$/cancelRequest").any(|notification| notification.params["id"] == id)
    }
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

struct Session {
    inbox: Inbox,
    stage: Stage,
    server: Server,
}

impl Session {
    fn publish(&mut self) -> io::Result<()> {
        self.server.diagnose(send)
    }

    fn respond(&mut self, request: Request) -> io::Result<Response> {
        let refuse = |code: ErrorCode, why: &str| {
            Response::new_err(request.id.clone(), code as i32, why.to_owned())
        };
        Ok(match (self.stage, request.method.as_str()) {
            (Stage::New, "initialize") => {
                self.stage = Stage::Working;
                let info = json!({"name": "folkways", "version": env!("CARGO_PKG_VERSION")});
                Response::new_ok(
                    request.id,
                    json!({"capabilities": capabilities(), "serverInfo": info}),
                )
            }
            (Stage::New, _) => refuse(ErrorCode::ServerNotInitialized, "send `initialize` first"),
            (Stage::ShutDown, _) => {
                refuse(ErrorCode::InvalidRequest, "the server has been shut down")
            }
            (Stage::Working, "initialize") => {
                refuse(ErrorCode::InvalidRequest, "the server has been initialised")
            }
            (Stage::Working, "shutdown") => {
                self.stage = Stage::ShutDown;
                Response::new_ok(request.id, ())
            }
            (Stage::Working, _) => {
                if self.inbox.notifications("textDocument/didChange").next().is_none() {
                    self.publish()?;
                    self.inbox.waiting.extend(self.inbox.receiver.try_iter());
                }
                match self.inbox.has_cancelled(&request.id) {
                    true => refuse(ErrorCode::RequestCanceled, "the request has been cancelled"),
                    false => self.server.answer(request),
                }
            }
        })
    }
}

/// Returns when the editor says so, or goes. Gives whether it asked for a shutdown first.
pub fn serve() -> io::Result<bool> {
    let mut session = Session { inbox: Inbox::open(), stage: Stage::New, server: Server::new() };
    while let Some(message) = session.inbox.next() {
        match message {
            Message::Request(request) => send(session.respond(request)?)?,
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) if session.stage == Stage::Working => {
                session.server.take_in(notification).map_or(Ok(()), send)?
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
        if session.stage == Stage::Working && session.server.is_stale && session.inbox.falls_quiet()
        {
            session.publish()?;
        }
    }
    Ok(session.stage == Stage::ShutDown)
}
