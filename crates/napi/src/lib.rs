//! The Node binding. All work runs off the JavaScript thread, and results cross as JSON text.

use std::{path::Path, sync::Arc};

use napi::{Env, Task, bindgen_prelude::AsyncTask};
use napi_derive::napi;
use serde_json::{Value, json};
use sliver_engine::Project;
use sliver_model::{Error, Result};
use sliver_tools::CallOptions;

/// Indexing is mostly small allocations, and this allocator can also give memory back once it is done.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Work for one of Node's pool threads. It gives `{"value": …}` or `{"error": …, "code": …}`, even if it panics.
pub struct Work(Option<Box<dyn FnOnce() -> Result<Value> + Send>>);

#[napi]
impl Task for Work {
    type Output = String;
    type JsValue = String;

    fn compute(&mut self) -> napi::Result<String> {
        Ok(envelope(
            self.0.take().map_or(Ok(Value::Null), Error::catch),
        ))
    }

    fn resolve(&mut self, _: Env, output: String) -> napi::Result<String> {
        Ok(output)
    }
}

fn envelope(outcome: Result<Value>) -> String {
    outcome
        .map_or_else(
            |error| json!({"error": error.to_string(), "code": error.exit_code()}),
            |value| json!({"value": value}),
        )
        .to_string()
}

fn spawn(work: impl FnOnce() -> Result<Value> + Send + 'static) -> AsyncTask<Work> {
    AsyncTask::new(Work(Some(Box::new(work))))
}

#[napi(catch_unwind)]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

/// Gives the exit code.
#[napi(catch_unwind)]
pub fn run_cli(args: Vec<String>, node: String, package: String) -> AsyncTask<Work> {
    spawn(move || {
        Ok(sliver_cli::run(
            args,
            &sliver_cli::Install {
                node: node.into(),
                package: package.into(),
            },
        )
        .into())
    })
}

#[napi]
#[derive(Default)]
pub struct NativeIndex {
    project: Arc<std::sync::Mutex<Option<Project>>>,
}

#[napi]
impl NativeIndex {
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the root.
    #[napi(catch_unwind)]
    pub fn open(&self, root: Option<String>, watch: bool) -> AsyncTask<Work> {
        let slot = self.project.clone();
        spawn(move || {
            sliver_tools::warm_tokenizer();
            let project = Project::open(root.as_deref().map(Path::new), watch)?;
            Ok(json!(
                sliver_model::locked(&slot)
                    .insert(project)
                    .root()
                    .to_string_lossy()
            ))
        })
    }

    #[napi(catch_unwind)]
    pub fn call(&self, tool: String, args: String) -> AsyncTask<Work> {
        let slot = self.project.clone();
        spawn(move || {
            let args = serde_json::from_str(&args).map_err(|error| {
                Error::Usage(format!("the arguments are not valid JSON: {error}"))
            })?;
            let project = sliver_model::locked(&slot);
            Ok(json!(
                project
                    .as_ref()
                    .ok_or(Error::Usage("this index is closed".to_owned()))?
                    .call(&tool, &args, &CallOptions::default())?
            ))
        })
    }

    #[napi(catch_unwind)]
    pub fn close(&self) -> AsyncTask<Work> {
        let slot = self.project.clone();
        spawn(move || Ok(sliver_model::locked(&slot).take().is_some().into()))
    }
}
