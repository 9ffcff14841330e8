//! JSON-RPC over any reader and writer: pending requests and their cancellation. It knows no process.

pub mod frame;

use std::io::{self, BufReader, BufWriter, Read, Write};
use std::sync::{Arc, mpsc};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use self::frame::Frame;

/// A result as the peer wrote it, so that a large one is decoded once, into its own type.
pub type Raw = Box<RawValue>;

#[derive(Debug, PartialEq)]
pub enum Error {
    /// The peer answered with an error.
    Refused { code: i64, message: String },
    /// The stream ended first.
    Closed,
}

/// What the peer sends unasked.
#[derive(Debug, PartialEq)]
pub enum Incoming {
    Notification {
        method: String,
        params: Value,
    },
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    /// Output between messages.
    Stray(String),
    /// A message that is not JSON-RPC, and why.
    Garbled(String),
    /// The size of a message past the limit. Nothing is read after it.
    TooLarge(u64),
}

const VERSION: &str = "2.0";

/// A request, or with no id a notification.
#[derive(Serialize)]
struct Outgoing<'a> {
    jsonrpc: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    method: &'a str,
    #[serde(skip_serializing_if = "Value::is_null")]
    params: &'a Value,
}

type Pending = FxHashMap<u64, oneshot::Sender<Result<Raw, Error>>>;

/// A cheap handle on one conversation.
#[derive(Clone)]
pub struct Connection(Arc<Shared>);

struct Shared {
    output: mpsc::Sender<Vec<u8>>,
    /// The last id, and the requests in flight; `None` once the stream has ended.
    requests: Mutex<(u64, Option<Pending>)>,
}

impl Connection {
    /// Writes from a thread of its own, so that a peer that does not read blocks nobody.
    pub fn new(output: impl Write + Send + 'static) -> Self {
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || write_all(&messages, output));
        Self(Arc::new(Shared { output: sender, requests: Mutex::new((0, Some(Pending::default()))) }))
    }

    /// Sends at once. Dropping the reply before it arrives cancels the request.
    pub fn request(&self, method: &str, params: &Value) -> Reply {
        let (sender, receiver) = oneshot::channel();
        let mut requests = self.0.requests.lock();
        requests.0 += 1;
        let id = requests.0;
        if let Some(pending) = &mut requests.1 {
            pending.insert(id, sender);
            self.send(&Outgoing { jsonrpc: VERSION, id: Some(id), method, params });
        }
        Reply { connection: self.clone(), id, receiver }
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.send(&Outgoing { jsonrpc: VERSION, id: None, method, params: &params });
    }

    /// Answers a request; `None` says that the method is unknown.
    pub fn respond(&self, id: Value, result: Option<Value>) {
        self.send(&match result {
            Some(result) => json!({ "jsonrpc": VERSION, "id": id, "result": result }),
            None => json!({ "jsonrpc": VERSION, "id": id, "error": { "code": -32601, "message": "method not found" } }),
        });
    }

    fn send(&self, message: &impl Serialize) {
        let body = serde_json::to_string(message).expect("it is made of JSON values");
        // A closed pipe shows on the reading side.
        let _ = self.0.output.send(frame::encode(&body));
    }

    /// Reads until the stream ends, and then fails every pending request.
    pub fn serve(&self, input: impl Read, mut receive: impl FnMut(Incoming)) {
        let mut input = BufReader::with_capacity(64 << 10, input);
        while let Ok(Some(frame)) = frame::read(&mut input) {
            match frame {
                Frame::Message(body) => {
                    if let Some(incoming) = self.dispatch(&String::from_utf8_lossy(&body)) {
                        receive(incoming);
                    }
                }
                Frame::Stray(line) => receive(Incoming::Stray(line)),
                Frame::TooLarge(size) => {
                    receive(Incoming::TooLarge(size));
                    break;
                }
            }
        }
        self.close();
    }

    pub fn close(&self) {
        self.0.requests.lock().1 = None;
    }

    fn dispatch(&self, body: &str) -> Option<Incoming> {
        #[derive(Deserialize)]
        struct Message {
            #[serde(default)]
            id: Value,
            method: Option<String>,
            #[serde(default)]
            params: Value,
            result: Option<Raw>,
            error: Option<Value>,
        }
        let Message { id, method, params, result, error } = match serde_json::from_str(body) {
            Ok(message) => message,
            Err(error) => return Some(Incoming::Garbled(error.to_string())),
        };
        match method {
            Some(method) if id.is_null() => return Some(Incoming::Notification { method, params }),
            Some(method) => return Some(Incoming::Request { id, method, params }),
            None => {}
        }
        let outcome = match error {
            None => Ok(result.unwrap_or_default()),
            Some(error) => Err(Error::Refused {
                code: error["code"].as_i64().unwrap_or(0),
                message: error["message"].as_str().map_or_else(|| error.to_string(), str::to_owned),
            }),
        };
        let _ = self.forget(id.as_u64().or_else(|| id.as_str()?.parse().ok())?)?.send(outcome);
        None
    }

    fn forget(&self, id: u64) -> Option<oneshot::Sender<Result<Raw, Error>>> {
        self.0.requests.lock().1.as_mut()?.remove(&id)
    }
}

