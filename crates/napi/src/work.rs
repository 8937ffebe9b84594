//! Runs work on one of Node's pool threads, and hands its outcome back as JSON text.

use napi::{Env, Task, bindgen_prelude::AsyncTask};
use napi_derive::napi;
use serde_json::{Value, json};
use sliver_model::{Error, Result};

type Job = Box<dyn FnOnce() -> Result<Value> + Send>;

/// Gives `{"value": …}` or `{"error": …, "code": …}`, even if its job panics.
pub struct Work {
    job: Option<Job>,
}

pub fn spawn(job: impl FnOnce() -> Result<Value> + Send + 'static) -> AsyncTask<Work> {
    AsyncTask::new(Work {
        job: Some(Box::new(job)),
    })
}

#[napi]
impl Task for Work {
    type Output = String;
    type JsValue = String;

    fn compute(&mut self) -> napi::Result<String> {
        let Some(job) = self.job.take() else {
            return Err(napi::Error::from_reason("a task was run twice"));
        };
        let answer = match Error::catch(job) {
            Ok(value) => json!({"value": value}),
            Err(error) => json!({"error": error.to_string(), "code": error.exit_code()}),
        };
        Ok(answer.to_string())
    }

    fn resolve(&mut self, _: Env, output: String) -> napi::Result<String> {
        Ok(output)
    }
}
