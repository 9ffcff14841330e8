//! The shim's callbacks, as a `Host`. All are weak, so that none keeps pi from exiting.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use napi::Status;
use napi::bindgen_prelude::{FnArgs, FromNapiValue, JsValuesTupleIntoVec, Promise};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi_derive::napi;
use serde_json::Value;

use crate::fleet::{self, Lock};

type Callback<Arguments, Returned = ()> =
    ThreadsafeFunction<FnArgs<Arguments>, Returned, FnArgs<Arguments>, Status, false, true>;

/// What the addon needs of pi. Those that return nothing must not throw.
#[napi(object, object_to_js = false)]
pub struct Host {
    /// A config module's default export as JSON, with each function as `{ "$function": name }`.
    #[napi(ts_type = "(file: string) => Promise<string>")]
    pub evaluate: Callback<(String,), Promise<String>>,
    /// Calls one of those functions. The arguments are a list, and the result any value, both as JSON.
    #[napi(ts_type = "(name: string, args: string) => Promise<string>")]
    pub call: Callback<(String, String), Promise<String>>,
    #[napi(ts_type = "(title: string, message: string) => Promise<boolean>")]
    pub confirm: Callback<(String, String), Promise<bool>>,
    /// The decision that pi has saved for a folder.
    #[napi(ts_type = "(folder: string) => Promise<boolean | null>")]
    pub saved_trust: Callback<(String,), Promise<Option<bool>>>,
    /// Takes the files' places in pi's mutation queue, in order. Gives a ticket for `unlock`.
    #[napi(ts_type = "(files: string[]) => Promise<number>")]
    pub lock: Callback<(Vec<String>,), Promise<u32>>,
    #[napi(ts_type = "(ticket: number) => void")]
    pub unlock: Callback<(u32,)>,
    #[napi(ts_type = "(message: string, isWarning: boolean) => void")]
    pub notify: Callback<(String, bool)>,
    /// What a tool call is waiting for. A command's id is "command".
    #[napi(ts_type = "(callId: string, text: string) => void")]
    pub progress: Callback<(String, String)>,
    #[napi(ts_type = "(text: string | null) => void")]
    pub footer: Callback<(Option<String>,)>,
    /// `readOnly` has changed.
    #[napi(ts_type = "(readOnly: boolean) => void")]
    pub tools_changed: Callback<(bool,)>,
}

pub struct Shim(pub Arc<Host>);

async fn ask<Arguments: 'static, Returned: FromNapiValue + 'static>(
    callback: &Callback<Arguments, Promise<Returned>>,
    arguments: Arguments,
) -> Result<Returned, String>
where
    FnArgs<Arguments>: JsValuesTupleIntoVec,
{
    async { callback.call_async(arguments.into()).await?.await }
        .await
        .map_err(|error: napi::Error| error.reason.clone())
}

fn tell<Arguments: 'static>(callback: &Callback<Arguments>, arguments: Arguments)
where
    FnArgs<Arguments>: JsValuesTupleIntoVec,
{
    callback.call(arguments.into(), ThreadsafeFunctionCallMode::NonBlocking);
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn parsed(json: Result<String, String>) -> Result<Value, String> {
    serde_json::from_str(&json?).map_err(|error| error.to_string())
}

struct Ticket(Arc<Host>, u32);

impl Drop for Ticket {
    fn drop(&mut self) {
        tell(&self.0.unlock, (self.1,));
    }
}

impl fleet::Host for Shim {
    fn evaluate(&self, file: &Path) -> BoxFuture<'_, Result<Value, String>> {
        ask(&self.0.evaluate, (text(file),)).map(parsed).boxed()
    }

    fn call(&self, name: &str, arguments: Vec<Value>) -> BoxFuture<'_, Result<Value, String>> {
        ask(&self.0.call, (name.to_owned(), Value::from(arguments).to_string())).map(parsed).boxed()
    }

    fn confirm(&self, title: &str, message: &str) -> BoxFuture<'_, Option<bool>> {
        ask(&self.0.confirm, (title.to_owned(), message.to_owned())).map(Result::ok).boxed()
    }

    fn saved_trust(&self, folder: &Path) -> BoxFuture<'_, Option<bool>> {
        ask(&self.0.saved_trust, (text(folder),)).map(|decision| decision.ok().flatten()).boxed()
    }

    fn lock(&self, files: &[PathBuf]) -> BoxFuture<'_, Result<Lock, String>> {
        let (host, files) = (self.0.clone(), files.iter().map(|file| text(file)).collect());
        // In a task, so that a call that is cancelled while it waits still gives the files back.
        let waiting = tokio::spawn(async move {
            ask(&host.lock, (files,)).await.map(|ticket| Box::new(Ticket(host, ticket)) as Lock)
        });
        waiting.map(|locked| locked.map_err(|error| error.to_string())?).boxed()
    }

    fn notify(&self, message: &str, is_warning: bool) {
        tell(&self.0.notify, (message.to_owned(), is_warning));
    }

    fn progress(&self, call_id: &str, text: &str) {
        tell(&self.0.progress, (call_id.to_owned(), text.to_owned()));
    }

    fn footer(&self, text: Option<&str>) {
        tell(&self.0.footer, (text.map(str::to_owned),));
    }

    fn tools_changed(&self, read_only: bool) {
        tell(&self.0.tools_changed, (read_only,));
    }
}
