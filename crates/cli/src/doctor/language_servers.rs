//! Starts each language server that the person has named, and shakes hands with it.

use sliver_engine::Project;
use sliver_language_server::{Checked, LanguageServers};
use sliver_model::Result;

use super::Report;

const MEND: &str = "Install it outside the repository, or mend its entry under `language_servers` \
                    or its --language-server flag.";

pub(super) fn check(project: &Project, report: &mut Report) -> Result<()> {
    let servers = LanguageServers::new(&project.user_settings().language_servers);
    for Checked { language, outcome } in servers.check(project.root()) {
        let part = format!("{language} language server");
        match outcome {
            Ok(name) => report.pass(&part, &format!("{name} starts and offers definitions"))?,
            Err(failure) => report.fail(&part, &format!("it {failure}"), MEND)?,
        }
    }
    Ok(())
}