/// Messages that have queued up meanwhile go out in one write.
fn write_all(messages: &mpsc::Receiver<Vec<u8>>, output: impl Write) -> io::Result<()> {
    let mut output = BufWriter::new(output);
    for first in messages {
        for message in std::iter::once(first).chain(messages.try_iter()) {
            output.write_all(&message)?;
        }
        output.flush()?;
    }
    Ok(())
}

/// A request in flight.
pub struct Reply {
    connection: Connection,
    id: u64,
    receiver: oneshot::Receiver<Result<Raw, Error>>,
}

impl Reply {
    pub async fn arrived(mut self) -> Result<Raw, Error> {
        (&mut self.receiver).await.unwrap_or(Err(Error::Closed))
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        if self.connection.forget(self.id).is_some() {
            self.connection.notify("$/cancelRequest", json!({ "id": self.id }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stream(bodies: &[&str]) -> std::io::Cursor<Vec<u8>> {
        std::io::Cursor::new(bodies.iter().flat_map(|body| frame::encode(body)).collect())
    }

    #[tokio::test]
    async fn replies_find_their_requests_and_the_rest_fail() {
        let connection = Connection::new(std::io::sink());
        let [first, second, third] = ["a", "b", "c"].map(|method| connection.request(method, &Value::Null));
        let mut incoming = Vec::new();
        let input = stream(&[
            r#"{"id":2,"error":{"code":7,"message":"no"}}"#,
            "{oops",
            r#"{"id":1,"method":"ask"}"#,
            r#"{"id":1,"result":null}"#,
        ]);
        connection.serve(input, |message| incoming.push(message));
        assert_eq!(first.arrived().await.unwrap().get(), "null");
        assert_eq!(second.arrived().await.unwrap_err(), Error::Refused { code: 7, message: "no".into() });
        assert_eq!(third.arrived().await.unwrap_err(), Error::Closed);
        assert_eq!(connection.request("late", &Value::Null).arrived().await.unwrap_err(), Error::Closed);
        assert!(matches!(incoming[..], [Incoming::Garbled(_), Incoming::Request { .. }]));
    }

    #[test]
    fn dropping_a_reply_cancels_it() {
        let (mut sent, output) = std::io::pipe().unwrap();
        drop(Connection::new(output).request("slow", &Value::Null));
        let mut text = String::new();
        sent.read_to_string(&mut text).unwrap();
        assert!(text.ends_with(r#"{"jsonrpc":"2.0","method":"$/cancelRequest","params":{"id":1}}"#), "{text}");
    }
}
