//! The log, on standard error, since standard output may carry a protocol.
//!
//! `SLIVER_LOG` holds a level (`debug`), or levels for some targets (`warn,sliver_engine=debug`).

use std::{env, fmt, io, sync::Once};

use tracing::{Event, Level, Subscriber, subscriber::set_global_default};
use tracing_subscriber::{
    Layer,
    filter::Targets,
    fmt::{FmtContext, FormatEvent, FormatFields, format::Writer, layer},
    layer::SubscriberExt,
    registry,
    registry::LookupSpan,
};

const VARIABLE: &str = "SLIVER_LOG";

/// The target of the few warnings that a person sees without asking for a log.
pub const NOTICES: &str = "sliver_notices";

/// Starts the log. Only the first call in a process does anything.
pub fn init_logging() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let setting = env::var(VARIABLE).unwrap_or_default();
        if setting.is_empty() {
            return log_notices();
        }
        match setting.parse() {
            Ok(targets) => log_targets(targets),
            Err(error) => {
                log_notices();
                tracing::warn!(target: NOTICES, "{VARIABLE} is ignored: {error}");
            }
        }
    });
}

fn log_notices() {
    let notices = Targets::new().with_target(NOTICES, Level::WARN);
    let output = layer().with_writer(io::stderr).event_format(Notice);
    install(registry().with(output.with_filter(notices)));
}

fn log_targets(targets: Targets) {
    let output = layer().with_writer(io::stderr);
    // Asking for one crate's details must not silence the notices.
    let targets = targets.with_target(NOTICES, Level::WARN);
    install(registry().with(output.with_filter(targets)));
}

fn install(subscriber: impl Subscriber + Send + Sync) {
    if set_global_default(subscriber).is_err() {
        tracing::debug!("the host program has a log of its own, which is used");
    }
}

/// Prints an event as the command line prints its errors.
struct Notice;

impl<S, N> FormatEvent<S, N> for Notice
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut writer: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        write!(writer, "contextsliver: ")?;
        context.format_fields(writer.by_ref(), event)?;
        writeln!(writer)
    }
}
