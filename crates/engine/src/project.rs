//! The one door for every surface. The modules that it calls do the work.

use std::{io::Write, path::Path, sync::Arc};

use serde_json::Value;
use sliver_indexer::{Progress, Refresh, ScipReport};
use sliver_model::Result;
use sliver_store::Coverage;
use sliver_tools::{CallOptions, Listing, Reply, Request, Snapshot, table};
use sliver_workspace::{Config, find_root};

use crate::{
    batch::Batch,
    busy,
    dispatch::dispatch,
    export,
    gateway::{self, GatewayCall},
    health::{self, Health, Summary},
    logging::init_logging,
    memories,
    models::{self, ModelCheck, SummaryPlan},
    other_roots::OtherRoots,
    pack::{self, PackOptions},
    policy,
    root::Root,
    sweeping::sweep_behind,
    user_settings::{UserFlags, UserSettings},
};

/// A repository that answers calls, with the other roots that those calls have named.
pub struct Project {
    root: Arc<Root>,
    others: OtherRoots,
}

impl Project {
    /// `root` is as [`sliver_workspace::find_root`] takes it. Only a project that will be asked
    /// many times should watch. It reads no user settings, so every back end is off.
    pub fn open(root: Option<&Path>, watches: bool) -> Result<Self> {
        Self::open_with(root, watches, UserSettings::default())
    }

    /// As every surface opens it: with the person's settings file and flags.
    pub fn open_for_user(root: Option<&Path>, watches: bool, flags: &UserFlags) -> Result<Self> {
        let root = find_root(root)?;
        Self::open_with(Some(&root), watches, UserSettings::load(flags, &root)?)
    }

    pub fn open_with(root: Option<&Path>, watches: bool, settings: UserSettings) -> Result<Self> {
        init_logging();
        Ok(Self {
            root: Arc::new(Root::open(root, watches, Arc::new(settings))?),
            others: OtherRoots::new(watches),
        })
    }

    pub fn user_settings(&self) -> &UserSettings {
        self.root.user_settings()
    }

    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn progress(&self) -> &Progress {
        self.root.progress()
    }

    pub fn config(&self) -> Result<Config> {
        self.root.config()
    }

    /// The tools that the policy allows.
    pub fn listings(&self) -> Vec<Listing> {
        let config = policy::config_for_listing(&self.root);
        let tools = policy::allowed_tools(&config);
        tools.iter().map(|tool| tool.listing(&config)).collect()
    }

    pub fn call(&self, tool: &str, args: &Value, options: &CallOptions) -> Result<Reply> {
        let batch = Batch::of_one(Request::new(table::named(tool)?, args)?);
        dispatch(&self.root, &self.others, &batch, options)
    }

    pub fn gateway_listing(&self) -> Listing {
        gateway::listing(&policy::config_for_listing(&self.root))
    }

    pub fn call_gateway(&self, args: &Value, options: &CallOptions) -> Result<Reply> {
        match gateway::parse(args)? {
            GatewayCall::Help { query } => {
                let config = policy::config_for_listing(&self.root);
                Ok(gateway::help(&config, &query))
            }
            GatewayCall::Tools(batch) => dispatch(&self.root, &self.others, &batch, options),
        }
    }

    /// The reply to a call that has waited long enough, if a sync is what it waits for.
    pub fn busy_reply(&self, args: &Value) -> Option<String> {
        busy::reply(&self.root, &self.others, args)
    }

    /// What a running sync is at, if there is one.
    pub fn activity(&self) -> Option<String> {
        busy::current_activity(&self.root, &self.others)
    }

    /// Says that the process stays, so that passages are embedded behind its calls.
    pub fn make_lasting(&self) {
        self.root.make_lasting();
    }

    /// Starts the first sync and the watcher, ahead of the first call.
    pub fn warm_up(&self) {
        self.root.warm_up();
        models::embed_behind(&self.root);
    }

    /// Embeds every passage that has no vector yet, telling `progress` after each batch.
    pub fn embed(
        &self,
        reason: Option<&str>,
        progress: &mut dyn FnMut(Coverage),
    ) -> Result<String> {
        models::embed_now(&self.root, reason, progress)
    }

    /// Chooses what `summarize` would send, and sends nothing.
    pub fn plan_summaries(&self, limit: usize, reason: Option<&str>) -> Result<SummaryPlan<'_>> {
        SummaryPlan::new(&self.root, limit, reason)
    }

    /// Tries each model that is turned on, with a text that is none of the repository's.
    pub fn check_models(&self) -> Vec<ModelCheck> {
        models::check(&self.root)
    }

    /// Brings the index up to date, from nothing if `force`, and says what it holds.
    pub fn reindex(&self, force: bool) -> Result<Summary> {
        let refresh = if force {
            Refresh::Rebuilt
        } else {
            Refresh::Swept
        };
        health::reindex(&self.root, refresh)
    }

    /// Reads every page of both databases, healing what it can, and tries the watcher.
    pub fn examine(&self) -> Result<Health> {
        health::examine(&self.root)
    }

    pub fn import_scip(&self, file: &Path) -> Result<ScipReport> {
        self.root.with_indexer(|indexer| indexer.import_scip(file))
    }

    /// Writes the graph as JSON Lines.
    pub fn export(&self, out: &mut dyn Write) -> Result<()> {
        export::export(&self.root, out)
    }

    /// The tree and the files as one text.
    pub fn pack(&self, options: &PackOptions) -> Result<String> {
        pack::pack(&self.root, options)
    }

    pub fn export_memories(&self) -> Result<String> {
        self.root.with_notes(memories::export)
    }

    /// Adds the notes that are not there yet, all or none, and gives their number.
    pub fn import_memories(&self, json: &str) -> Result<usize> {
        let notes = memories::parse(json)?;
        self.root
            .with_notes(|state| memories::add_all(state, &notes))
    }

    pub(crate) fn with_snapshot<T>(
        &self,
        refresh: Refresh,
        config: &Config,
        work: impl FnMut(&Snapshot) -> Result<T>,
    ) -> Result<T> {
        let outcome = self.root.with_snapshot(refresh, config, work);
        sweep_behind(&self.root);
        outcome
    }
}
