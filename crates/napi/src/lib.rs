//! The Node binding. All work runs off the JavaScript thread, and results cross as JSON text.

mod work;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use mimalloc::MiMalloc;
use napi::bindgen_prelude::AsyncTask;
use napi_derive::napi;
use serde_json::{Value, json};
use sliver_cli::Install;
use sliver_engine::{Project, UserFlags};
use sliver_model::{Error, locked};
use sliver_tools::CallOptions;
use work::{Work, spawn};

/// Indexing is mostly small allocations, and this allocator can give memory back once it is done.
#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

#[napi(catch_unwind)]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

/// Gives the exit code.
#[napi(catch_unwind)]
pub fn run_cli(args: Vec<String>, node: String, package: String, addon: String) -> AsyncTask<Work> {
    let install = Install {
        node: node.into(),
        package: package.into(),
        addon: addon.into(),
    };
    spawn(move || Ok(json!(sliver_cli::run(args, &install))))
}

#[napi]
#[derive(Default)]
pub struct NativeIndex {
    /// Empty before `open` and after `close`.
    project: Arc<Mutex<Option<Project>>>,
}

#[napi]
impl NativeIndex {
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the root.
    #[napi(catch_unwind)]
    pub fn open(
        &self,
        root: Option<String>,
        watch: bool,
        settings: Option<String>,
    ) -> AsyncTask<Work> {
        let slot = Arc::clone(&self.project);
        spawn(move || {
            sliver_tools::warm_tokenizer();
            let flags = UserFlags::with_file(settings.map(PathBuf::from));
            let project = Project::open_for_user(root.as_deref().map(Path::new), watch, &flags)?;
            project.make_lasting();
            let real_root = json!(project.root().to_string_lossy());
            *locked(&slot) = Some(project);
            Ok(real_root)
        })
    }

    /// Gives the typed result. `args` is a JSON object.
    #[napi(catch_unwind)]
    pub fn call(&self, tool: String, args: String) -> AsyncTask<Work> {
        let slot = Arc::clone(&self.project);
        spawn(move || {
            let args = serde_json::from_str(&args).map_err(|error| {
                Error::Usage(format!("the arguments are not valid JSON: {error}"))
            })?;
            let Some(project) = &*locked(&slot) else {
                return Err(Error::Usage("this index is closed".to_owned()));
            };
            let reply = project.call(&tool, &args, &CallOptions::default())?;
            Ok(json!(reply))
        })
    }

    #[napi(catch_unwind)]
    pub fn close(&self) -> AsyncTask<Work> {
        let slot = Arc::clone(&self.project);
        spawn(move || {
            *locked(&slot) = None;
            Ok(Value::Null)
        })
    }
}
